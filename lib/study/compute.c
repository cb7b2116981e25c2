#include "study/compute.h"

#include <string.h>

// Steps are taken in slices of about this long. A shorter run than the second is not worth saving.
static const double SLICE_SECONDS = 0.005, WORTH_SAVING_SECONDS = 1;

static double seconds_now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static TecRun *build(TecComputation *job, TecRecord **record) {
  double start = seconds_now();
  *record = tec_record_new(job->plan);
  (*record)->seed = job->seed;
  TecRun *run =
      tec_run_new(job->plan, &(TecRunOptions){(uint64_t)job->seed, job->threads, job->memory,
                                              tec_record_sink(*record), .programs = job->programs});
  if (job->resumes && !tec_run_error(run) &&
      !tec_checkpoint_restore(&job->checkpoint, run, *record)) {
    tec_run_free(run);
    tec_record_free(*record);
    tec_checkpoint_close(&job->checkpoint);
    job->resumes = false;
    return build(job, record);
  }
  (*record)->build_seconds = seconds_now() - start;
  (*record)->lacks_memory = tec_run_lacked_memory(run);
  return run;
}

static bool save(TecComputation *job, TecRun *run, TecRecord *record, GError **error) {
  if (job->saving) ++*job->saving;
  bool ok = tec_checkpoint_save(&job->checkpoint, run, record, error);
  if (job->saving) --*job->saving;
  return ok;
}

// False if the run was cut short without a result.
static bool step(TecComputation *job, TecRun *run, TecRecord *record, GError **error) {
  double saved_at = record->run_seconds;
  for (uint64_t slice = 1;;) {
    double start = seconds_now();
    bool goes_on = tec_run_advance(run, slice);
    double spent = seconds_now() - start;
    record->run_seconds += spent;
    if (!goes_on || record->spool_errno) return tec_record_flush(record, error);
    // The cap bounds the wait when steps suddenly get dearer, as in another phase.
    slice = spent < SLICE_SECONDS ? MIN(4 * slice, 1024) : MAX(slice / 2, 1);
    if (job->time_limit > 0 && record->build_seconds + record->run_seconds > job->time_limit) {
      record->error = tec_format(record->arena, TEC_TIME_LIMIT_ERROR " of %g s", job->time_limit);
      return true;
    }
    bool stops = job->stop && *job->stop;
    double gap =
        stops ? MIN(WORTH_SAVING_SECONDS, job->checkpoint_seconds) : job->checkpoint_seconds;
    if (gap > 0 && record->run_seconds - saved_at >= gap) {
      if (!save(job, run, record, error)) return false;
      saved_at = record->run_seconds;
    }
    if (stops) return false;
  }
}

TecRecord *tec_compute(TecComputation computation, GError **error) {
  g_autoptr(TecRecord) record = NULL;
  TecRun *run = build(&computation, &record);
  bool has_result = step(&computation, run, record, error);
  record->steps = tec_run_steps(run);
  if (tec_run_error(run)) record->error = tec_format(record->arena, "%s", tec_run_error(run));
  if (has_result && !record->error && computation.plan->saves_weights) {
    const char *weights = tec_run_weights(run);
    record->weights_bytes = strlen(weights);
    record->weights = tec_copy(record->arena, weights, record->weights_bytes + 1);
  }
  tec_checkpoint_close(&computation.checkpoint);
  tec_run_free(run);
  return has_result ? g_steal_pointer(&record) : NULL;
}
