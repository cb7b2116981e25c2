// Metrics across variants: against a parameter, as a list of intervals, or as a map over two.
#include "report/palette.h"
#include "report/plotting.h"

enum {
  LONG_LIST = 24,
  MOST_CATEGORIES = 200,
  MOST_SPECKS = 100,
  MOST_JOINED = 200,
  MOST_STOPS = 8
};

typedef TEC_LIST(double) Sample;

// Where each case goes. Cases that share a place and a group are pooled.
typedef struct {
  const TecFactor *x;  // NULL for a list of variants
  TecGrouping places, groups;
  bool is_scatter;  // each case stands alone, because other parameters change too
} Arrangement;

typedef struct {
  const TecPlotting *plotting;
  size_t *metrics;  // by requested name
  TecAverage average;
  size_t fewest, most;  // runs behind one point
  bool pools;
} Drawing;

static void add_values(TecArena *arena, Sample *sample, const TecCase *which, size_t metric) {
  TEC_EACH(run, which->stored.runs) {
    double value = tec_stored_value(run, metric);
    if (!run->error && !isnan(value)) TEC_APPEND(arena, *sample, value);
  }
}

static bool is_varied(const TecFactor *factor) {
  return factor->is_named && factor->levels.count > 1;
}

static TecGrouping one_group(const TecPlotting *plotting) {
  TecGrouping all = {.group_of =
                         TEC_NEW_ARRAY(plotting->arena, size_t, plotting->subject->cases.count)};
  TEC_APPEND(plotting->arena, all.names, "all");
  return all;
}

// The numeric parameter with the most values, among those that give few enough lines; or if there
// are too many variants to list, among all.
static const TecFactor *choose_x(const TecPlotting *plotting, const TecFactor *group, size_t rows) {
  const TecSubject *subject = plotting->subject;
  const TecFactor *best = NULL;
  bool best_has_lines = false;
  TEC_EACH(factor, subject->factors) {
    if (!factor->is_numeric || factor->levels.count < 3 || factor == group) continue;
    size_t lines = tec_group_by_rest(subject, factor).names.count;
    bool has_lines = factor->is_named && lines * plotting->plot->names.count <= TEC_STYLES &&
                     2 * lines < subject->cases.count;
    if (!has_lines && rows <= LONG_LIST) continue;
    if (best &&
        (has_lines == best_has_lines ? factor->levels.count <= best->levels.count : best_has_lines))
      continue;
    best = factor;
    best_has_lines = has_lines;
  }
  return best;
}

// A parameter with a few values, each of which meets many of the others'.
static const TecFactor *choose_group(const TecPlotting *plotting) {
  const TecSubject *subject = plotting->subject;
  const TecFactor *best = NULL;
  TEC_EACH(factor, subject->factors) {
    if (!is_varied(factor) || factor->levels.count * plotting->plot->names.count > 4) continue;
    size_t rows = tec_group_by_rest(subject, factor).names.count;
    if (rows > 1 && 2 * rows <= subject->cases.count &&
        (!best ||
         (best->is_numeric == factor->is_numeric ? factor->levels.count > best->levels.count
                                                 : best->is_numeric)))
      best = factor;
  }
  return best;
}

static Arrangement arrange(const TecPlotting *plotting, const TecFactor *x,
                           const TecFactor *group) {
  const TecSubject *subject = plotting->subject;
  const TecFactor *list_group = group ? group : choose_group(plotting);
  if (!x) x = choose_x(plotting, group, tec_group_by_rest(subject, list_group).names.count);
  if (!x) group = list_group;
  Arrangement made = {x, x ? tec_group_by_level(subject, x) : tec_group_by_rest(subject, group)};
  made.groups = group ? tec_group_by_level(subject, group)
                : x   ? tec_group_by_rest(subject, x)
                      : one_group(plotting);
  bool has_lone_points = x && x->is_numeric && 2 * made.groups.names.count > subject->cases.count &&
                         subject->cases.count > 1;
  if (x && !group &&
      (has_lone_points || made.groups.names.count * plotting->plot->names.count > TEC_STYLES)) {
    made.groups = one_group(plotting);
    made.is_scatter = true;
  }
  if (x && group && x->levels.count == subject->cases.count) made.is_scatter = true;
  return made;
}

static TecPoint summarise(Drawing *drawing, double x, Sample sample) {
  if (sample.count > 0) drawing->fewest = MIN(drawing->fewest, sample.count);
  drawing->most = MAX(drawing->most, sample.count);
  return tec_average(drawing->average, x, sample.items, sample.count);
}

// The samples of one group, by place; or in a scatter, by case.
static Sample *gather(Drawing *drawing, const Arrangement *how, size_t metric, size_t group) {
  const TecSubject *subject = drawing->plotting->subject;
  TecArena *arena = drawing->plotting->arena;
  Sample *samples =
      TEC_NEW_ARRAY(arena, Sample, MAX(subject->cases.count, how->places.names.count));
  for (size_t i = 0; i < subject->cases.count; i++) {
    if (how->groups.group_of[i] != group) continue;
    Sample *sample = &samples[how->is_scatter ? i : how->places.group_of[i]];
    drawing->pools |= sample->count > 0;
    add_values(arena, sample, subject->cases.items[i], metric);
  }
  return samples;
}

static void add_series(Drawing *drawing, const Arrangement *how, size_t name, size_t group) {
  const TecPlotting *plotting = drawing->plotting;
  TecFigure *figure = plotting->figure;
  size_t count = how->is_scatter ? plotting->subject->cases.count : how->places.names.count;
  size_t style = name * how->groups.names.count + group;
  double styles = (double)(plotting->plot->names.count * how->groups.names.count);
  TecSeries series = {tec_series_name(plotting, name, how->groups, group), style, TEC_MARK_DOTS};
  if (figure->is_sideways) series.shift = ((double)style - (styles - 1) / 2) * 0.75 / styles;
  if (!figure->is_sideways && !how->is_scatter) series.marks |= TEC_MARK_LINE;
  if (count <= MOST_JOINED) series.marks |= TEC_MARK_WHISKERS;
  if (series.marks & TEC_MARK_LINE && count > 30) series.marks = TEC_MARK_LINE | TEC_MARK_BAND;
  TecSeries specks = {series.name, style, TEC_MARK_SPECKS, series.shift};
  Sample *samples = gather(drawing, how, drawing->metrics[name], group);
  for (size_t i = 0; i < count; i++) {
    if (samples[i].count == 0) continue;
    size_t place = how->is_scatter ? how->places.group_of[i] : i;
    double x = figure->is_sideways ? (double)place : how->x->levels.items[place].number;
    for (size_t k = 0; figure->is_sideways && samples[i].count > 1 &&
                       samples[i].count <= MOST_SPECKS && k < samples[i].count;
         k++)
      TEC_APPEND(plotting->arena, specks.points, (TecPoint){x, samples[i].items[k], NAN, NAN});
    TEC_APPEND(plotting->arena, series.points, summarise(drawing, x, samples[i]));
  }
  TEC_APPEND(plotting->arena, figure->series, series);
  if (specks.points.count > 0) TEC_APPEND(plotting->arena, figure->series, specks);
}

// Whether the values are spread more evenly on a logarithmic axis.
static bool is_geometric(const TecFactor *factor) {
  const TecLevel *levels = factor->levels.items;
  size_t last = factor->levels.count - 1;
  if (levels[0].number <= 0 || levels[last].number < 8 * levels[0].number) return false;
  double middle = (levels[last / 2].number + levels[(last + 1) / 2].number) / 2;
  double linear = (middle - levels[0].number) / (levels[last].number - levels[0].number);
  double logarithmic = log(middle / levels[0].number) / log(levels[last].number / levels[0].number);
  return fabs(logarithmic - 0.5) < fabs(linear - 0.5);
}

static TecAxis level_axis(TecArena *arena, const TecFactor *factor) {
  TecAxis axis = {factor->name};
  TEC_EACH(level, factor->levels) {
    TEC_APPEND(arena, axis.categories, level->text);
    if (factor->is_numeric) TEC_APPEND(arena, axis.stops, level->number);
  }
  return axis;
}

// One cell for each level. Many evenly spaced levels get an ordinary scale in place of their names.
static TecAxis map_axis(TecArena *arena, const TecFactor *factor) {
  TecAxis axis = level_axis(arena, factor);
  size_t count = axis.stops.count;
  if (count <= MOST_STOPS) return axis;
  bool is_log = is_geometric(factor);
  TecScale scale = {
      .is_log = is_log, .low = axis.stops.items[0], .high = axis.stops.items[count - 1]};
  for (size_t i = 0; i < count; i++) {
    if (fabs(tec_scale_share(&scale, axis.stops.items[i]) * (double)(count - 1) - (double)i) > 0.05)
      return axis;
  }
  double half = 0.5 / (double)(count - 1);
  double margin = is_log ? pow(scale.high / scale.low, half) : (scale.high - scale.low) * half;
  return (TecAxis){factor->name,
                   factor->unit,
                   .is_log = is_log,
                   .is_whole = factor->is_whole,
                   .has_range = true,
                   .low = is_log ? scale.low / margin : scale.low - margin,
                   .high = is_log ? scale.high * margin : scale.high + margin,
                   .stops = axis.stops};
}

static bool draw_points(Drawing *drawing, const TecFactor *x, const TecFactor *group) {
  const TecPlotting *plotting = drawing->plotting;
  TecFigure *figure = plotting->figure;
  Arrangement how = arrange(plotting, x, group);
  figure->is_sideways = !how.x || !how.x->is_numeric;
  if (!figure->is_sideways) {
    figure->x = (TecAxis){how.x->name, how.x->unit, .is_whole = how.x->is_whole,
                          .is_log = tec_is_log(plotting->plot->x_scale, is_geometric(how.x))};
    TEC_EACH(level, how.x->levels) {
      if (how.x->levels.count <= MOST_STOPS)
        TEC_APPEND(plotting->arena, figure->x.stops, level->number);
    }
  } else {
    figure->x = how.x ? level_axis(plotting->arena, how.x)
                      : (TecAxis){"variant", .label = "", .categories = how.places.names};
  }
  if (figure->x.categories.count > MOST_CATEGORIES) {
    return tec_set_error(
        plotting->error,
        "%zu variants are too many to list; choose some with --where, or an axis with --x",
        figure->x.categories.count);
  }
  if (!tec_check_series_count(plotting, plotting->plot->names.count * how.groups.names.count))
    return false;
  for (size_t name = 0; name < plotting->plot->names.count; name++) {
    for (size_t i = 0; i < how.groups.names.count; i++) add_series(drawing, &how, name, i);
  }
  if (how.is_scatter)
    tec_caption(plotting, "Each point is one variant; other parameters vary too.");
  return true;
}

static bool draw_map(Drawing *drawing, const TecFactor *x, const TecFactor *y) {
  const TecPlotting *plotting = drawing->plotting;
  TecFigure *figure = plotting->figure;
  TecImage image = {y->levels.count, x->levels.count};
  if (plotting->plot->names.count > 1 ||
      image.rows * image.columns > 16 * plotting->subject->cases.count + 256)
    return tec_set_error(plotting->error,
                         "a map takes one metric, and two parameters that form a grid");
  image.values = TEC_NEW_ARRAY(plotting->arena, double, image.rows *image.columns);
  Sample *samples = TEC_NEW_ARRAY(plotting->arena, Sample, image.rows * image.columns);
  for (size_t i = 0; i < plotting->subject->cases.count; i++) {
    Sample *sample = &samples[y->level_of[i] * image.columns + x->level_of[i]];
    drawing->pools |= sample->count > 0;
    add_values(plotting->arena, sample, plotting->subject->cases.items[i], drawing->metrics[0]);
  }
  for (size_t i = 0; i < image.rows * image.columns; i++)
    image.values[i] = summarise(drawing, 0, samples[i]).y;
  figure->z = figure->y;
  figure->x = map_axis(plotting->arena, x);
  figure->y = map_axis(plotting->arena, y);
  TEC_APPEND(plotting->arena, figure->images, image);
  return true;
}

// Finds the only two parameters that vary, if they form a grid too dense for lines.
static void find_map(const TecPlotting *plotting, const TecFactor **x, const TecFactor **y) {
  const TecFactor *found[2] = {0};
  size_t count = 0;
  TEC_EACH(factor, plotting->subject->factors) {
    if (is_varied(factor) && count++ < 2) found[count - 1] = factor;
  }
  if (count != 2 || plotting->plot->names.count > 1) return;
  size_t cases = plotting->subject->cases.count;
  size_t cells = found[0]->levels.count * found[1]->levels.count;
  bool is_dense = MIN(found[0]->levels.count, found[1]->levels.count) > TEC_STYLES &&
                  cases <= cells && cells < 2 * cases;
  if (!is_dense && plotting->plot->view != TEC_VIEW_MAP) return;
  *x = found[found[1]->is_numeric];
  *y = found[!found[1]->is_numeric];
}

static void describe(const Drawing *drawing, size_t missing) {
  const TecPlotting *plotting = drawing->plotting;
  bool has_specks = false;
  bool has_intervals = false;
  TEC_EACH(series, plotting->figure->series) {
    has_specks |= series->marks == TEC_MARK_SPECKS;
    has_intervals |= (series->marks & (TEC_MARK_WHISKERS | TEC_MARK_BAND)) != 0;
  }
  tec_caption_average(plotting, drawing->average, has_intervals, drawing->fewest, drawing->most);
  if (has_specks) tec_caption(plotting, "Pale dots are single runs.");
  if (drawing->pools) tec_caption(plotting, "Several variants are pooled.");
  if (missing > 0)
    tec_caption(plotting, "Missing, from a failed run or not finite: %zu of the values.", missing);
}

bool tec_plot_metric(const TecPlotting *plotting) {
  const TecSubject *subject = plotting->subject;
  const TecPlot *plot = plotting->plot;
  Drawing drawing = {plotting, TEC_NEW_ARRAY(plotting->arena, size_t, plot->names.count),
                     .fewest = SIZE_MAX};
  Sample all = {0};
  size_t missing = 0;
  for (size_t i = 0; i < plot->names.count; i++) {
    int found = tec_names_find(subject->metrics, plot->names.items[i]);
    if (found < 0) {
      return tec_set_error(plotting->error, "%s has no metric `%s`%s", subject->revision.experiment,
                           plot->names.items[i],
                           tec_suggest(plotting->arena, plot->names.items[i], subject->metrics));
    }
    drawing.metrics[i] = (size_t)found;
    TEC_EACH(which, subject->cases) {
      add_values(plotting->arena, &all, *which, (size_t)found);
      missing += (*which)->stored.runs.count;
    }
  }
  size_t finite = 0;
  TEC_EACH(value, all) finite += isfinite(*value) != 0;
  if (finite == 0)
    return tec_set_error(plotting->error, "no run has a finite value of `%s`",
                         plot->names.items[0]);
  TecNames classes = tec_confusion_classes(subject, plot->names.items[0]);
  if (plot->view == TEC_VIEW_MAP && !plot->x && classes.count > 0)
    return tec_plot_confusion(plotting, classes);
  if (plot->view == TEC_VIEW_HISTOGRAM) {
    tec_plot_histogram(plotting, tec_join(plotting->arena, plot->names), all.items, all.count);
    tec_caption(plotting, "%zu values, from every variant.", finite);
    return true;
  }

  const char *const names[] = {plot->x, plot->y, plot->group};
  const TecFactor *factors[3] = {0};
  for (size_t i = 0; i < 3; i++) {
    if (names[i] && !(factors[i] = tec_subject_factor(subject, names[i], plotting->error)))
      return false;
  }
  if (!plot->x && !plot->y && !plot->group && plot->view != TEC_VIEW_LINES)
    find_map(plotting, &factors[0], &factors[1]);
  if ((factors[1] || plot->view == TEC_VIEW_MAP) && !(factors[0] && factors[1]))
    return tec_set_error(plotting->error, "a map of a metric needs two parameters, --x and --y");
  plotting->figure->y = tec_metric_axis(plotting);
  drawing.average =
      tec_choose_average(plotting, &plotting->figure->y, tec_wants_log(all.items, all.count));
  if (!(factors[1] ? draw_map(&drawing, factors[0], factors[1])
                   : draw_points(&drawing, factors[0], factors[2])))
    return false;
  describe(&drawing, missing - finite);
  return true;
}
