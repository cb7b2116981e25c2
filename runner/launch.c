#include "launch.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

#include "numeric/statistics.h"
#include "printer.h"

enum { BAR_WIDTH = 30, MOST_FAILURES_SHOWN = 10, MOST_JOBS = 1024 };

static void show_progress(void *context, size_t finished, size_t total) {
  static const char FULL[] = "##############################";
  int filled = (int)(BAR_WIDTH * finished / total);
  fputs("\r\033[K", stderr);
  if (finished < total)
    fprintf(stderr, "%.30s [%-*.*s] %zu/%zu", (const char *)context, BAR_WIDTH, filled, FULL,
            finished, total);
}

// Mean and standard deviation over the finished runs that have a value.
static const char *summarise(TecArena *arena, const TecOutcome *outcome, const char *metric) {
  int column = tec_names_find(outcome->metrics, metric);
  double *present = TEC_NEW_ARRAY(arena, double, outcome->done);
  size_t count = 0;
  for (size_t i = 0; column >= 0 && i < outcome->done; i++) {
    if (!isnan(outcome->values[column][i])) present[count++] = outcome->values[column][i];
  }
  if (count == 0) return "no value";
  const char *text = tec_format(arena, "%.4g", tec_mean(present, count));
  if (count > 1) text = tec_format(arena, "%s ± %.2g", text, tec_deviation(present, count));
  return count < outcome->done ? tec_format(arena, "%s (%zu of %zu)", text, count, outcome->done)
                               : text;
}

static void print_table(const TecStudy *study, const TecOutcome *outcomes, const char *prefix) {
  TecArena *arena = study->arena;
  TecNames columns = {0};
  static const char *const FIXED[] = {"variant", "runs", "failed"};
  TecNames metrics = {0};
  for (size_t i = 0; i < study->variants.count; i++) {
    TEC_EACH(name, outcomes[i].metrics) {
      if (!strchr(*name, '.') && tec_names_find(metrics, *name) < 0)
        TEC_APPEND(arena, metrics, *name);
    }
  }
  for (size_t i = 0; i < TEC_COUNT(FIXED); i++) TEC_APPEND(arena, columns, FIXED[i]);
  TEC_EACH(name, metrics) TEC_APPEND(arena, columns, *name);
  g_autoptr(Printer) printer = printer_new(FORMAT_TABLE, prefix);
  TecRows rows = printer_rows(printer);
  rows.header(rows.context, columns.items, columns.count);
  TecCell *cells = TEC_NEW_ARRAY(arena, TecCell, columns.count);
  for (size_t i = 0; i < study->variants.count; i++) {
    const TecOutcome *outcome = &outcomes[i];
    cells[0] = (TecCell){TEC_CELL_TEXT, .text = study->variants.items[i].label};
    cells[1] =
        (TecCell){TEC_CELL_INTEGER, .integer = (int64_t)(outcome->done + outcome->failures.count)};
    cells[2] = (TecCell){TEC_CELL_INTEGER, .integer = (int64_t)outcome->failures.count};
    for (size_t k = 0; k < metrics.count; k++) {
      cells[TEC_COUNT(FIXED) + k] =
          (TecCell){TEC_CELL_TEXT, .text = summarise(arena, outcome, metrics.items[k])};
    }
    rows.row(rows.context, cells, columns.count);
  }
}

static size_t print_failures(const TecStudy *study, const TecOutcome *outcomes) {
  size_t failed = 0;
  for (size_t i = 0; i < study->variants.count; i++) {
    TEC_EACH(failure, outcomes[i].failures) {
      if (failed++ >= MOST_FAILURES_SHOWN) continue;
      complain(STATUS_FAILED, "run %" PRId64 " (%s, seed %" PRId64 ") failed: %s", failure->run_id,
               study->variants.items[i].label, failure->seed, failure->reason);
    }
  }
  if (failed > MOST_FAILURES_SHOWN)
    complain(STATUS_FAILED, "%zu runs failed in all; `tectum list %s` shows each", failed,
             study->spec->name);
  return failed;
}

static bool launch_study(TecStudy *study, TecStore *store, size_t jobs, LaunchHooks hooks,
                         GError **error) {
  g_autofree char *name = printable(study->spec->name);
  TecExecution execution = {jobs, isatty(STDERR_FILENO) ? show_progress : NULL, name};
  TecLaunch launched;
  gint64 start = g_get_monotonic_time();
  if (!tec_study_execute(study, store, &execution, &launched, error)) return false;
  TecOutcome *outcomes = TEC_NEW_ARRAY(study->arena, TecOutcome, study->variants.count);
  for (size_t i = 0; i < study->variants.count; i++) {
    if (!tec_read_outcome(study, &launched, i, store, study->arena, &outcomes[i], error))
      return false;
  }
  fprintf(stderr, "%s: %zu runs computed in %.2f s, %zu already stored\n", name,
          study->variants.count * study->seeds.count - launched.reused,
          (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, launched.reused);
  bool ok = print_failures(study, outcomes) == 0;
  printf("%s%s (mean ± standard deviation over seeds)\n", hooks.prefix, name);
  print_table(study, outcomes, hooks.prefix);
  if (hooks.judge) ok &= hooks.judge(hooks.context, study, outcomes);
  fflush(stdout);
  return ok;
}

int launch(const Command *command, char ***words, LaunchHooks hooks) {
  g_autofree char *db = NULL;
  g_autofree char *seeds = NULL;
  g_autofree char *jobs_text = NULL;
  g_auto(GStrv) settings = NULL;
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      SET_OPTION(&settings),
      SEEDS_OPTION(&seeds),
      TEXT_OPTION("jobs", &jobs_text, "How many threads to use (one per core)", "N"),
      {0}};
  int64_t jobs = omp_get_max_threads();
  g_auto(Studies) loaded = {0};
  if (!parse_options(command, words, options, 1, SIZE_MAX) ||
      (jobs_text && !parse_count("--jobs", jobs_text, &jobs)) ||
      !load_studies(&loaded, *words + 1,
                    &(TecStudyOptions){(const char *const *)settings, seeds})) {
    return STATUS_USAGE;
  }
  g_autoptr(TecStore) store = open_store(db, true);
  if (!store) return STATUS_USAGE;
  int status = STATUS_OK;
  for (guint i = 0; i < loaded.studies->len; i++) {
    g_autoptr(GError) error = NULL;
    if (!launch_study(loaded.studies->pdata[i], store, (size_t)MIN(jobs, MOST_JOBS), hooks, &error))
      status = STATUS_FAILED;
    if (error) return complain(STATUS_FAILED, "%s", error->message);
  }
  return status;
}
