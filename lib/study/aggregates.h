// The statistics that claims may use beyond the expression language's own: `iqm(x)`, `ci_low(x)`,
// `ci_high(x)`, `p_value(x)` and `prob_lower(x, y)`.
#pragma once

#include "tectum/expr.h"

// The values of a claim's calls of `p_value`, in order. A call whose value is here takes it, so
// that it can be corrected in between; any other adds its own, if there is an arena.
typedef struct {
  TecArena *arena;
  TEC_LIST(double) values;
  size_t next;
} TecPValues;

// `expr` with each of those calls replaced by its value, or by NaN if its arguments are not yet
// known. NULL after reporting an error.
const TecExpr *tec_fold_aggregates(const TecCompilation *compilation, const TecExpr *expr,
                                   TecPValues *p_values);
