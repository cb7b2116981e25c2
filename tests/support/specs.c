// Running specs inside the test's process.
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "numeric/linalg.h"
#include "study/study.h"
#include "support/harness.h"

typedef struct {
  Result *result;
  const TecPlan *plan;
} Collector;

typedef struct {
  GArray *values;
  size_t width;
} Series;

void start_tests(int *argc, char ***argv) {
  g_test_init(argc, argv, NULL);
  tec_numeric_init();
}

static void free_array(void *array) {
  g_array_free(array, TRUE);
}

static Series *series(Result *result, GHashTable *table, const char *name) {
  Series *found = g_hash_table_lookup(table, name);
  if (found) return found;
  found = TEC_NEW(result->arena, Series);
  found->values = g_array_new(FALSE, FALSE, sizeof(double));
  tec_arena_defer(result->arena, free_array, found->values);
  g_hash_table_insert(table, tec_format(result->arena, "%s", name), found);
  return found;
}

static void take_trace(void *context, size_t probe, const double *rows, size_t count) {
  const Collector *collector = context;
  Series *kept = series(collector->result, collector->result->traces,
                        collector->plan->probes.items[probe].name);
  g_array_append_vals(kept->values, rows, (guint)(count * (1 + kept->width)));
}

static void take_metric(void *context, const char *name, double value) {
  Result *result = ((Collector *)context)->result;
  g_array_append_val(series(result, result->metrics, name)->values, value);
}

static void take_curve(void *context, const char *name, G_GNUC_UNUSED const char *phase,
                       G_GNUC_UNUSED uint64_t trial, double value) {
  Result *result = ((Collector *)context)->result;
  g_array_append_val(series(result, result->curves, name)->values, value);
}

TecRun *resume_run(TecRun *run, const TecPlan *plan, const TecRunOptions *options) {
  FILE *file = tmpfile();
  g_assert_true(tec_run_save(run, file));
  tec_run_free(run);
  rewind(file);
  run = tec_run_new(plan, options);
  g_assert_true(tec_run_restore(run, file, NULL));
  g_assert_cmpint(fclose(file), ==, 0);
  return run;
}

static void run_first_variant(Result *result, const TecStudy *study, Trial trial) {
  TecPlan *plan = tec_study_plan(study, 0);
  TEC_EACH(probe, plan->probes)
    series(result, result->traces, probe->name)->width = tec_probe_width(probe);
  Collector collector = {result, plan};
  TecRunOptions options = {trial.seed,
                           trial.threads,
                           (size_t)4 << 30,
                           {&collector, take_trace, take_metric, take_curve}};
  TecRun *run = tec_run_new(plan, &options);
  while (tec_run_advance(run, trial.resume_every ? trial.resume_every : 1000)) {
    if (trial.resume_every) run = resume_run(run, plan, &options);
  }
  if (tec_run_error(run)) result->failure = tec_format(result->arena, "%s", tec_run_error(run));
  tec_run_free(run);
  tec_plan_free(plan);
}

static Result *try_source(const char *path, const char *yaml, Trial trial) {
  TecArena *arena = tec_arena_new();
  Result *result = TEC_NEW(arena, Result);
  *result = (Result){arena, .metrics = tec_table_new(arena), .traces = tec_table_new(arena),
                     .curves = tec_table_new(arena)};
  TecFiles *files = tec_files_new();
  if (yaml) tec_files_add(files, path, yaml, strlen(yaml));
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  TecStudy *study = tec_study_load(path, &(TecStudyOptions){.settings = trial.settings},
                                   tec_builtin_registry(), files, diagnostics);
  g_autofree char *errors = tec_diagnostics_render(diagnostics);
  g_assert_true((study != NULL) == (*errors == '\0'));
  result->errors = tec_format(arena, "%s", errors);
  if (study) run_first_variant(result, study, trial);
  tec_study_free(study);
  tec_diagnostics_free(diagnostics);
  tec_files_free(files);
  return result;
}

Result *try_spec(const char *yaml, Trial trial) {
  return try_source("spec.yaml", yaml, trial);
}

Result *try_file(const char *path, Trial trial) {
  return try_source(path, NULL, trial);
}

void assert_finished(const Result *result) {
  if (*result->errors || result->failure)
    g_error("%s", *result->errors ? result->errors : result->failure);
}

Result *run_spec(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *yaml = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Result *result = try_spec(yaml, (Trial){0});
  assert_finished(result);
  return result;
}

void result_free(Result *result) {
  if (result) tec_arena_free(result->arena);
}

static const Series *required(GHashTable *table, const char *name) {
  const Series *found = g_hash_table_lookup(table, name);
  if (!found) g_error("the run gave no `%s`", name);
  return found;
}

double metric(const Result *result, const char *name) {
  return g_array_index(required(result->metrics, name)->values, double, 0);
}

GArray *curve(const Result *result, const char *name) {
  return required(result->curves, name)->values;
}

Trace trace(const Result *result, const char *probe) {
  const Series *found = required(result->traces, probe);
  return (Trace){found->values->len / (1 + found->width), found->width,
                 (const double *)(void *)found->values->data};
}

double time_at(Trace trace, size_t row) {
  g_assert_cmpuint(row, <, trace.rows);
  return trace.data[row * (1 + trace.width)];
}

double value_at(Trace trace, size_t row, size_t column) {
  g_assert_cmpuint(row, <, trace.rows);
  g_assert_cmpuint(column, <, trace.width);
  return trace.data[row * (1 + trace.width) + 1 + column];
}

void assert_same_trace(Trace a, Trace b) {
  g_assert_cmpuint(a.rows, >, 0);
  g_assert_cmpuint(a.rows * (1 + a.width), ==, b.rows * (1 + b.width));
  g_assert_cmpint(memcmp(a.data, b.data, a.rows * (1 + a.width) * sizeof(double)), ==, 0);
}

void assert_contains(const char *text, const char *part) {
  if (!text || !strstr(text, part))
    g_error("expected \"%s\" in:\n%s", part, text ? text : "(nothing)");
}

void assert_refused(const char *yaml, const char *place, const char *message) {
  g_autoptr(Result) result = try_spec(yaml, (Trial){0});
  assert_contains(result->errors, message);
  if (place)
    assert_contains(result->errors, tec_format(result->arena, "spec.yaml:%s: error: ", place));
}

void check_close(double actual, double expected, double tolerance, const char *where) {
  if (actual != expected && !(fabs(actual - expected) <= tolerance)) {
    g_error("%s: %.17g is not within %g of %.17g", where, actual, tolerance, expected);
  }
}

void check_values(Trace actual, const double *expected, size_t count, const char *where) {
  g_autoptr(GString) text = g_string_new("");
  bool same = actual.rows * actual.width == count;
  for (size_t i = 0; i < actual.rows * actual.width; i++) {
    double value = value_at(actual, i / actual.width, i % actual.width);
    g_string_append_printf(text, " %.17g", value);
    same = same && value == expected[i];
  }
  if (!same) g_error("%s: the values are%s", where, text->str);
}
