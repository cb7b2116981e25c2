#include "data/table.h"

#include <math.h>

#include "base/files.h"
#include "data/npy.h"
#include "data/rows.h"

static bool is_summary(const TecDatum *first) {
  static const char *const WORDS[] = {"total", "totals", "sum", "mean", "average", NULL};
  return first->kind == TEC_DATUM_TEXT && tec_span_is_among(first->text, WORDS);
}

static void parse_text(TecArena *arena, const TecSource *source, TecTable *table) {
  g_auto(TecRowReader) rows;
  if (!tec_rows_open(arena, source, &rows, &table->problem)) return;
  size_t skipped = tec_rows_are_numbered(&rows);
  table->columns = rows.width - skipped;
  if (rows.header.count) table->header = (TecNames){rows.header.items + skipped, table->columns};
  table->column_problems = TEC_NEW_ARRAY(arena, TecDataProblem, table->columns);
  bool *has_numbers = TEC_NEW_ARRAY(arena, bool, table->columns);
  TecPlace total = {0};
  GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
  for (; tec_rows_next(&rows) && tec_rows_check_width(&rows); table->rows++) {
    g_array_set_size(values, values->len + (guint)table->columns);
    double *row = &g_array_index(values, double, table->rows * table->columns);
    for (size_t i = 0; i < table->columns; i++) {
      has_numbers[i] |= tec_rows_check_number(&rows, skipped + i, &table->column_problems[i]);
      row[i] = rows.cells[skipped + i].value;
    }
    total = is_summary(rows.cells) ? tec_rows_place(&rows, 0) : (TecPlace){0};
  }
  for (size_t i = 0; i < table->columns; i++) {
    const char **message = &table->column_problems[i].message;
    if (*message && !has_numbers[i])
      *message = tec_format(arena, "%s; to leave this column out, name those to use", *message);
  }
  if (total.source)
    tec_note_problem(arena, &table->problem, total, "this last row sums up the others; remove it");
  if (table->rows == 0) {
    tec_note_problem(arena, &table->problem, (TecPlace){.source = source},
                     "this file has a header but no data");
  }
  table->values = (const double *)(void *)g_array_free(values, FALSE);
  tec_arena_defer(arena, g_free, (void *)table->values);
  table->shape =
      table->columns == 1 ? TEC_VECTOR(table->rows) : TEC_MATRIX(table->rows, table->columns);
}

static void parse_npy(TecArena *arena, const TecSource *source, TecTable *table) {
  table->values = tec_read_npy(arena, source, &table->shape, &table->problem);
  if (!table->values) return;
  table->rows = table->shape.rank ? table->shape.axes[0] : 1;
  table->columns = tec_shape_size(table->shape) / table->rows;
  table->column_problems = TEC_NEW_ARRAY(arena, TecDataProblem, table->columns);
  for (size_t i = 0; i < table->rows * table->columns; i++) {
    if (isfinite(table->values[i])) continue;
    size_t column = i % table->columns;
    tec_note_problem(arena, &table->column_problems[column], (TecPlace){.source = source},
                     "the value at [%zu, %zu] is not a finite number", i / table->columns, column);
  }
}

static const void *parse(TecArena *arena, const TecSource *source, const void *context) {
  (void)context;
  TecTable *table = TEC_NEW(arena, TecTable);
  (tec_is_npy(source) ? parse_npy : parse_text)(arena, source, table);
  return table;
}

const TecTable *tec_read_table(const TecSource *source, TecDiagnostics *diagnostics) {
  const TecTable *table = tec_file_parsed(source, "table", parse, NULL);
  return tec_report_problem(diagnostics, &table->problem) ? table : NULL;
}

bool tec_pick_columns(TecArena *arena, const TecTable *table, TecNames names, TecColumns *columns,
                      TecDataProblem *problem) {
  TEC_EACH(name, names) {
    size_t column = tec_find_column(arena, table->header, table->columns, *name, problem);
    if (column == SIZE_MAX) return false;
    TEC_APPEND(arena, *columns, column);
  }
  return true;
}

TecColumns tec_other_columns(TecArena *arena, const TecTable *table, TecColumns except) {
  bool *is_taken = TEC_NEW_ARRAY(arena, bool, table->columns);
  TEC_EACH(column, except) is_taken[*column] = true;
  TecColumns others = {0};
  for (size_t i = 0; i < table->columns; i++) {
    if (!is_taken[i]) TEC_APPEND(arena, others, i);
  }
  return others;
}

bool tec_check_columns(const TecTable *table, TecColumns columns, TecDiagnostics *diagnostics) {
  bool ok = true;
  TEC_EACH(column, columns) {
    ok &= tec_report_problem(diagnostics, &table->column_problems[*column]);
  }
  return ok;
}
