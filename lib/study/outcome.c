#include "study/outcome.h"

#include <math.h>

#include "store/read.h"

bool tec_read_outcome(const TecStudy *study, const TecLaunch *launch, size_t variant,
                      TecStore *store, TecArena *arena, TecOutcome *outcome, GError **error) {
  size_t seeds = study->seeds.count;
  TEC_LIST(double *) columns = {0};
  *outcome = (TecOutcome){0};
  for (size_t i = 0; i < seeds; i++) {
    g_autoptr(TecArena) scratch = tec_arena_new();
    int64_t run_id = launch->run_ids[variant * seeds + i];
    TecValues metrics;
    const char *failure = NULL;
    if (!tec_store_outcome(store, run_id, scratch, &metrics, &failure, error)) return false;
    TEC_EACH(metric, metrics) {
      int known = tec_names_find(outcome->metrics, metric->name);
      if (known < 0) {
        TEC_APPEND(arena, outcome->metrics, tec_format(arena, "%s", metric->name));
        TEC_APPEND(arena, columns, TEC_NEW_ARRAY(arena, double, seeds));
        for (size_t k = 0; k < seeds; k++) columns.items[columns.count - 1][k] = NAN;
      }
      columns.items[known < 0 ? columns.count - 1 : (size_t)known][outcome->done] = metric->value;
    }
    if (failure)
      TEC_APPEND(arena, outcome->failures,
                 (TecFailure){run_id, study->seeds.items[i], tec_format(arena, "%s", failure)});
    outcome->done += !failure;
  }
  outcome->values = columns.items;
  return true;
}
