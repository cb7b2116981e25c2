// A run's arrays: allocation, resets, and the watch for divergence.
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "engine/engine.h"
#include "numeric/vector.h"

enum { SMALL_ARRAY = 32, VALUES_PER_TASK = 8192 };

static bool fits(const TecRun *run, size_t count, size_t item_size) {
  size_t bytes = 0;
  size_t limit = run->options.memory_limit ? run->options.memory_limit : SIZE_MAX / 2;
  return !__builtin_mul_overflow(count, item_size, &bytes) && bytes <= limit &&
         tec_arena_bytes(run->arena) <= limit - bytes;
}

static void *or_run_out(TecRun *run, const TecInstance *owner, void *buffer, size_t count,
                        size_t item_size) {
  if (!buffer) {
    tec_run_fail(
        run, "`%s` needs %.3g GB more memory than the %.3g GB in use, and there is not that much",
        owner ? owner->block->path : "the run", (double)count * (double)item_size / 1e9,
        (double)tec_arena_bytes(run->arena) / 1e9);
    longjmp(run->out_of_memory, 1);
  }
  return buffer;
}

void *tec_run_buffer(TecRun *run, const TecInstance *owner, size_t count, size_t item_size) {
  void *buffer =
      fits(run, count, item_size) ? tec_try_alloc_lines(run->arena, count * item_size) : NULL;
  return or_run_out(run, owner, buffer, count, item_size);
}

// An arena's memory is reused from run to run, whereas glibc's aligned_alloc fragments the heap.
double *tec_scratch(TecInstance *instance, size_t count) {
  TecRun *run = instance->run;
  tec_arena_free(run->scratch);
  run->scratch = tec_arena_new();
  void *memory = fits(run, count, sizeof(double))
                     ? tec_try_alloc_lines(run->scratch, count * sizeof(double))
                     : NULL;
  return or_run_out(run, instance, memory, count, sizeof(double));
}

void *tec_buffer(TecInstance *instance, size_t count, size_t item_size) {
  return tec_run_buffer(instance->run, instance, count, item_size);
}

double *tec_doubles(TecInstance *instance, size_t count) {
  return tec_buffer(instance, count, sizeof(double));
}

void *tec_run_state(TecRun *run, TecInstance *owner, const char *name, size_t bytes,
                    TecLifetime lifetime, bool is_watched) {
  TecState *state = TEC_NEW(run->arena, TecState);
  *state = (TecState){owner, name,     tec_run_buffer(run, owner, bytes, 1),
                      bytes, lifetime, .is_watched = is_watched};
  TEC_APPEND(run->arena, run->states, state);
  if (owner) TEC_APPEND(run->arena, owner->states, state);
  size_t count = is_watched ? bytes / sizeof(double) : 0;
  if (count > SMALL_ARRAY) {
    TEC_APPEND(run->arena, run->watched_arrays, state);
  } else {
    for (size_t i = 0; i < count; i++)
      TEC_APPEND(run->arena, run->watched_values, (double *)state->data + i);
  }
  return state->data;
}

double *tec_state(TecInstance *instance, const char *name, size_t count, TecLifetime lifetime) {
  size_t bytes = count > SIZE_MAX / sizeof(double) ? SIZE_MAX : count * sizeof(double);
  return tec_run_state(instance->run, instance, name, bytes, lifetime, true);
}

void *tec_raw_state(TecInstance *instance, const char *name, size_t bytes, TecLifetime lifetime) {
  return tec_run_state(instance->run, instance, name, bytes, lifetime, false);
}

void tec_instance_keep_initial(TecInstance *instance) {
  TEC_EACH(each, instance->states) {
    TecState *state = *each;
    if (state->lifetime != TEC_DYNAMIC || state->initial) continue;
    state->initial = memcpy(tec_buffer(instance, state->bytes, 1), state->data, state->bytes);
  }
}

void tec_instance_reset(const TecInstance *instance) {
  TEC_EACH(state, instance->states) {
    if ((*state)->initial) memcpy((*state)->data, (*state)->initial, (*state)->bytes);
  }
}

typedef struct {
  const double *values;
  size_t count, tasks;
  atomic_bool is_finite;
} Inspection;

static void inspect_share(void *data, size_t task) {
  Inspection *self = data;
  size_t first = tec_task_start(self->count, task, self->tasks);
  size_t end = tec_task_start(self->count, task + 1, self->tasks);
  if (!tec_all_finite(self->values + first, end - first)) self->is_finite = false;
}

// Each thread reads the part that it steps, which then stays in its own cache.
static bool state_is_finite(const TecState *state) {
  if (!state->is_watched) return true;
  size_t count = state->bytes / sizeof(double);
  Inspection inspection = {state->data, count, tec_task_count(state->owner, count, VALUES_PER_TASK),
                           true};
  tec_parallel(state->owner, inspection.tasks, inspect_share, &inspection);
  return inspection.is_finite;
}

// Blames a block whose senders are still finite, if there is one.
static void report_divergence(TecRun *run) {
  const TecState *blamed = NULL;
  TEC_EACH(state, run->states) {
    if (state_is_finite(*state)) continue;
    bool is_cause = true;
    TEC_EACH(input, (*state)->owner->block->inputs) {
      bool is_signal = (*input)->port.kind == TEC_SIGNAL;
      is_cause &= !is_signal || tec_all_finite((*state)->owner->inputs[(*input)->index],
                                               tec_shape_size((*input)->shape));
    }
    if (!blamed || is_cause) blamed = *state;
    if (is_cause) break;
  }
  if (blamed) tec_fail((TecInstance *)blamed->owner, "`%s` is no longer finite", blamed->name);
}

bool tec_run_is_finite(TecRun *run, bool thoroughly) {
  bool finite = true;
  TEC_EACH(value, run->watched_values) finite &= isfinite(**value) != 0;
  for (size_t i = 0; thoroughly && i < run->watched_arrays.count; i++) {
    finite &= state_is_finite(run->watched_arrays.items[i]);
  }
  if (!finite) report_divergence(run);
  return finite;
}
