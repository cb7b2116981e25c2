// Subscripts, shapes and whole numbers that are known before the run.
#pragma once

#include "tectum/expr.h"

// Elements of an array: `indices` in order, or if that is NULL a run starting at `first`.
typedef struct {
  TecShape shape;
  size_t first;
  const uint32_t *indices;
} TecSelection;

static inline size_t tec_selected(const TecSelection *selection, size_t i) {
  return selection->indices ? selection->indices[i] : selection->first + i;
}

// Each fails after reporting why.
// Narrows `selection` by the subscripts of a TEC_EXPR_INDEX node.
bool tec_select(const TecCompilation *compilation, const TecExpr *index, TecSelection *selection);
bool tec_evaluate_shape(const TecCompilation *compilation, const TecExpr *expr, TecShape *shape);
bool tec_evaluate_integer(const TecCompilation *compilation, const TecExpr *expr, int64_t *integer);
