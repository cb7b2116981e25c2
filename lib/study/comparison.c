// The table of a comparison.
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "study/compare.h"

enum { MOST_COLUMNS = 24 };

typedef struct {
  const char *names[MOST_COLUMNS];
  TecCell cells[MOST_COLUMNS];
  size_t count;
  TecArena *arena;
  bool is_for_people;
} Row;

// `title` heads the column for people; without one, they do not see it.
static void put(Row *row, const char *name, const char *title, TecCell cell) {
  if (row->is_for_people && !title) return;
  row->names[row->count] = row->is_for_people ? title : name;
  row->cells[row->count++] = cell;
}

static TecCell text(const char *value) {
  return (TecCell){value ? TEC_CELL_TEXT : TEC_CELL_NULL, .text = value};
}

static TecCell integer(size_t value) {
  return (TecCell){TEC_CELL_INTEGER, .integer = (int64_t)value};
}

static double rounded(double value, int digits) {
  char format[8];
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_snprintf(format, sizeof format, "%%.%dg", digits);
  return g_ascii_strtod(g_ascii_formatd(number, sizeof number, format, value), NULL);
}

static TecCell real(const Row *row, double value, int digits) {
  if (isnan(value)) return (TecCell){0};
  return (TecCell){TEC_CELL_REAL, .real = row->is_for_people ? rounded(value, digits) : value};
}

// Enough to tell the ends of the interval apart.
static int digits_for(TecEstimate estimate) {
  double needed = 2 + log10(fabs(estimate.value) / (estimate.high - estimate.low));
  return isfinite(needed) ? (int)CLAMP(needed, 4, 6) : 4;
}

static void put_interval(Row *row, const char *low, const char *high, TecEstimate estimate) {
  put(row, low, NULL, real(row, estimate.low, 0));
  put(row, high, NULL, real(row, estimate.high, 0));
  if (!row->is_for_people) return;
  int digits = digits_for(estimate);
  put(row, "", "95% interval",
      text(isnan(estimate.low) ? NULL
                               : tec_format(row->arena, "%.*g to %.*g", digits, estimate.low,
                                            digits, estimate.high)));
}

static void put_summary(Row *row, TecSummary summary, bool shows_missing) {
  int digits = digits_for(summary.mean);
  put(row, "n", "n", integer(summary.count));
  put(row, "failed", "failed", integer(summary.failed));
  put(row, "no_value", shows_missing ? "no value" : NULL, integer(summary.missing));
  put(row, "mean", "mean", real(row, summary.mean.value, digits));
  put_interval(row, "ci_low", "ci_high", summary.mean);
  put(row, "sd", NULL, real(row, summary.deviation, digits));
  put(row, "median", "median", real(row, summary.median, digits));
  put(row, "iqm", "IQM", real(row, summary.interquartile_mean, digits));
}

typedef struct {
  const TecStoredVariant *baseline;  // NULL if the variant is compared with none
  TecContrast contrast;
} Test;

static const Test NO_TEST = {.contrast = {{NAN, NAN, NAN, NAN}, 0, NAN}};

static void put_test(Row *row, const TecComparison *comparison, Test test, double corrected) {
  TecContrast contrast = test.contrast;
  bool higher = comparison->higher_is_better;
  put(row, "baseline", NULL, text(test.baseline ? test.baseline->label : NULL));
  put(row, "difference", "difference",
      real(row, contrast.difference.value, digits_for(contrast.difference)));
  put_interval(row, "difference_low", "difference_high", contrast.difference);
  put(row, "pairs", "pairs", test.baseline ? integer(contrast.pairs) : text(NULL));
  put(row, "better", NULL, text(higher ? "higher" : "lower"));
  put(row, "prob_improvement", higher ? "P(higher)" : "P(lower)",
      real(row, higher ? 1 - contrast.probability_lower : contrast.probability_lower, 3));
  put(row, "p", NULL, real(row, contrast.difference.p, 2));
  put(row, "p_holm", "p (Holm)", real(row, corrected, 2));
}

// A metric that a revision lacks has no value in any run.
static size_t position_of(const TecResults *results, const char *metric) {
  int position = tec_names_find(results->metrics, metric);
  return position < 0 ? SIZE_MAX : (size_t)position;
}

static bool lacks_values(const TecResults *results, TecNames metrics) {
  TEC_EACH(name, metrics) {
    size_t metric = position_of(results, *name);
    TEC_EACH(variant, results->variants) {
      TEC_EACH(run, variant->runs) {
        if (!run->error && isnan(tec_stored_value(run, metric))) return true;
      }
    }
  }
  return false;
}

typedef struct {
  const TecComparison *comparison;
  TecRows rows;
  GHashTable *earlier, *later;  // the variants of two revisions, by label
  bool shows_missing, has_header;
  double low, high;  // of the present metric's means and intervals
} Table;

static void emit(Table *table, const char *metric, const TecResults *results,
                 const TecStoredVariant *variant, Test test, double corrected) {
  const TecComparison *comparison = table->comparison;
  g_autoptr(TecArena) arena = tec_arena_new();
  Row row = {.arena = arena, .is_for_people = comparison->is_for_people};
  put(&row, "metric", "metric", text(metric));
  put(&row, "variant", "variant", text(variant->label));
  if (comparison->before) put(&row, "revision", "revision", integer((size_t)results->revision));
  TecSummary summary = tec_summarise(variant, position_of(results, metric));
  put_summary(&row, summary, table->shows_missing);
  if (comparison->draw)
    put(&row, "", "", text(comparison->draw(arena, summary.mean, table->low, table->high)));
  if (comparison->baseline || comparison->before) put_test(&row, comparison, test, corrected);
  if (!table->has_header) table->rows.header(table->rows.context, row.names, row.count);
  table->has_header = true;
  table->rows.row(table->rows.context, row.cells, row.count);
}

static void widen_axis(Table *table, const TecResults *results, const char *metric) {
  TEC_EACH(variant, results->variants) {
    TecEstimate mean = tec_summarise(variant, position_of(results, metric)).mean;
    if (!isfinite(mean.value)) continue;
    table->low = fmin(table->low, fmin(mean.low, mean.value));
    table->high = fmax(table->high, fmax(mean.high, mean.value));
  }
}

static void emit_metric(Table *table, const char *metric) {
  const TecComparison *comparison = table->comparison;
  const TecResults *results = comparison->results;
  const TecResults *before = comparison->before;
  size_t count = results->variants.count;
  g_autofree Test *tests = g_new(Test, count);
  g_autofree double *corrected = g_new(double, count);
  for (size_t i = 0; i < count; i++) {
    const TecStoredVariant *variant = &results->variants.items[i];
    const TecStoredVariant *baseline =
        before ? g_hash_table_lookup(table->earlier, variant->label) : comparison->baseline;
    tests[i] = !baseline || baseline == variant
                   ? NO_TEST
                   : (Test){baseline, tec_contrast(variant, position_of(results, metric), baseline,
                                                   position_of(before ? before : results, metric))};
    corrected[i] = tests[i].contrast.difference.p;
  }
  tec_holm(corrected, count);
  table->low = table->high = NAN;
  if (comparison->draw) widen_axis(table, results, metric);
  if (comparison->draw && before) widen_axis(table, before, metric);
  for (size_t i = 0; i < count; i++) {
    if (before && tests[i].baseline) emit(table, metric, before, tests[i].baseline, NO_TEST, NAN);
    emit(table, metric, results, &results->variants.items[i], tests[i], corrected[i]);
  }
  for (size_t i = 0; before && i < before->variants.count; i++) {
    if (!g_hash_table_contains(table->later, before->variants.items[i].label))
      emit(table, metric, before, &before->variants.items[i], NO_TEST, NAN);
  }
}

static GHashTable *by_label(TecArena *arena, const TecResults *results) {
  GHashTable *table = tec_table_new(arena);
  TEC_EACH(variant, results->variants) g_hash_table_insert(table, (void *)variant->label, variant);
  return table;
}

void tec_comparison_rows(const TecComparison *comparison, TecRows rows) {
  g_autoptr(TecArena) arena = tec_arena_new();
  Table table = {comparison, rows,
                 .shows_missing = lacks_values(comparison->results, comparison->metrics)};
  if (comparison->before) {
    table.earlier = by_label(arena, comparison->before);
    table.later = by_label(arena, comparison->results);
    table.shows_missing |= lacks_values(comparison->before, comparison->metrics);
  }
  TEC_EACH(metric, comparison->metrics) emit_metric(&table, *metric);
}
