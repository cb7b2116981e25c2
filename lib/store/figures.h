// What pictures read beyond the metrics: traces in bulk, curves and provenance.
#pragma once

#include "store/read.h"

typedef struct {
  const char *name;
  bool is_spikes;
  TecShape shape;  // of one sample, without axes of length one; or the cells
  size_t width;    // values after the time
  size_t count;    // samples, or spikes
} TecStoredProbe;

typedef TEC_LIST(TecStoredProbe) TecStoredProbes;

bool tec_store_probes(TecStore *store, TecArena *arena, int64_t run_id, TecStoredProbes *probes,
                      GError **error);
// Only the one of that name, if there is one.
bool tec_store_probes_named(TecStore *store, TecArena *arena, int64_t run_id, const char *name,
                            TecStoredProbes *probes, GError **error);

// Takes `count` rows: each the time, then the probe's values.
typedef void TecTakeSamples(void *context, const double *rows, size_t count);
bool tec_store_samples(TecStore *store, int64_t run_id, const TecStoredProbe *probe,
                       TecTakeSamples *take, void *context, GError **error);

typedef struct {
  const char *phase;
  size_t first;  // position in the curve
} TecStretch;

// A metric's values in the order of their trials, and where the phase changes.
typedef struct {
  int64_t first_trial;
  TEC_LIST(double) values;
  TEC_LIST(TecStretch) stretches;
} TecCurve;

bool tec_store_curve_names(TecStore *store, TecArena *arena, int64_t run_id, TecNames *names,
                           GError **error);
bool tec_store_curve(TecStore *store, TecArena *arena, int64_t run_id, const char *metric,
                     TecCurve *curve, GError **error);

// As JSON; "" if the run saved none.
bool tec_store_weights(TecStore *store, TecArena *arena, int64_t run_id, const char **json,
                       GError **error);
// The spec file of a revision's newest model, as it was written.
bool tec_store_spec(TecStore *store, TecArena *arena, int64_t revision_id, const char **text,
                    GError **error);
// The experiment and revision to which a run was last added.
bool tec_store_home(TecStore *store, TecArena *arena, int64_t run_id, const char **experiment,
                    int64_t *revision, GError **error);
// The builds and machines on which a revision ran, and the files that it read.
bool tec_store_platforms(TecStore *store, int64_t revision_id, TecRows rows, GError **error);
bool tec_store_revision_files(TecStore *store, int64_t revision_id, TecRows rows, GError **error);
// Those whose present revision has a run.
bool tec_store_experiments_with_runs(TecStore *store, TecArena *arena, TecNames *names,
                                     GError **error);
