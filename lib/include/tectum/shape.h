// The shape of an array of doubles, stored row by row.
#pragma once

#include <stdbool.h>

#include "tectum/arena.h"

enum { TEC_MAX_RANK = 4 };
// Indices fit in 32 bits, signed or not.
#define TEC_MAX_ELEMENTS ((size_t)1 << 27)

typedef struct {
  size_t rank;
  size_t axes[TEC_MAX_RANK];
} TecShape;

#define TEC_SCALAR ((TecShape){0})
#define TEC_VECTOR(length) ((TecShape){1, {(size_t)(length)}})
#define TEC_MATRIX(rows, columns) ((TecShape){2, {(size_t)(rows), (size_t)(columns)}})

// The number of elements; SIZE_MAX if that overflows.
size_t tec_shape_size(TecShape shape);
// Equal once axes of length one are dropped.
bool tec_shape_equal(TecShape a, TecShape b);
// Equal, or one is the other flattened.
bool tec_shape_fits(TecShape a, TecShape b);
// "1 value", "3 values" or "3x4 values".
const char *tec_shape_text(TecArena *arena, TecShape shape);
