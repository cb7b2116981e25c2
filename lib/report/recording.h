// A stored probe of one run, or one element of it, and what the plan says about it.
#pragma once

#include "report/plotting.h"

typedef enum {
  TEC_ROLE_SIGNAL,
  TEC_ROLE_SPIKES,
  TEC_ROLE_WEIGHTS,
  TEC_ROLE_RECORD,    // an objective's best value or gap so far
  TEC_ROLE_PROGRESS,  // an objective's whole history, as a TecProgress
} TecRole;

// What one pass over the samples tells.
typedef struct {
  size_t count;
  double first, last;  // times
  double interval;     // the shortest
  bool is_regular;     // most intervals are the shortest, so a longer one is a pause in recording
  TecExtent values;
  double mean;  // of the finite values
} TecOutline;

typedef struct {
  TecStore *store;
  const char *name;  // with its index, if it has one
  int64_t run_id;
  TecStoredProbe probe;
  size_t column, width;  // the values of each sample that count
  TecShape shape;
  TecRole role;
  const double *span;  // may be NULL
} TecSignal;

// `plan` may be NULL.
TecRole tec_probe_role(const TecPlan *plan, const TecStoredProbe *probe);
// `name` is a probe's, with an optional `[index]` into its first axis.
bool tec_signal_find(const TecPlotting *plotting, const TecPlan *plan, int64_t run_id,
                     const char *name, TecSignal *signal, GError **error);

// Passes each sample within the span.
typedef void TecTakeSample(void *context, double time, const double *values);
bool tec_signal_read(const TecSignal *signal, TecTakeSample *take, void *context, GError **error);
bool tec_signal_outline(const TecSignal *signal, TecOutline *outline, GError **error);

// The axis of time, with the starts of the phases if the plan fixes them. `plan` may be NULL.
void tec_set_time_axis(const TecPlotting *plotting, const TecPlan *plan);

// How long every run of the plan lasts; NaN if that depends on the run, or `plan` is NULL.
double tec_plan_duration(const TecPlan *plan);

// probes.c
TecView tec_usual_view(TecRole role, TecShape shape, size_t samples);

// maps.c
bool tec_plot_space_time(const TecPlotting *plotting, const TecSignal *signal,
                         const TecOutline *outline);
// The last sample as a snapshot or a histogram, or a few dozen as a film.
bool tec_plot_frames(const TecPlotting *plotting, const TecPlan *plan, const TecSignal *signal,
                     const TecOutline *outline, TecView view);
// A matrix of targets x sources, as a heat map.
void tec_plot_matrix(const TecPlotting *plotting, const char *name, const double *values,
                     size_t rows, size_t columns);

// spikes.c: a raster, or the population's rate.
bool tec_plot_spikes(const TecPlotting *plotting, const TecPlan *plan, const TecSignal *signal,
                     const TecOutline *outline, TecView view);
