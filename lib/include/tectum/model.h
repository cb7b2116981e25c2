// Runs one spec inside a program: load it, step it, read its probes and write its state.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// One thread at a time may use a model. Separate models share nothing.
typedef struct TecModel TecModel;

// Zero is the default of each field. Nothing here need outlive tec_model_open.
typedef struct {
  uint64_t seed;
  size_t threads;               // for use inside large blocks; 0 counts as 1
  const char *const *settings;  // "name=value" as for --set, NULL-terminated
  const char *const *plugins;   // files as for --plugin, NULL-terminated
  const char *text;             // the spec itself; `path` then only names it and places its files
} TecModelOptions;

// Loads and builds the spec, up to its first step. `options` may be NULL. Never returns NULL:
// check tec_model_error.
TecModel *tec_model_open(const char *path, const TecModelOptions *options);
// Accepts NULL.
void tec_model_close(TecModel *model);
// The first thing that went wrong in any call, or NULL. After that every call fails, so one check
// at the end is enough. The model owns the text.
const char *tec_model_error(const TecModel *model);

// Takes `steps` steps, or as many as remain. Returns false once the run has ended or failed.
bool tec_model_step(TecModel *model, uint64_t steps);
// In seconds if `dt` has a unit.
double tec_model_time(const TecModel *model);

// How many values a probe has; for a probe of spikes, how many cells. 0 on failure.
size_t tec_model_size(TecModel *model, const char *probe);
// Copies the present values of a probe, which must have `count`. A probe of spikes gives 1 for each
// cell that fired in the last step and 0 for the others. On failure the values are NaN.
bool tec_model_read(TecModel *model, const char *probe, double *values, size_t count);
// Replaces the state behind an output, `block` or `block.port`, which must have `count` values.
bool tec_model_write(TecModel *model, const char *address, const double *values, size_t count);
// A metric of a run that has ended. NaN if it has no value, and on failure.
double tec_model_metric(TecModel *model, const char *name);

#ifdef __cplusplus
}
#endif
