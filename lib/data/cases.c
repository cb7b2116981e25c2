#include "data/cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "data/npy.h"
#include "data/rows.h"

// If at most one row in this many has another length, those are taken for mistakes.
enum { ROWS_PER_MISTAKE = 4 };
// From this many cases on, labels that all differ are more likely to be the cases' numbers.
enum { FEWEST_LIKE_IDS = 10 };

const char *tec_label_of(TecArena *arena, const TecDatum *cell) {
  if (cell->kind == TEC_DATUM_NUMBER)
    return tec_format(arena, "%s", tec_number_text(cell->value + 0.0).text);
  g_autofree char *valid = g_utf8_make_valid(cell->text.start, cell->text.end - cell->text.start);
  g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
  return tec_format(arena, "%s", normal);
}

char *tec_loose_label(const char *label) {
  size_t length = strlen(label);
  return g_utf8_casefold(label, (gssize)(length - (g_str_has_suffix(label, ".") ? 1 : 0)));
}

// Some of the words for a missing number are also good names for a class.
static bool is_word(const TecDatum *cell) {
  static const char *const NAMES[] = {"none", "null", "-", NULL};
  return cell->kind == TEC_DATUM_TEXT || tec_span_is_among(cell->text, NAMES);
}

bool tec_check_label(TecArena *arena, const TecDatum *cell, TecPlace place,
                     TecDataProblem *problem) {
  return is_word(cell) || (cell->kind != TEC_DATUM_MISSING && cell->kind != TEC_DATUM_FAILED) ||
         tec_note_problem(
             arena, problem, place,
             "the label is missing here (`%s`); remove the case, or give its class another name",
             tec_span_copy(arena, cell->text));
}

// One word could be a mistake, so two rows are asked.
static bool ends_in_words(TecRowReader *rows) {
  TecLines start = rows->lines;
  bool are_words = true;
  for (size_t i = 0; i < 2 && are_words && tec_rows_next(rows); i++)
    are_words = rows->filled == rows->width && is_word(&rows->cells[rows->width - 1]);
  rows->lines = start;
  return are_words;
}

static size_t find_label_column(TecRowReader *rows, const char *name) {
  static const char *const TITLES[] = {"label", "class", "target", NULL};
  if (name) {
    size_t column = tec_find_column(rows->arena, rows->header, rows->width, name, rows->problem);
    if (column == SIZE_MAX) rows->problem->place.source = rows->lines.source;
    return column;
  }
  for (size_t i = 0; i < rows->header.count; i++) {
    const char *title = rows->header.items[i];
    if (tec_span_is_among((TecTextSpan){title, title + strlen(title)}, TITLES)) return i;
  }
  return ends_in_words(rows) ? rows->width - 1 : tec_rows_are_numbered(rows);
}

// Shorter series end in NaN, or in UCR's own layout also just end.
static bool add_row(TecRowReader *rows, size_t label, bool may_end_early, TecCases *set) {
  TecArena *arena = rows->arena;
  size_t first = tec_rows_are_numbered(rows);
  size_t end = may_end_early ? rows->filled : rows->width;
  while (end > first && (end - 1 == label || rows->cells[end - 1].kind == TEC_DATUM_MISSING)) end--;
  const TecDatum *name = &rows->cells[label];
  if (name->kind == TEC_DATUM_EMPTY || end == first) {
    return tec_note_problem(arena, rows->problem, tec_rows_place(rows, label), "this row has no %s",
                            end == first ? "values beside its label" : "label");
  }
  if (!tec_check_label(arena, name, tec_rows_place(rows, label), rows->problem)) return false;
  if (name->kind == TEC_DATUM_NUMBER && name->value != round(name->value)) {
    return tec_note_problem(arena, rows->problem, tec_rows_place(rows, label),
                            "a label is a word or a whole number; if this column holds values, "
                            "name the right one with `label`");
  }
  double *values = TEC_NEW_ARRAY(arena, double, end - first);
  size_t length = 0;
  for (size_t i = first; i < end; i++) {
    if (i == label) continue;
    if (!tec_rows_check_number(rows, i, rows->problem)) return false;
    values[length++] = rows->cells[i].value;
  }
  TEC_APPEND(arena, set->cases, (TecCase){values, length, tec_label_of(arena, name)});
  return true;
}

static void parse_rows(TecArena *arena, const TecSource *source, const char *name, TecCases *set) {
  g_auto(TecRowReader) rows;
  if (!tec_rows_open(arena, source, &rows, &set->problem)) return;
  size_t label = find_label_column(&rows, name);
  if (label == SIZE_MAX || !tec_rows_next(&rows)) return;
  bool may_end_early = rows.separator == '\t' && rows.header.count == 0 && label == 0;
  size_t odd_rows = 0;
  TecDataProblem odd = {0};
  do {
    if (!may_end_early && !tec_rows_check_width(&rows)) return;
    if (may_end_early && rows.filled != rows.width && odd_rows++ == 0) {
      tec_note_problem(arena, &odd, tec_rows_place(&rows, rows.width),
                       "this row has %zu values, but most have %zu; if that is right, pad "
                       "the shorter series with NaN",
                       rows.filled, rows.width);
    }
  } while (add_row(&rows, label, may_end_early, set) && tec_rows_next(&rows));
  if (odd_rows * ROWS_PER_MISTAKE <= set->cases.count && !set->problem.message) set->problem = odd;
  if (!name && rows.header.count && set->cases.count >= FEWEST_LIKE_IDS &&
      tec_list_classes(arena, set->cases).count == set->cases.count) {
    tec_note_problem(arena, &set->problem, (TecPlace){.source = source},
                     "no two cases share a label in column %zu, counted from 0; name the column of "
                     "labels with `label`, even if it is this one",
                     label);
  }
}

static void parse_npy(TecArena *arena, const TecSource *source, const char *name, TecCases *set) {
  TecShape shape;
  TecPlace place = {.source = source};
  double *values = tec_read_npy(arena, source, &shape, &set->problem);
  if (values && (shape.rank != 2 || shape.axes[1] < 2)) {
    tec_note_problem(arena, &set->problem, place,
                     "cases in a .npy file are the rows of a matrix, each with its label");
  }
  if (set->problem.message) return;
  size_t width = shape.axes[1];
  size_t label = name ? tec_find_column(arena, (TecNames){0}, width, name, &set->problem) : 0;
  set->problem.place = place;
  for (size_t i = 0; i < shape.axes[0] && !set->problem.message; i++) {
    double *row = values + i * width;
    TecDatum cell = {.kind = TEC_DATUM_NUMBER, .value = row[label]};
    memmove(row + label, row + label + 1, (width - 1 - label) * sizeof *row);
    size_t length = width - 1;
    while (length > 1 && isnan(row[length - 1])) length--;
    bool is_sound = cell.value == round(cell.value);
    for (size_t k = 0; k < length; k++) is_sound &= isfinite(row[k]) != 0;
    if (!is_sound) {
      tec_note_problem(arena, &set->problem, place,
                       "row %zu needs a whole number as its label, and finite values", i);
    }
    TEC_APPEND(arena, set->cases, (TecCase){row, length, tec_label_of(arena, &cell)});
  }
}

// Single letters, as in handwriting, may differ by case alone.
static void check_spelling(TecArena *arena, const TecSource *source, TecCases *set) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  TEC_EACH(label, tec_list_classes(arena, set->cases)) {
    char *loose = tec_loose_label(*label);
    const char *other = g_hash_table_lookup(seen, loose);
    if (other && g_utf8_strlen(loose, -1) > 1) {
      tec_note_problem(arena, &set->problem, (TecPlace){.source = source},
                       "the labels `%s` and `%s` are nearly the same; spell them alike, or rename "
                       "one if they are two classes",
                       other, *label);
    }
    g_hash_table_insert(seen, loose, (void *)*label);
  }
}

static const void *parse(TecArena *arena, const TecSource *source, const void *label) {
  TecCases *set = TEC_NEW(arena, TecCases);
  set->channels = 1;
  TecLines lines;
  if (tec_is_npy(source)) {
    parse_npy(arena, source, label, set);
  } else if (tec_lines_open(arena, source, &lines, &set->problem) && tec_is_ts(lines)) {
    tec_parse_ts(arena, lines, set);
  } else if (!set->problem.message) {
    parse_rows(arena, source, label, set);
  }
  if (set->cases.count == 0)
    tec_note_problem(arena, &set->problem, (TecPlace){.source = source}, "this file has no cases");
  check_spelling(arena, source, set);
  return set;
}

const TecCases *tec_read_cases(const TecSource *source, const char *label,
                               TecDiagnostics *diagnostics) {
  g_autofree char *key = g_strconcat("cases ", label, NULL);
  const TecCases *set = tec_file_parsed(source, key, parse, label);
  return tec_report_problem(diagnostics, &set->problem) ? set : NULL;
}

static double label_rank(const char *label) {
  TecDatum cell = tec_read_cell((TecTextSpan){label, label + strlen(label)});
  return cell.kind == TEC_DATUM_NUMBER ? cell.value : (double)INFINITY;
}

static int compare_labels(const void *left, const void *right) {
  const char *a = *(const char *const *)left;
  const char *b = *(const char *const *)right;
  int by_value = (label_rank(a) > label_rank(b)) - (label_rank(a) < label_rank(b));
  return by_value ? by_value : strcmp(a, b);
}

TecNames tec_list_classes(TecArena *arena, TecCaseList cases) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  TecNames classes = {0};
  TEC_EACH(each, cases) {
    if (g_hash_table_add(seen, (void *)each->label)) TEC_APPEND(arena, classes, each->label);
  }
  if (classes.count) qsort(classes.items, classes.count, sizeof *classes.items, compare_labels);
  return classes;
}
