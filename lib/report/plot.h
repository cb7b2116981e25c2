// From a request to a figure. Whatever the request leaves open is chosen from the data.
#pragma once

#include "report/subject.h"

typedef enum {
  TEC_PLOT_METRIC,
  TEC_PLOT_CURVE,
  TEC_PLOT_PROBE,
  TEC_PLOT_WEIGHTS,
  TEC_PLOT_GRAPH,
} TecPlotSource;

typedef enum {
  TEC_VIEW_AUTO,
  TEC_VIEW_LINES,
  TEC_VIEW_BAND,
  TEC_VIEW_MAP,
  TEC_VIEW_SNAPSHOT,
  TEC_VIEW_HISTOGRAM,
  TEC_VIEW_RASTER,
  TEC_VIEW_RATE,
  TEC_VIEW_FILM,  // for pages only
} TecView;

typedef enum { TEC_SCALE_AUTO, TEC_SCALE_LINEAR, TEC_SCALE_LOG } TecScaling;
typedef enum {
  TEC_AVERAGE_AUTO,
  TEC_AVERAGE_MEAN,
  TEC_AVERAGE_MEDIAN,
  TEC_AVERAGE_RANGE
} TecAverage;

// As on the command line, in the order of each enum but without the automatic choice of the last
// three; NULL-terminated.
extern const char *const tec_source_names[],
    *const tec_view_names[], *const tec_scaling_names[], *const tec_average_names[];

// Zero or NULL leaves a choice open.
typedef struct {
  TecPlotSource source;
  TecNames names;  // of metrics, probes or weights; for a graph, none or a module's path
  TecView view;
  const char *x, *y, *group;  // parameters; for a probe, `x` is another probe
  TecAverage average;
  TecScaling x_scale, y_scale;  // on a heat map, `y_scale` is that of the colours
  const double *span;           // the first and last time of a probe
  size_t smooth;                // trials in a curve's moving mean
  bool is_for_screen;           // heat maps have no more cells than a screen shows pixels
  size_t budget;  // about the most values to read for a band; later seeds are left out
} TecPlot;

// The figure lives in `arena`, and borrows from the subject.
bool tec_plot(const TecSubject *subject, const TecPlot *plot, TecArena *arena, TecFigure *figure,
              GError **error);
