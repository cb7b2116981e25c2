#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli.h"
#include "numeric/statistics.h"
#include "printer.h"

enum { MOST_FAILURES_SHOWN = 10, MOST_VARIANTS_SHOWN = 200 };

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
  double deviation = tec_deviation(present, count);
  if (count > 1 && isfinite(deviation)) text = tec_format(arena, "%s ± %.2g", text, deviation);
  return count < outcome->done ? tec_format(arena, "%s (%zu of %zu)", text, count, outcome->done)
                               : text;
}

void print_outcomes(const TecStudy *study, const TecOutcome *outcomes, const char *prefix) {
  g_autoptr(TecArena) arena = tec_arena_new();
  size_t shown = MIN(study->variants.count, MOST_VARIANTS_SHOWN);
  TecNames columns = {0};
  static const char *const FIXED[] = {"variant", "runs", "failed"};
  TecNames metrics = {0};
  for (size_t i = 0; i < shown; i++) {
    TEC_EACH(metric, outcomes[i].metrics) {
      if (!strchr(*metric, '.') && tec_names_find(metrics, *metric) < 0)
        TEC_APPEND(arena, metrics, *metric);
    }
  }
  for (size_t i = 0; i < TEC_COUNT(FIXED); i++) TEC_APPEND(arena, columns, FIXED[i]);
  TEC_EACH(metric, metrics) TEC_APPEND(arena, columns, *metric);
  g_autofree char *name = printable(study->spec->name);
  printf("%s%s (mean ± standard deviation over seeds)\n", prefix, name);
  Printer *printer = printer_new(FORMAT_TABLE, prefix);
  TecRows rows = printer_rows(printer);
  rows.header(rows.context, columns.items, columns.count);
  TecCell *cells = TEC_NEW_ARRAY(arena, TecCell, columns.count);
  for (size_t i = 0; i < shown; i++) {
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
  printer_close(printer);
  if (shown < study->variants.count)
    printf("%sand %zu more variants, which `tectum compare` shows\n", prefix,
           study->variants.count - shown);
}

void print_findings(const TecStudy *study, const TecFindings *findings, const char *prefix) {
  g_autofree char *name = printable(study->spec->name);
  printf(
      "%s%s: %zu trials on %zu seeds, of which %zu failed; the winner is confirmed on %zu fresh "
      "seeds\n",
      prefix, name, findings->trials, study->seeds.count, findings->failed_trials,
      findings->confirmation.seeds.count);
  if (!findings->first_failure) return;
  g_autofree char *failure = printable(findings->first_failure);
  printf("%sThe first that failed was %s\n", prefix, failure);
}

size_t print_failures(const TecStudy *study, const TecOutcome *outcomes) {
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
