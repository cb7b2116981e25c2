#include "study/outcome.h"

#include <math.h>
#include <string.h>

#include "store/read.h"

typedef struct {
  TecArena *arena;
  TecOutcome *outcome;
  size_t seeds;
} Reading;

// Runs nearly always give their metrics in one order, so `position` is tried first.
static double *find_column(const Reading *reading, const char *name, size_t position) {
  TecOutcome *outcome = reading->outcome;
  size_t count = outcome->metrics.count;
  if (position < count && strcmp(outcome->metrics.items[position], name) == 0)
    return outcome->values[position];
  int known = position == count && outcome->done + outcome->failures.count == 0
                  ? -1
                  : tec_names_find(outcome->metrics, name);
  if (known >= 0) return outcome->values[known];
  double *column = TEC_NEW_ARRAY(reading->arena, double, reading->seeds);
  for (size_t i = 0; i < reading->seeds; i++) column[i] = NAN;
  outcome->values = tec_grow(reading->arena, outcome->values, count, sizeof(double *));
  TEC_APPEND(reading->arena, outcome->metrics, tec_format(reading->arena, "%s", name));
  return outcome->values[count] = column;
}

static bool read_run(const Reading *reading, TecStore *store, int64_t run_id, int64_t seed,
                     GError **error) {
  g_autoptr(TecArena) scratch = tec_arena_new();
  TecOutcome *outcome = reading->outcome;
  TecValues metrics;
  const char *failure = NULL;
  if (!tec_store_outcome(store, run_id, scratch, &metrics, &failure, error)) return false;
  for (size_t i = 0; i < metrics.count; i++)
    find_column(reading, metrics.items[i].name, i)[outcome->done] = metrics.items[i].value;
  if (failure) {
    TEC_APPEND(reading->arena, outcome->failures,
               (TecFailure){run_id, seed, tec_format(reading->arena, "%s", failure)});
  }
  outcome->done += !failure;
  return true;
}

TecOutcome *tec_read_outcomes(const TecStudy *study, const TecLaunch *launch, TecStore *store,
                              TecArena *arena, GError **error) {
  size_t seeds = study->seeds.count;
  TecOutcome *outcomes = TEC_NEW_ARRAY(arena, TecOutcome, study->variants.count);
  bool ok = true;
  tec_store_hold(store);
  for (size_t task = 0; ok && task < study->variants.count * seeds; task++) {
    ok = !launch->run_ids[task] ||
         read_run(&(Reading){arena, &outcomes[task / seeds], seeds}, store, launch->run_ids[task],
                  study->seeds.items[task % seeds], error);
  }
  tec_store_release(store);
  return ok ? outcomes : NULL;
}
