// Lists of numbers that a spec spells out, and that are checked before anything runs.
#pragma once

#include "tectum/block.h"

typedef struct {
  const double *values;  // NULL after an error
  size_t count, rows;
  const TecExpr *expr;
} TecNumbers;

TecNumbers tec_read_numbers(const TecBlock *block, const TecExpr *expr);
// Where the spec has item `i`, or else the whole list.
TecPlace tec_number_place(TecNumbers numbers, size_t i);
// Whether all are indices of `count` cells; reports the first that is not.
bool tec_check_cells(const TecBlock *block, TecNumbers numbers, size_t count);
bool tec_is_cell(double index, size_t count);
