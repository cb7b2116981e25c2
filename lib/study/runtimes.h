// Fixed-target and fixed-budget summaries of optimisers (Hansen et al. 2022, Anytime performance
// assessment in blackbox optimization benchmarking).
#pragma once

#include "store/progress.h"

typedef struct {
  const char *label;
  TEC_LIST(const TecProgress *) runs;
  size_t failed;
  bool is_undercut;  // a run went below the minimum, so no target means anything
} TecPool;

typedef TEC_LIST(TecPool) TecPools;

// Whether the run found a value below the minimum that it was given, by more than rounding.
bool tec_is_undercut(const TecProgress *progress);

// Pools the variants that differ only in the parameters `over` (NULL-terminated, or NULL), or in
// one that is the BBOB instance; with `whole_suite`, also the function or the dimension.
bool tec_pool_histories(TecArena *arena, TecHistories histories, char *const *over,
                        bool whole_suite, TecPools *pools, GError **error);

// For each pool, the expected running time to each power of ten, or to the gap `at` unless NaN.
bool tec_fixed_target_rows(TecPools pools, double at, TecRows rows, GError **error);
// For each pool, the state after 10, 100, ... evaluations and at the end, or after `at` unless NaN.
bool tec_fixed_budget_rows(TecPools pools, double at, TecRows rows, GError **error);
