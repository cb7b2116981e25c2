// Labelled time series of any lengths: .ts files, and tables with one case a row (UCR's .tsv).
#pragma once

#include "data/text.h"

typedef struct {
  const double *values;  // length x channels
  size_t length;
  const char *label;  // numbers in one spelling, so that 1.0 is 1
} TecCase;

typedef TEC_LIST(TecCase) TecCaseList;

typedef struct {
  TecCaseList cases;
  size_t channels;
  TecDataProblem problem;
} TecCases;

// Parses a file from tec_files_read, once however often it is asked. `label` names the column of
// labels in a table; if NULL, it is the one called label, class or target, or the last if it holds
// words, or else the first. NULL after reporting why.
const TecCases *tec_read_cases(const TecSource *source, const char *label,
                               TecDiagnostics *diagnostics);
// The label without its letter case or a final full stop. Free with g_free.
char *tec_loose_label(const char *label);
// Whether the cell is more than a mark for a missing value; notes the problem if not.
bool tec_check_label(TecArena *arena, const TecDatum *cell, TecPlace place,
                     TecDataProblem *problem);
// The distinct labels in order: numbers by value, then words.
TecNames tec_list_classes(TecArena *arena, TecCaseList cases);

// For the readers of each format.
const char *tec_label_of(TecArena *arena, const TecDatum *cell);
bool tec_is_ts(TecLines lines);
void tec_parse_ts(TecArena *arena, TecLines lines, TecCases *set);
