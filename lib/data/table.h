// Tables of numbers, from delimited text or .npy.
#pragma once

#include "data/text.h"
#include "tectum/shape.h"

typedef struct {
  TecShape shape;  // one column of text makes a vector
  size_t rows, columns;
  const double *values;
  TecNames header;
  TecDataProblem problem;
  TecDataProblem *column_problems;  // they matter only if the column is used
} TecTable;

// Parses a file from tec_files_read, once however often it is asked. NULL after reporting why.
const TecTable *tec_read_table(const TecSource *source, TecDiagnostics *diagnostics);

typedef TEC_LIST(size_t) TecColumns;

// Appends the columns that `names` picks by header or position. If one is absent, `problem` says
// so and has no place.
bool tec_pick_columns(TecArena *arena, const TecTable *table, TecNames names, TecColumns *columns,
                      TecDataProblem *problem);
// Every column but those in `except`.
TecColumns tec_other_columns(TecArena *arena, const TecTable *table, TecColumns except);
// Whether these columns hold only finite numbers; reports the first fault of each that does not.
bool tec_check_columns(const TecTable *table, TecColumns columns, TecDiagnostics *diagnostics);
