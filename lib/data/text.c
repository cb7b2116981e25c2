#include "data/text.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 40 };
enum { EXACT_DIGITS = 15, WORD_DIGITS = 19, EXACT_POWERS = 23 };

bool tec_note_problem(TecArena *arena, TecDataProblem *problem, TecPlace place, const char *format,
                      ...) {
  if (problem->message) return false;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  *problem = (TecDataProblem){place, tec_format(arena, "%s", valid)};
  return false;
}

bool tec_report_problem(TecDiagnostics *diagnostics, const TecDataProblem *problem) {
  return !problem->message || tec_error(diagnostics, problem->place, "%s", problem->message);
}

TecTextSpan tec_span_trim(TecTextSpan span) {
  while (span.start < span.end && g_ascii_isspace(*span.start)) span.start++;
  while (span.start < span.end && g_ascii_isspace(span.end[-1])) span.end--;
  return span;
}

TecTextSpan tec_span_cut(TecTextSpan *rest, char separator) {
  const char *found = memchr(rest->start, separator, (size_t)(rest->end - rest->start));
  TecTextSpan piece = {rest->start, found ? found : rest->end};
  rest->start = found ? found + 1 : NULL;
  return piece;
}

bool tec_span_is(TecTextSpan span, const char *word) {
  size_t length = strlen(word);
  return (size_t)(span.end - span.start) == length &&
         g_ascii_strncasecmp(span.start, word, length) == 0;
}

bool tec_span_is_among(TecTextSpan text, const char *const *words) {
  while (*words && !tec_span_is(text, *words)) words++;
  return *words != NULL;
}

const char *tec_span_copy(TecArena *arena, TecTextSpan span) {
  size_t length = (size_t)(span.end - span.start);
  return memcpy(tec_alloc(arena, length + 1), span.start, length);
}

bool tec_lines_open(TecArena *arena, const TecSource *source, TecLines *lines,
                    TecDataProblem *problem) {
  const char *text = source->text;
  *lines = (TecLines){source, text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0),
                      .ending = strchr(text, '\n') ? '\n' : '\r'};
  return strlen(text) == source->length ||
         tec_note_problem(arena, problem, (TecPlace){.source = source},
                          "this file is binary or UTF-16; save it as UTF-8 text, such as CSV");
}

// The end of the spreadsheet's error that `text` starts with, in any language, or NULL.
static const char *skip_sheet_error(TecTextSpan text) {
  static const char *const UNMARKED[] = {"#N/A", "#N/B", "#N/D",      "#NV",           "#I/T",
                                         "#Н/Д", "#YOK", "#HIÁNYZIK", "#GETTING_DATA", NULL};
  if (*text.start != '#') return NULL;
  const char *at = text.start + 1;
  while (at < text.end && !strchr("!?,;|\t ", *at)) at++;
  if (tec_span_is_among((TecTextSpan){text.start, at}, UNMARKED)) return at;
  if (at == text.end || (*at != '!' && *at != '?') || at - text.start < 3) return NULL;
  for (const char *letter = text.start; letter < at; letter++) {
    if (g_ascii_islower(*letter)) return NULL;
  }
  return at + 1;
}

// A spreadsheet shows ##### for a number that does not fit its column.
static size_t count_hashes(TecTextSpan text) {
  const char *at = text.start;
  while (at < text.end && *at == '#') at++;
  return (size_t)(at - text.start);
}

static bool is_sheet_error(TecTextSpan text) {
  size_t length = (size_t)(text.end - text.start);
  return skip_sheet_error(text) || (length > 1 && count_hashes(text) == length) ||
         (length == strlen("Err:502") && memcmp(text.start, "Err:5", strlen("Err:5")) == 0);
}

// Some rows start with `#` too, and must not vanish. A line of nothing else is a ruler only above
// the data.
static bool is_comment(const TecLines *lines, TecTextSpan line) {
  if (*line.start != '#') return false;
  const char *next = line.start + count_hashes(line);
  if (next == line.end) return !lines->is_in_data || next == line.start + 1;
  return *next != ',' && *next != ';' && !skip_sheet_error(line);
}

bool tec_lines_next(TecLines *lines) {
  TecTextSpan rest = {lines->next, lines->source->text + lines->source->length};
  while (rest.start) {
    lines->line = tec_span_cut(&rest, lines->ending);
    lines->next = rest.start;
    lines->number++;
    while (lines->line.end > lines->line.start && lines->line.end[-1] == '\r') lines->line.end--;
    TecTextSpan content = tec_span_trim(lines->line);
    if (content.start < content.end && !is_comment(lines, content)) return true;
  }
  return false;
}

TecPlace tec_lines_place(const TecLines *lines, const char *at) {
  return (TecPlace){lines->source, lines->number, .column = (uint32_t)(at - lines->line.start) + 1};
}

static const char *read_digits(const char *at, const char *end, uint64_t *number, size_t *count) {
  const char *start = at;
  for (; at < end && g_ascii_isdigit(*at); at++) *number = *number * 10 + (uint64_t)(*at - '0');
  *count = (size_t)(at - start);
  return at;
}

static double convert_long_number(TecTextSpan text) {
  char copy[LONGEST_NUMBER + 1];
  size_t length = 0;
  for (const char *at = text.start; at < text.end; at++)
    copy[length++] = (char)(*at == ',' ? '.' : *at);
  copy[length] = '\0';
  return g_ascii_strtod(copy, NULL);
}

// Digits and a power of ten that are exact as doubles give the right result in one rounding
// (Clinger 1990), several times faster than strtod. Longer ones are exact as long doubles, whose
// result rounds rightly unless it lies next to the midpoint of two doubles.
static bool convert_quickly(uint64_t digits, size_t count, int64_t power, double *size) {
  static const double POWERS[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (count > WORD_DIGITS || ABS(power) >= EXACT_POWERS) return false;
  double scale = POWERS[ABS(power)];
  if (count <= EXACT_DIGITS) {
    *size = power < 0 ? (double)digits / scale : (double)digits * scale;
    return true;
  }
  long double wide = power < 0 ? (long double)digits / scale : (long double)digits * scale;
  *size = (double)(wide * (1 - 2 * LDBL_EPSILON));
  return *size == (double)(wide * (1 + 2 * LDBL_EPSILON));
}

// Reads the number that `text` starts with, and returns its end; NULL if there is none.
static const char *read_number(TecTextSpan text, bool allows_comma, TecDatum *cell) {
  const char *at = text.start;
  const char *end = text.end;
  bool is_typeset = *at == '\xE2' && end - at > 3 && memcmp(at, "−", 3) == 0;
  int is_negative = is_typeset | (*at == '-');
  at += is_typeset ? 3 : is_negative | (*at == '+');
  const char *start = at;
  uint64_t digits = 0, exponent = 0;
  size_t whole = 0, decimals = 0, exponent_digits = 0;
  at = read_digits(at, end, &digits, &whole);
  char mark = 0;
  if (at < end && (*at == '.' || (*at == ',' && allows_comma))) {
    mark = *at;
    at = read_digits(at + 1, end, &digits, &decimals);
    if (mark == ',' && decimals == 0) return NULL;
  }
  bool shrinks = false;
  if (end - at > 1 && (*at == 'e' || *at == 'E')) {
    shrinks = at[1] == '-';
    at = read_digits(at + 1 + (shrinks | (at[1] == '+')), end, &exponent, &exponent_digits);
    if (exponent_digits == 0) return NULL;
  }
  if (whole + decimals == 0 || at - text.start > LONGEST_NUMBER) return NULL;
  int64_t power = exponent_digits > 4 ? EXACT_POWERS
                                      : (int64_t)exponent * (shrinks ? -1 : 1) - (int64_t)decimals;
  double size = 0;
  if (!convert_quickly(digits, whole + decimals, power, &size))
    size = convert_long_number((TecTextSpan){start, at});
  // Signs come at random, so a branch on them would cost as much as all the rest.
  *cell = (TecDatum){{text.start, at},
                     isfinite(size) ? TEC_DATUM_NUMBER : TEC_DATUM_INFINITE,
                     size * (1 - 2 * is_negative),
                     mark};
  return at;
}

TecDatum tec_read_cell(TecTextSpan text) {
  static const char *const MISSING[] = {"nan", "-nan", "na", "n/a", "null", "none", "?", "-", NULL};
  static const char *const INFINITE[] = {"inf", "+inf", "-inf", "infinity", "-infinity", NULL};
  TecDatum cell = {tec_span_trim(text), .kind = TEC_DATUM_EMPTY};
  if (cell.text.start == cell.text.end) return cell;
  TecDatum number;
  if (read_number(cell.text, true, &number) == cell.text.end) return number;
  cell.kind = tec_span_is_among(cell.text, MISSING) ? TEC_DATUM_MISSING : TEC_DATUM_TEXT;
  if (tec_span_is_among(cell.text, INFINITE)) cell.kind = TEC_DATUM_INFINITE;
  if (is_sheet_error(cell.text)) cell.kind = TEC_DATUM_FAILED;
  return cell;
}

void tec_cut_cell(TecTextSpan *rest, char separator, TecDatum *cell) {
  const char *end = rest->start < rest->end ? read_number(*rest, separator != ',', cell) : NULL;
  if (end && (end == rest->end || *end == separator)) {
    rest->start = end == rest->end ? NULL : end + 1;
  } else {
    *cell = tec_read_cell(tec_span_cut(rest, separator));
  }
}

const char *tec_cell_objection(TecArena *arena, const TecDatum *cell) {
  static const char *const FORMATS[] = {
      [TEC_DATUM_EMPTY] = "a number is missing here%.*s",
      [TEC_DATUM_MISSING] = "a number is missing here (`%.*s`)",
      [TEC_DATUM_INFINITE] = "`%.*s` is not a finite number",
      [TEC_DATUM_FAILED] = "`%.*s` is a spreadsheet's error, not a number",
      [TEC_DATUM_TEXT] = "`%.*s` is not a number",
  };
  return tec_format(arena, FORMATS[cell->kind],
                    (int)MIN(cell->text.end - cell->text.start, LONGEST_QUOTE), cell->text.start);
}
