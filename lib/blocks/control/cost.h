// The weights Q and R of the running cost x^T Q x + u^T R u.
#pragma once

#include "tectum/instance.h"

#define TEC_COST_PARAMS(Struct)                                                          \
  TEC_PARAM(Struct, q, TEC_EXPRESSION, .fallback = "1",                                  \
            .help = "Q in the cost x'Qx + u'Ru: a matrix, its diagonal, or one number"), \
      TEC_PARAM(Struct, r, TEC_EXPRESSION, .fallback = "1", .help = "R, written in the same way")

#define TEC_START_GAIN_PARAM(Struct)                       \
  TEC_PARAM(                                               \
      Struct, start_gain, TEC_EXPRESSION, .fallback = "0", \
      .help = "K, controls x states: it starts as u = -Kx, which must keep the plant stable")

typedef struct {
  size_t states, controls;
  const double *q, *r, *r_inverse;
} TecCost;

// The constant matrix at `key`, row by row. A number or a vector is the diagonal of a square one.
// NULL after an error.
const double *tec_constant_matrix(const TecBlock *block, const char *key, const TecExpr *expr,
                                  size_t rows, size_t columns);
// Fills in the matrices of `cost`, whose sizes are set. Both must be symmetric, R positive definite
// and Q at least semidefinite.
bool tec_read_cost(const TecBlock *block, const TecExpr *q, const TecExpr *r, TecCost *cost);
