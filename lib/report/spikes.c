// Spike rasters and population rates.
#include <string.h>

#include "report/recording.h"

enum { MOST_STROKES = 30000, RATE_BINS = 200 };

typedef struct {
  const TecPlotting *plotting;
  TecAxis cells;
  bool has_pauses;  // in which spikes were not recorded
  TecImage counts;
  TecPoints points;
} Raster;

static void add_stroke(void *context, double time, const double *cell) {
  Raster *raster = context;
  TEC_APPEND(raster->plotting->arena, raster->points, (TecPoint){time, *cell, NAN, NAN});
}

static void count_spike(void *context, double time, const double *cell) {
  const Raster *raster = context;
  const TecImage *counts = &raster->counts;
  if (time < raster->plotting->figure->x.low) return;
  size_t column = tec_bin_of(&raster->plotting->figure->x, time, counts->columns);
  counts->values[tec_bin_of(&raster->cells, *cell, counts->rows) * counts->columns + column]++;
}

// Counts spikes in up to `rows` x `columns` bins. Each bin spans a whole number of cells and of
// steps, or else some would hold more than others and the picture would have stripes.
static bool count_spikes(Raster *raster, const TecSignal *signal, double step, size_t rows,
                         size_t columns) {
  TecAxis *time = &raster->plotting->figure->x;
  double cells = raster->cells.high + 0.5;
  double cells_per_bin = ceil(cells / (double)rows);
  double steps = fmax(round((time->high - time->low) / step), 1);
  double steps_per_bin = ceil(steps / (double)columns);
  TecImage *counts = &raster->counts;
  *counts = (TecImage){(size_t)ceil(cells / cells_per_bin),
                       (size_t)fmax(fmin(ceil(steps / steps_per_bin), (double)columns), 1)};
  counts->values = TEC_NEW_ARRAY(raster->plotting->arena, double, counts->rows * counts->columns);
  raster->cells.high = (double)counts->rows * cells_per_bin - 0.5;
  // A spike is stamped with the end of its step.
  time->low += step / 2;
  time->high = time->low + (double)counts->columns * steps_per_bin * step;
  bool ok = tec_signal_read(signal, count_spike, raster, raster->plotting->error);
  time->low -= step / 2;
  time->high -= step / 2;
  return ok;
}

static bool plot_rate(Raster *raster, const TecSignal *signal, double step) {
  const TecPlotting *plotting = raster->plotting;
  TecFigure *figure = plotting->figure;
  double end = figure->x.high;
  if (!count_spikes(raster, signal, step, 1, RATE_BINS)) return false;
  double width = (figure->x.high - figure->x.low) / (double)raster->counts.columns;
  TecSeries series = {.marks = TEC_MARK_LINE};
  for (size_t i = 0; i < raster->counts.columns; i++) {
    double start = figure->x.low + (double)i * width;
    double covered = fmax(fmin(width, end - start), step);
    double rate = raster->counts.values[i] / covered / (double)tec_shape_size(signal->shape);
    if (raster->has_pauses && rate == 0) rate = NAN;
    TEC_APPEND(plotting->arena, series.points, (TecPoint){start + covered / 2, rate, NAN, NAN});
  }
  figure->x.high = end;
  figure->y = (TecAxis){"mean rate", figure->x.unit ? "Hz" : NULL,
                        .is_log = plotting->plot->y_scale == TEC_SCALE_LOG};
  TEC_APPEND(plotting->arena, figure->series, series);
  tec_caption(plotting, "Bins of %g%s.", width, figure->x.unit ? " s" : "");
  return true;
}

static bool may_pause(const TecPlan *plan, const char *name) {
  for (size_t i = 0; plan && i < plan->probes.count; i++) {
    const TecProbe *probe = &plan->probes.items[i];
    if (strcmp(probe->name, name) == 0)
      return probe->phases || tec_input_connected(probe->block, TEC_PROBE_EVENT);
  }
  return true;
}

bool tec_plot_spikes(const TecPlotting *plotting, const TecPlan *plan, const TecSignal *signal,
                     const TecOutline *outline, TecView view) {
  TecFigure *figure = plotting->figure;
  double step = plan ? plan->groups.items[0]->dt : outline->interval;
  bool has_pauses = may_pause(plan, signal->probe.name) && outline->count > 0;
  double start = has_pauses ? outline->first - step : 0;
  double end =
      fmax(has_pauses ? outline->last : fmax(tec_plan_duration(plan), outline->last), start + step);
  figure->x.is_log = false;
  figure->x.has_range = true;
  figure->x.low = signal->span ? CLAMP(signal->span[0], start, end - step) : start;
  figure->x.high = signal->span ? CLAMP(signal->span[1], figure->x.low + step, end) : end;
  size_t cells = tec_shape_size(signal->shape);
  Raster raster = {
      plotting,
      {"cell", .is_whole = true, .has_range = true, .low = -0.5, .high = (double)cells - 0.5},
      has_pauses};
  tec_caption(plotting, "%zu spikes of %zu cell%s%s.", outline->count, cells, cells == 1 ? "" : "s",
              has_pauses ? ", recorded for part of the run" : "");
  if (view == TEC_VIEW_RATE) return plot_rate(&raster, signal, step);
  if (outline->count <= MOST_STROKES) {
    if (!tec_signal_read(signal, add_stroke, &raster, plotting->error)) return false;
    TEC_APPEND(plotting->arena, figure->series,
               (TecSeries){.marks = TEC_MARK_SPIKES, .points = raster.points});
  } else {
    TecImage most = tec_image_limits(plotting);
    if (!count_spikes(&raster, signal, step, most.rows, most.columns)) return false;
    figure->z = (TecAxis){"spikes per bin", .is_whole = true};
    figure->is_inked = true;
    TEC_APPEND(plotting->arena, figure->images, raster.counts);
  }
  figure->y = raster.cells;
  return true;
}
