// Delimited text as rows of cells, after any title and header.
#pragma once

#include <csv.h>
#include <glib.h>

#include "data/text.h"

typedef struct {
  TecArena *arena;
  TecDataProblem *problem;
  TecLines lines;
  char separator;  // a space for any run of blanks; a line break if there is one column
  size_t width;    // that most rows have
  TecNames header;
  // The present row, and its length without trailing empty cells.
  const TecDatum *cells;
  size_t count, filled;

  struct csv_parser parser;
  TEC_LIST(TecDatum) cell_room;
  char *text_room, *text_end;
  size_t text_capacity;
  char mark;  // the decimal mark, once a number has shown it
  bool has_whole, has_sure_mark;
  TecPlace first_mark;
} TecRowReader;

// Works out the separator and the header, and stops before the first row of data.
bool tec_rows_open(TecArena *arena, const TecSource *source, TecRowReader *rows,
                   TecDataProblem *problem);
void tec_rows_close(TecRowReader *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TecRowReader, tec_rows_close)

// False at the end of the file, or after a problem.
bool tec_rows_next(TecRowReader *rows);
TecPlace tec_rows_place(const TecRowReader *rows, size_t column);
// Whether the row is `width` long; notes the problem if not.
bool tec_rows_check_width(TecRowReader *rows);
// Whether the cell is a number; notes in `problem` why not.
bool tec_rows_check_number(TecRowReader *rows, size_t column, TecDataProblem *problem);
// Whether the first column only numbers the rows, under an empty name or `#`.
bool tec_rows_are_numbered(const TecRowReader *rows);

// The column with this name, or this position counted from 0 (or from the end, if negative).
// SIZE_MAX after noting a problem.
size_t tec_find_column(TecArena *arena, TecNames header, size_t width, const char *name,
                       TecDataProblem *problem);
