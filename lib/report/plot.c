#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <string.h>

#include "numeric/statistics.h"
#include "report/palette.h"
#include "report/plotting.h"

const char *const tec_source_names[] = {"metric", "curve", "probe", "weights", "graph", NULL};
const char *const tec_view_names[] = {"lines",     "band",   "map",  "snapshot",
                                      "histogram", "raster", "rate", NULL};
const char *const tec_scaling_names[] = {"linear", "log", NULL};
const char *const tec_average_names[] = {"mean", "median", "range", NULL};

TecImage tec_image_limits(const TecPlotting *plotting) {
  return plotting->plot->is_for_screen ? (TecImage){200, 310} : (TecImage){600, 1000};
}

void tec_caption(const TecPlotting *plotting, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *sentence = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const char *before = plotting->figure->caption;
  plotting->figure->caption =
      tec_format(plotting->arena, "%s%s%s", before, *before ? " " : "", sentence);
}

const TecStoredRun *tec_choose_run(const TecSubject *subject, TecCase **which, GError **error) {
  TEC_EACH(each, subject->cases) {
    *which = *each;
    if (tec_first_finished(*each)) return tec_first_finished(*each);
  }
  tec_set_error(error, "every run failed; the first with: %s",
                subject->cases.items[0]->stored.runs.items->error);
  return NULL;
}

void tec_caption_run(const TecPlotting *plotting, const TecCase *which, const TecStoredRun *run) {
  tec_caption(plotting, "Run %" PRId64 " (%s%sseed %" PRId64 ").", run->id,
              which->parts.count > 0 ? which->stored.label : "", which->parts.count > 0 ? ", " : "",
              run->seed);
}

const char *tec_join(TecArena *arena, TecNames names) {
  const char *text = "";
  TEC_EACH(name, names) text = tec_format(arena, "%s%s%s", text, *text ? ", " : "", *name);
  return text;
}

const char *tec_series_name(const TecPlotting *plotting, size_t name, TecGrouping groups,
                            size_t group) {
  TecNames names = plotting->plot->names;
  if (groups.names.count == 1) return names.count == 1 ? NULL : names.items[name];
  if (names.count == 1) return groups.names.items[group];
  return tec_format(plotting->arena, "%s, %s", names.items[name], groups.names.items[group]);
}

bool tec_check_series_count(const TecPlotting *plotting, size_t count) {
  return count <= TEC_STYLES ||
         tec_set_error(plotting->error,
                       "that makes %zu series, and colours tell only %d apart; choose fewer with "
                       "--where or --group",
                       count, TEC_STYLES);
}

static const char *metric_unit(const TecPlan *plan, const char *name) {
  if (!plan || !plan->groups.items[0]->in_seconds) return NULL;
  TEC_EACH(metric, plan->metrics) {
    if (!metric->block || strcmp(metric->name, name) != 0) continue;
    if (strcmp(metric->block->type->name, "firing_rate") == 0) return "Hz";
    if (strcmp(metric->block->type->name, "crossing") == 0) return "s";
  }
  return NULL;
}

TecAxis tec_metric_axis(const TecPlotting *plotting) {
  const TecPlan *plan = tec_case_plan(plotting->subject, plotting->subject->cases.items[0]);
  TecNames names = plotting->plot->names;
  TecAxis axis = {tec_join(plotting->arena, names), metric_unit(plan, names.items[0])};
  TEC_EACH(name, names) {
    if (g_strcmp0(axis.unit, metric_unit(plan, *name)) != 0) axis.unit = NULL;
  }
  return axis;
}

bool tec_wants_log(double *values, size_t count) {
  tec_sort(values, count);
  while (count > 0 && !isfinite(values[count - 1])) count--;
  if (count < 2 || values[0] < 0) return false;
  size_t zeros = 0;
  while (zeros < count && values[zeros] == 0) zeros++;
  if (zeros == count) return false;
  return values[zeros + (count - zeros) / 4] < values[count - 1] / (zeros ? 1e4 : 100);
}

bool tec_is_log(TecScaling scaling, bool wants_log) {
  return scaling == TEC_SCALE_AUTO ? wants_log : scaling == TEC_SCALE_LOG;
}

TecAverage tec_choose_average(const TecPlotting *plotting, TecAxis *axis, bool wants_log) {
  axis->is_log = tec_is_log(plotting->plot->y_scale, wants_log);
  if (plotting->plot->average != TEC_AVERAGE_AUTO) return plotting->plot->average;
  return axis->is_log ? TEC_AVERAGE_MEDIAN : TEC_AVERAGE_MEAN;
}

void tec_caption_average(const TecPlotting *plotting, TecAverage average, bool has_intervals,
                         size_t fewest, size_t most) {
  if (most < 2) {
    tec_caption(plotting, "One run each.");
    return;
  }
  static const char *const INTERVALS[] = {[TEC_AVERAGE_MEAN] = " and its 95% interval",
                                          [TEC_AVERAGE_MEDIAN] = " and quartiles",
                                          [TEC_AVERAGE_RANGE] = " and range"};
  tec_caption(plotting, "%s%s over %s%zu runs.", average == TEC_AVERAGE_MEAN ? "Mean" : "Median",
              has_intervals ? INTERVALS[average] : "",
              fewest < most ? tec_format(plotting->arena, "%zu to ", fewest) : "", most);
}

TecPoint tec_average(TecAverage average, double x, double *values, size_t count) {
  if (count < 2) return (TecPoint){x, count ? values[0] : (double)NAN, NAN, NAN};
  if (average == TEC_AVERAGE_MEAN) {
    TecEstimate mean = tec_estimate_mean(values, count);
    return (TecPoint){x, mean.value, mean.low, mean.high};
  }
  double median = tec_median(values, count);
  if (average == TEC_AVERAGE_RANGE) return (TecPoint){x, median, values[0], values[count - 1]};
  return (TecPoint){x, median, gsl_stats_quantile_from_sorted_data(values, 1, count, 0.25),
                    gsl_stats_quantile_from_sorted_data(values, 1, count, 0.75)};
}

void tec_plot_histogram(const TecPlotting *plotting, const char *name, const double *values,
                        size_t count) {
  TecExtent extent = TEC_NO_EXTENT;
  for (size_t i = 0; i < count; i++) tec_extend(&extent, values[i]);
  if (!(extent.low < extent.high))
    extent = (TecExtent){MIN(extent.low, extent.high) - 0.5, MIN(extent.low, extent.high) + 0.5};
  size_t bins = (size_t)CLAMP(2 * cbrt((double)count), 5, 40);
  double width = (extent.high - extent.low) / (double)bins;
  TecSeries series = {.marks = TEC_MARK_COLUMNS};
  for (size_t i = 0; i < bins; i++)
    TEC_APPEND(plotting->arena, series.points,
               (TecPoint){extent.low + ((double)i + 0.5) * width, 0, NAN, NAN});
  double most = 1;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) continue;
    size_t bin = (size_t)fmin((values[i] - extent.low) / width, (double)bins - 1);
    most = fmax(most, ++series.points.items[bin].y);
  }
  TecFigure *figure = plotting->figure;
  figure->x = (TecAxis){name, .has_range = true, .low = extent.low, .high = extent.high};
  figure->y = (TecAxis){"count", .is_whole = true, .has_range = true, .high = 1.05 * most};
  TEC_APPEND(plotting->arena, figure->series, series);
}

static void note_zeros(const TecPlotting *plotting) {
  bool has_zeros = false;
  TEC_EACH(series, plotting->figure->series) {
    TEC_EACH(point, series->points) has_zeros |= point->y <= 0;
  }
  if (has_zeros && plotting->figure->y.is_log)
    tec_caption(plotting, "Values of 0 or less lie at the end of the logarithmic axis.");
}

// The length of the "name=" that all labels start with, if the words after it speak for themselves.
static size_t needless_prefix(TecNames labels) {
  size_t length = labels.count > 0 ? strcspn(labels.items[0], "=") + 1 : 0;
  TEC_EACH(label, labels) {
    if (!strchr(*label, '=') || strncmp(*label, labels.items[0], length) != 0) return 0;
    const char *word = *label + length;
    static const char *const BARE[] = {"true", "false", "yes", "no", "on", "off", "inf", NULL};
    if (!g_ascii_isalpha(*word) || strchr(word, '=') || g_strv_contains(BARE, word)) return 0;
  }
  return length;
}

// "optimiser=cma_es" becomes "cma_es".
static void shorten_labels(TecArena *arena, TecFigure *figure) {
  TecNames names = {0};
  TEC_EACH(series, figure->series) TEC_APPEND(arena, names, series->name ? series->name : "");
  size_t length = needless_prefix(names);
  for (size_t i = 0; length > 0 && i < names.count; i++) figure->series.items[i].name += length;
  length = needless_prefix(figure->x.categories);
  TEC_EACH(name, figure->x.categories) *name += length;
}

bool tec_plot(const TecSubject *subject, const TecPlot *plot, TecArena *arena, TecFigure *figure,
              GError **error) {
  static bool (*const MAKERS[])(const TecPlotting *) = {
      tec_plot_metric, tec_plot_curve, tec_plot_probe, tec_plot_weights, tec_plot_graph};
  *figure = (TecFigure){.caption = ""};
  TecPlotting plotting = {subject, plot, arena, figure, error};
  if (!MAKERS[plot->source](&plotting)) return false;
  note_zeros(&plotting);
  shorten_labels(arena, figure);
  return true;
}
