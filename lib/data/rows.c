#include "data/rows.h"

#include <string.h>

// The layout is judged on the first rows. From `TELLING_ROWS` on, a pattern is no coincidence.
enum { SAMPLE_ROWS = 64, TELLING_ROWS = 8, TELLING_COLUMNS = 5 };

static size_t span_length(TecTextSpan span) {
  return (size_t)(span.end - span.start);
}

static TecDatum *new_cell(TecRowReader *rows) {
  if (rows->count == rows->cell_room.count) TEC_APPEND(rows->arena, rows->cell_room, (TecDatum){0});
  return &rows->cell_room.items[rows->count++];
}

static void add_unquoted_cell(void *text, size_t length, void *data) {
  TecRowReader *rows = data;
  if (length) memcpy(rows->text_end, text, length);
  rows->text_end += length;
  if (length || rows->separator != ' ')
    *new_cell(rows) = tec_read_cell((TecTextSpan){rows->text_end - length, rows->text_end});
}

static void split_quoted(TecRowReader *rows, TecTextSpan line) {
  size_t length = span_length(line);
  if (length > rows->text_capacity) {
    rows->text_capacity = 2 * length;
    rows->text_room = g_realloc(rows->text_room, rows->text_capacity);
  }
  rows->text_end = rows->text_room;
  csv_set_delim(&rows->parser, (unsigned char)rows->separator);
  csv_parse(&rows->parser, line.start, length, add_unquoted_cell, NULL, rows);
  csv_fini(&rows->parser, add_unquoted_cell, NULL, rows);
}

// Lines without quotes, which are nearly all, are read in place.
static void split(TecRowReader *rows) {
  TecTextSpan rest = rows->lines.line;
  rows->count = 0;
  if (memchr(rest.start, '"', span_length(rest))) {
    split_quoted(rows, rest);
    rest.start = NULL;
  }
  while (rest.start) {
    if (rows->separator == ' ') rest = tec_span_trim(rest);
    tec_cut_cell(&rest, rows->separator, new_cell(rows));
  }
  rows->cells = rows->cell_room.items;
  rows->filled = rows->count;
  while (rows->filled > 0 && rows->cells[rows->filled - 1].kind == TEC_DATUM_EMPTY) rows->filled--;
}

static bool next_row(TecRowReader *rows) {
  while (tec_lines_next(&rows->lines)) {
    split(rows);
    // pandas writes a gap in a single column as `""`, to tell it from an empty line.
    bool is_gap = rows->separator == '\n' && rows->header.count + rows->lines.is_in_data > 0 &&
                  tec_span_is(rows->lines.line, "\"\"");
    if (rows->filled > 0 || is_gap) return true;
  }
  return false;
}

static size_t count_cells(const TecRowReader *rows, TecDatumKind kind) {
  size_t count = 0;
  for (size_t i = 0; i < rows->filled; i++) count += rows->cells[i].kind == kind;
  return count;
}

// Lines that yield numbers, then (to tell `1,5;2,5` from `1,5,2,5`) nothing else, then the most.
static int64_t score_separator(TecRowReader *rows, TecLines start, char separator) {
  enum { PURE = 300, MIXED = 200, MOST_COUNTED = 9 };
  rows->lines = start;
  rows->separator = separator;
  int64_t score = 0;
  for (size_t i = 0; i < SAMPLE_ROWS && next_row(rows); i++) {
    size_t numbers = count_cells(rows, TEC_DATUM_NUMBER);
    if (numbers == 0 || (rows->count == 1 && separator != '\n')) continue;
    bool is_pure = numbers == rows->filled || strchr("\t;", separator);
    score += is_pure ? PURE : MIXED + (int64_t)MIN(numbers, MOST_COUNTED);
  }
  return score;
}

// Lines such as `1,5` are two whole numbers, or one with a decimal comma.
static bool choose_meaning_of_comma(TecRowReader *rows, TecLines start) {
  rows->lines = start;
  rows->separator = ',';
  size_t pairs = 0, names = 0;
  bool is_decimal = false, is_title = false;
  TecPlace first = {0};
  for (size_t i = 0; i < SAMPLE_ROWS && next_row(rows); i++) {
    if (pairs == 0 && count_cells(rows, TEC_DATUM_NUMBER) == 0) {
      names = rows->count;
      is_title = names == 1 && memchr(rows->cells->text.start, ' ', span_length(rows->cells->text));
    } else if (rows->count == 2 && rows->filled == 2) {
      TecTextSpan second = rows->cells[1].text;
      if (pairs++ == 0) first = tec_rows_place(rows, 0);
      is_decimal |=
          tec_span_is(rows->cells->text, "-0") || (span_length(second) > 1 && *second.start == '0');
    }
  }
  if (names > 1 || pairs == 0) return true;
  if (is_decimal || (names == 1 && !is_title)) {
    rows->separator = '\n';
    return true;
  }
  return (pairs < TELLING_ROWS && !is_title) ||
         tec_note_problem(rows->arena, rows->problem, first,
                          "this could be two whole numbers or one with a decimal comma; add a "
                          "header row with two names, or with one");
}

static bool choose_separator(TecRowReader *rows, TecLines start) {
  int64_t best = -1;
  char chosen = 0;
  for (const char *separator = "\t;, |"; *separator; separator++) {
    int64_t score = score_separator(rows, start, *separator);
    if (score > best) chosen = *separator;
    best = MAX(best, score);
  }
  int64_t as_one_column = score_separator(rows, start, '\n');
  if (chosen == ',' && best > 0 && as_one_column >= best) {
    return choose_meaning_of_comma(rows, start);
  }
  if (as_one_column < best) rows->separator = chosen;
  return true;
}

// What the first rows that hold numbers are like.
typedef struct {
  size_t rows, usual_numbers;
  size_t wholes, fractions;  // numbers without a decimal mark, and with one
} Sample;

// The width goes by majority (Boyer and Moore 1981).
static Sample measure_rows(TecRowReader *rows, TecLines start) {
  Sample sample = {0};
  size_t lead = 0;
  rows->lines = start;
  for (size_t i = 0; i < SAMPLE_ROWS && next_row(rows); i++) {
    size_t found = count_cells(rows, TEC_DATUM_NUMBER);
    if (found == 0) continue;
    if (lead == 0) rows->width = rows->filled;
    if (lead == 0) sample.usual_numbers = found;
    lead = rows->filled == rows->width ? lead + 1 : lead - 1;
    size_t marked = 0;
    for (size_t k = 0; k < rows->filled; k++) marked += rows->cells[k].mark != 0;
    sample.rows++;
    sample.fractions += marked;
    sample.wholes += found - marked;
  }
  return sample;
}

// How many numbers the row has, if they count up from 0 or 1; otherwise 0.
static size_t count_upward(const TecRowReader *rows) {
  size_t numbers = 0;
  double last = 0;
  for (size_t i = 0; i < rows->filled; i++) {
    const TecDatum *cell = &rows->cells[i];
    if (cell->kind != TEC_DATUM_NUMBER) continue;
    if (cell->mark || (numbers++ ? cell->value != last + 1 : cell->value != 0 && cell->value != 1))
      return 0;
    last = cell->value;
  }
  return numbers;
}

// Headers may name their columns 0, 1, 2, ... after, perhaps, some words.
static bool numbers_the_columns(const TecRowReader *rows, Sample sample) {
  size_t numbers = count_upward(rows);
  if (sample.fractions == 0 || numbers < 2) return false;
  if (rows->cells->kind == TEC_DATUM_EMPTY) return true;
  return numbers >= TELLING_COLUMNS && (numbers < rows->filled || sample.rows >= TELLING_ROWS);
}

// With few columns or few rows, such a header could as well be data.
static bool check_first_row(const TecRowReader *rows, Sample sample) {
  size_t numbers = count_upward(rows);
  bool stands_out =
      rows->cells->value == 0 && sample.wholes == numbers && sample.rows >= TELLING_ROWS;
  return sample.fractions == 0 || numbers < 2 || (numbers < TELLING_COLUMNS && !stands_out) ||
         tec_note_problem(rows->arena, rows->problem, tec_rows_place(rows, 0),
                          "this row could be data or the columns' numbers; add a header of words "
                          "above it, or put one in its place");
}

static bool precedes_data(const TecRowReader *rows, Sample sample) {
  size_t numbers = count_cells(rows, TEC_DATUM_NUMBER);
  size_t words = count_cells(rows, TEC_DATUM_TEXT);
  TecTextSpan first = rows->cells->text;
  if (rows->filled == 0 || count_cells(rows, TEC_DATUM_FAILED) > 0 ||
      count_cells(rows, TEC_DATUM_MISSING) >= sample.usual_numbers)
    return false;
  if (rows->width == 1 && rows->filled == 1 && g_ascii_isdigit(*first.start)) {
    return words > 0 && memchr(first.start, ' ', span_length(first));
  }
  bool is_title = rows->cells->kind == TEC_DATUM_TEXT && rows->filled != rows->width &&
                  (2 * numbers < sample.usual_numbers || words > numbers);
  return (numbers == 0 && words > 0) || is_title || numbers_the_columns(rows, sample);
}

// A spreadsheet pads a title with empty cells; a header names every column that is in use.
static bool is_header(const TecRowReader *rows) {
  return rows->filled == rows->width ||
         (rows->filled > rows->width && rows->separator != ' ' && rows->width > 1 &&
          count_cells(rows, TEC_DATUM_TEXT) == rows->filled);
}

// R's write.table quotes the columns' names and the rows' numbers, and gives the latter no name.
static bool is_short_header(const TecRowReader *rows) {
  TecLines next = rows->lines;
  return rows->count + 1 == rows->width && *rows->lines.line.start == '"' &&
         tec_lines_next(&next) && *next.line.start == '"' && g_ascii_isdigit(next.line.start[1]) &&
         (rows->count > 1 || next.line.end[-1] != '"');
}

static void take_header(TecRowReader *rows) {
  rows->header = (TecNames){0};
  if (rows->filled < rows->width) TEC_APPEND(rows->arena, rows->header, "");
  for (size_t i = 0; i < rows->filled; i++)
    TEC_APPEND(rows->arena, rows->header, tec_span_copy(rows->arena, rows->cells[i].text));
}

// Returns the place before the first row of data.
static TecLines skip_to_data(TecRowReader *rows, TecLines start, Sample sample) {
  rows->lines = start;
  while (next_row(rows) && precedes_data(rows, sample)) {
    if (rows->header.count && count_cells(rows, TEC_DATUM_NUMBER) == rows->filled) break;
    if (is_header(rows) || is_short_header(rows)) {
      take_header(rows);
    } else if (rows->header.count && sample.usual_numbers < rows->width) {
      continue;  // unless another header follows, this is a named row that lacks its numbers
    }
    start = rows->lines;
  }
  return start;
}

bool tec_rows_open(TecArena *arena, const TecSource *source, TecRowReader *rows,
                   TecDataProblem *problem) {
  *rows = (TecRowReader){arena, .problem = problem};
  csv_init(&rows->parser, 0);
  TecLines start;
  if (!tec_lines_open(arena, source, &start, problem) || !choose_separator(rows, start))
    return false;
  Sample sample = measure_rows(rows, start);
  if (sample.rows == 0) {
    return tec_note_problem(arena, problem, (TecPlace){.source = source},
                            next_row(rows)
                                ? "there are no numbers in the first %d rows of this file"
                                : "this file holds no numbers",
                            SAMPLE_ROWS);
  }
  start = skip_to_data(rows, start, sample);
  if (rows->header.count == 0 && !check_first_row(rows, sample)) return false;
  if (rows->header.count > rows->count) rows->header = (TecNames){0};
  rows->width = MAX(rows->width, rows->header.count);
  rows->lines = start;
  return true;
}

void tec_rows_close(TecRowReader *rows) {
  csv_free(&rows->parser);
  g_free(rows->text_room);
}

// Semicolons come from places where the comma marks decimals, and the point thousands.
static bool is_mark_in_doubt(const TecRowReader *rows) {
  bool is_foreign = (rows->mark == ',') != (rows->separator == ';');
  return rows->mark && !rows->has_sure_mark &&
         (rows->mark == ',' ? is_foreign || rows->has_whole : is_foreign && rows->has_whole);
}

bool tec_rows_next(TecRowReader *rows) {
  if (rows->problem->message) return false;
  bool has_row = next_row(rows);
  rows->lines.is_in_data = true;
  if (has_row) return true;
  return is_mark_in_doubt(rows) &&
         tec_note_problem(rows->arena, rows->problem, rows->first_mark,
                          "this `%c` could mark decimals or thousands; save the file without "
                          "thousands separators, or with more decimals",
                          rows->mark);
}

TecPlace tec_rows_place(const TecRowReader *rows, size_t column) {
  TecTextSpan line = rows->lines.line;
  const char *at = column < rows->count ? rows->cells[column].text.start : line.end;
  bool is_in_place = !memchr(line.start, '"', span_length(line));
  return tec_lines_place(&rows->lines, is_in_place ? at : line.start);
}

bool tec_rows_check_width(TecRowReader *rows) {
  if (rows->count >= rows->width && rows->filled <= rows->width) return true;
  return tec_note_problem(rows->arena, rows->problem, tec_rows_place(rows, rows->width),
                          "this row has %zu value%s, but the others have %zu", rows->filled,
                          rows->filled == 1 ? "" : "s", rows->width);
}

static bool could_group_thousands(TecTextSpan text) {
  const char *digits = text.start + (*text.start == '-');
  ptrdiff_t length = text.end - digits;
  return length >= 5 && length <= 7 && *digits != '0' &&
         (text.end[-4] == ',' || text.end[-4] == '.');
}

bool tec_rows_check_number(TecRowReader *rows, size_t column, TecDataProblem *problem) {
  const TecDatum *cell = &rows->cells[column];
  if (cell->kind != TEC_DATUM_NUMBER) {
    return !problem->message && tec_note_problem(rows->arena, problem, tec_rows_place(rows, column),
                                                 "%s", tec_cell_objection(rows->arena, cell));
  }
  if (!rows->mark && cell->mark) rows->first_mark = tec_rows_place(rows, column);
  if (!rows->mark) rows->mark = cell->mark;
  rows->has_whole |= !cell->mark;
  if (!rows->has_sure_mark && cell->mark) rows->has_sure_mark = !could_group_thousands(cell->text);
  if (!cell->mark || cell->mark == rows->mark) return true;
  return !problem->message &&
         tec_note_problem(rows->arena, problem, tec_rows_place(rows, column),
                          "this number has a `%c`, but earlier ones mark decimals with `%c`",
                          cell->mark, rows->mark);
}

bool tec_rows_are_numbered(const TecRowReader *rows) {
  return rows->header.count > 1 &&
         (!*rows->header.items[0] || strcmp(rows->header.items[0], "#") == 0);
}

size_t tec_find_column(TecArena *arena, TecNames header, size_t width, const char *name,
                       TecDataProblem *problem) {
  int exact = tec_names_find(header, name);
  if (exact >= 0) return (size_t)exact;
  for (size_t i = 0; i < header.count; i++) {
    if (g_ascii_strcasecmp(header.items[i], name) == 0) return i;
  }
  gint64 position = 0;
  if (g_ascii_string_to_signed(name, 10, -(gint64)width, (gint64)width - 1, &position, NULL)) {
    return (size_t)(position < 0 ? position + (gint64)width : position);
  }
  tec_note_problem(arena, problem, (TecPlace){0}, "there is no column `%s` among the %zu%s", name,
                   width,
                   header.count ? tec_suggest(arena, name, header)
                                : "; with no header, they are counted from 0");
  return SIZE_MAX;
}
