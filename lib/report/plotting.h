// What the makers of figures share.
#pragma once

#include "report/plot.h"
#include "report/scale.h"

typedef struct {
  const TecSubject *subject;
  const TecPlot *plot;
  TecArena *arena;
  TecFigure *figure;
  GError **error;
} TecPlotting;

bool tec_plot_metric(const TecPlotting *plotting);
bool tec_plot_curve(const TecPlotting *plotting);
bool tec_plot_probe(const TecPlotting *plotting);
bool tec_plot_weights(const TecPlotting *plotting);
bool tec_plot_graph(const TecPlotting *plotting);

// The classes of a metric that reports `metric.TRUE.CHOSEN` for each pair of them; else none.
TecNames tec_confusion_classes(const TecSubject *subject, const char *metric);
bool tec_plot_confusion(const TecPlotting *plotting, TecNames classes);
// The paths of the blocks whose weights a run saved, and the bytes that reading any of them takes.
TecNames tec_saved_weights(const TecSubject *subject, int64_t run_id, size_t *bytes);

// The most rows and columns that an image should have.
TecImage tec_image_limits(const TecPlotting *plotting);
// Adds a sentence to the figure's caption.
void tec_caption(const TecPlotting *plotting, const char *format, ...) TEC_PRINTF(2, 3);
// The first run that finished, and its case. NULL if there is none.
const TecStoredRun *tec_choose_run(const TecSubject *subject, TecCase **which, GError **error);
// Names that run in the caption.
void tec_caption_run(const TecPlotting *plotting, const TecCase *which, const TecStoredRun *run);
// The names, with commas between them.
const char *tec_join(TecArena *arena, TecNames names);
// A series's name: of what it shows if there are several such, and of its group likewise.
const char *tec_series_name(const TecPlotting *plotting, size_t name, TecGrouping groups,
                            size_t group);
// Fails if there are more series than colours.
bool tec_check_series_count(const TecPlotting *plotting, size_t count);
// The axis for the requested metrics, with their unit if the plan tells it.
TecAxis tec_metric_axis(const TecPlotting *plotting);

// Whether a linear axis would flatten a good part of these values against zero. Sorts them.
bool tec_wants_log(double *values, size_t count);
// Sets the axis's scale as requested, or else as `wants_log`. Returns the average to go with it.
TecAverage tec_choose_average(const TecPlotting *plotting, TecAxis *axis, bool wants_log);
bool tec_is_log(TecScaling scaling, bool wants_log);
// Says what the points stand for, each of which has from `fewest` to `most` runs behind it.
void tec_caption_average(const TecPlotting *plotting, TecAverage average, bool has_intervals,
                         size_t fewest, size_t most);
// The centre and interval of a sample without NaN, at `x`. May reorder the values.
TecPoint tec_average(TecAverage average, double x, double *values, size_t count);
// Makes the figure a histogram of the finite values.
void tec_plot_histogram(const TecPlotting *plotting, const char *name, const double *values,
                        size_t count);

// One run's values over a rising x.
typedef struct {
  size_t count;
  double *x, *y;
} TecTrack;

// Reads the track of the request's `name`th name, which may be empty, and adds to `cost` the
// number of values read.
typedef bool TecReadTrack(const TecPlotting *plotting, void *context, const TecStoredRun *run,
                          size_t name, TecTrack *track, size_t *cost);

// Draws a line and a band over the runs of each group. With `is_record`, a track is the best so
// far: it falls in steps, and lasts beyond its end.
bool tec_plot_bands(const TecPlotting *plotting, TecReadTrack *read, void *context, bool is_record);
