// A matrix as users write it: in full, as a diagonal, as one row or column, or as a random draw.
#pragma once

#include "blocks/signal/ports.h"

typedef struct {
  const TecProgram *program;  // gives the diagonal if `is_diagonal`, else every entry
  size_t rows, columns;
  bool is_diagonal, is_live;
} TecMatrix;

// `rows` is what the receiver takes, or 0 if that is unknown. With `may_fill`, a lone 0 stands for
// a whole matrix of zeros. Reports errors at the parameter `key`.
bool tec_plan_matrix(const TecBlock *block, const char *key, const TecExpr *expr, size_t columns,
                     size_t rows, bool may_fill, TecMatrix *matrix);
// The values of the matrix's program in this run, kept up to date if phases change them.
double *tec_matrix_values(TecInstance *instance, const TecMatrix *matrix);
// Writes those values out as rows x columns.
void tec_fill_matrix(const TecMatrix *matrix, const double *values, double *dense);
