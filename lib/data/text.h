// What the readers of text files share: lines, numbers, and a record of what is wrong.
#pragma once

#include "tectum/diagnostics.h"

// A parsed file is shared between plans, so it keeps its error for each of them to report.
typedef struct {
  TecPlace place;
  const char *message;  // NULL if all is well
} TecDataProblem;

// Keeps the first problem only. Returns false.
bool tec_note_problem(TecArena *arena, TecDataProblem *problem, TecPlace place, const char *format,
                      ...) TEC_PRINTF(4, 5);
// Whether all is well; reports the problem if not.
bool tec_report_problem(TecDiagnostics *diagnostics, const TecDataProblem *problem);

typedef struct {
  const char *start, *end;
} TecTextSpan;

TecTextSpan tec_span_trim(TecTextSpan span);
// Takes from `rest` what precedes the next `separator`; `rest.start` is NULL after the last piece.
TecTextSpan tec_span_cut(TecTextSpan *rest, char separator);
// Whether it spells `word`, in either letter case.
bool tec_span_is(TecTextSpan span, const char *word);
bool tec_span_is_among(TecTextSpan text, const char *const *words);
const char *tec_span_copy(TecArena *arena, TecTextSpan span);

typedef struct {
  const TecSource *source;
  const char *next;
  char ending;
  TecTextSpan line;  // without its ending
  uint32_t number;
  bool is_in_data;  // past any title and header
} TecLines;

// Starts before the first line. False if the file is no text.
bool tec_lines_open(TecArena *arena, const TecSource *source, TecLines *lines,
                    TecDataProblem *problem);
// Moves to the next line that is neither blank nor a `#` comment.
bool tec_lines_next(TecLines *lines);
// The place of a character of the present line.
TecPlace tec_lines_place(const TecLines *lines, const char *at);

typedef enum {
  TEC_DATUM_NUMBER,
  TEC_DATUM_EMPTY,
  TEC_DATUM_MISSING,  // NaN, NA, ? and the like
  TEC_DATUM_INFINITE,
  TEC_DATUM_FAILED,  // #DIV/0! and the like
  TEC_DATUM_TEXT,
} TecDatumKind;

typedef struct {
  TecTextSpan text;
  TecDatumKind kind;
  double value;
  char mark;  // the decimal point or comma; 0 if there is none
} TecDatum;

TecDatum tec_read_cell(TecTextSpan text);
// Reads what tec_span_cut would take; a plain number in a single pass.
void tec_cut_cell(TecTextSpan *rest, char separator, TecDatum *cell);
// Why a cell that is no number cannot stand for one.
const char *tec_cell_objection(TecArena *arena, const TecDatum *cell);
