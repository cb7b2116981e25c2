#include "study/compare.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

static double value_of(const TecStoredRun *run, size_t metric) {
  return run->error ? (double)NAN : tec_stored_value(run, metric);
}

// In order of seed, so that sums do not depend on the order in which runs finished.
static double *gather(const TecStoredVariant *variant, size_t metric, size_t *count) {
  double *values = g_new(double, variant->runs.count + 1);
  *count = 0;
  TEC_EACH(run, variant->runs) {
    if (!isnan(value_of(run, metric))) values[(*count)++] = value_of(run, metric);
  }
  return values;
}

TecSummary tec_summarise(const TecStoredVariant *variant, size_t metric) {
  TecSummary summary = {0};
  g_autofree double *values = gather(variant, metric, &summary.count);
  TEC_EACH(run, variant->runs) summary.failed += run->error != NULL;
  summary.missing = variant->runs.count - summary.count - summary.failed;
  summary.mean = tec_estimate_mean(values, summary.count);
  summary.deviation = tec_deviation(values, summary.count);
  summary.median = tec_median(values, summary.count);
  summary.interquartile_mean = tec_interquartile_mean(values, summary.count);
  return summary;
}

TecContrast tec_contrast(const TecStoredVariant *variant, size_t metric,
                         const TecStoredVariant *baseline, size_t baseline_metric) {
  TecContrast contrast = {0};
  g_autofree double *differences = g_new(double, variant->runs.count + 1);
  size_t next = 0;
  TEC_EACH(run, variant->runs) {
    while (next < baseline->runs.count && baseline->runs.items[next].seed < run->seed) next++;
    if (next == baseline->runs.count || baseline->runs.items[next].seed != run->seed) continue;
    double own = value_of(run, metric);
    double other = value_of(&baseline->runs.items[next], baseline_metric);
    if (!isnan(own) && !isnan(other)) differences[contrast.pairs++] = own - other;
  }
  size_t count = 0;
  size_t baseline_count = 0;
  g_autofree double *values = gather(variant, metric, &count);
  g_autofree double *others = gather(baseline, baseline_metric, &baseline_count);
  if (contrast.pairs < 2 || 2 * contrast.pairs < MIN(count, baseline_count)) contrast.pairs = 0;
  contrast.difference = contrast.pairs
                            ? tec_estimate_mean(differences, contrast.pairs)
                            : tec_estimate_difference(values, count, others, baseline_count);
  tec_sort(values, count);
  tec_sort(others, baseline_count);
  contrast.probability_lower = tec_probability_lower(values, count, others, baseline_count);
  return contrast;
}

// Spaces do not count, so that `tau=5ms` finds `tau=5 ms`.
static char **split_label(const char *label) {
  g_autoptr(GString) text = g_string_new(label);
  g_string_replace(text, " ", "", 0);
  return g_strsplit(text->str, ",", -1);
}

static bool has_param(const TecStoredVariant *variant, const char *part) {
  g_auto(GStrv) sides = g_strsplit(part, "=", 2);
  if (g_strv_length(sides) != 2) return false;
  json_t *params = json_loads(variant->params, JSON_DECODE_INT_AS_REAL, NULL);
  json_t *wanted = json_loads(sides[1], JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
  if (!wanted) wanted = json_string(sides[1]);
  bool has = json_equal(json_object_get(params, sides[0]), wanted);
  json_decref(params);
  json_decref(wanted);
  return has;
}

const TecStoredVariant *tec_find_variant(const TecResults *results, const char *text,
                                         GError **error) {
  TEC_EACH(variant, results->variants) {
    if (strcmp(variant->label, text) == 0) return variant;
  }
  g_autoptr(TecArena) arena = tec_arena_new();
  g_auto(GStrv) wanted = split_label(text);
  const TecStoredVariant *found = NULL;
  TecNames labels = {0};
  TEC_EACH(variant, results->variants) {
    TEC_APPEND(arena, labels, variant->label);
    g_auto(GStrv) parts = split_label(variant->label);
    char **part = wanted;
    while (*part &&
           (g_strv_contains((const char *const *)parts, *part) || has_param(variant, *part)))
      part++;
    if (*part) continue;
    if (found) {
      tec_set_error(error, "`%s` fits more than one variant: `%s` and `%s`", text, found->label,
                    variant->label);
      return NULL;
    }
    found = variant;
  }
  if (!found)
    tec_set_error(error, "there is no variant `%s`%s", text, tec_suggest(arena, text, labels));
  return found;
}
