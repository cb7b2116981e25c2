// A matrix kept column by column, which is the fast way to apply a tall or small one.
#pragma once

#include "tectum/instance.h"
#include "tectum/kernel.h"

typedef struct {
  size_t rows, columns, stride;  // `stride` is `rows` padded to whole vectors
  double *values;                // values[column * stride + row]
} TecTall;

// `scale` times the matrix that `by_row` holds row by row; zeros if that is NULL.
TecTall tec_tall(TecInstance *instance, size_t rows, size_t columns, double scale,
                 const double *by_row);
// The matrix that `given` computes, or else normal entries of deviation scale / sqrt(columns).
TecTall tec_tall_given_or_drawn(TecInstance *instance, const TecProgram *given, const char *purpose,
                                TecShape shape, double scale);
// Compiles an optional parameter that is drawn once per seed. NULL if it is absent or wrong.
const TecProgram *tec_optional_array(const TecBlock *block, const TecExpr *expr, TecShape shape);

// out = start + matrix x. Both are padded, and may be the same; a NULL `start` is zero.
void tec_tall_apply(const TecTall *matrix, const double *x, const double *start, double *out);
