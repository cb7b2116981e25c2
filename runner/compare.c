#include "study/compare.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "printer.h"
#include "report/terminal.h"
#include "study/revision.h"

typedef struct {
  const char *experiment, *baseline;
  char **metrics;
  int64_t revision, against;  // 0 for the present one, and for none
  Format format;
  bool higher_is_better;
} Request;

static void print_changes(FILE *out, TecArena *arena, const TecStoredRevision *before,
                          const TecStoredRevision *after) {
  fprintf(out, "From revision %" PRId64 " to %" PRId64 ":\n", before->number, after->number);
  TEC_EACH(change, tec_revision_changes(arena, before, after)) {
    g_autofree char *line = printable(tec_format(arena, "%s: %s -> %s", change->what,
                                                 change->before ? change->before : "(none)",
                                                 change->after ? change->after : "(none)"));
    fprintf(out, "  %s\n", line);
  }
}

// By default, all but the further values that a metric reports as `name.suffix`.
static bool choose_metrics(TecArena *arena, TecComparison *comparison, char **asked,
                           GError **error) {
  TecNames known = comparison->results->metrics;
  for (char **name = asked; name && *name; name++) {
    if (tec_names_find(known, *name) < 0)
      return tec_set_error(error, "there is no metric `%s`%s", *name,
                           tec_suggest(arena, *name, known));
    TEC_APPEND(arena, comparison->metrics, *name);
  }
  TEC_EACH(name, known) {
    if (!asked && !strchr(*name, '.')) TEC_APPEND(arena, comparison->metrics, *name);
  }
  return comparison->metrics.count > 0 ||
         tec_set_error(error, "there is nothing to compare: %s",
                       comparison->results->variants.count ? "the spec has no `metrics`"
                                                           : "no run is stored yet");
}

static void warn_of_failures(const TecResults *results, const char *experiment) {
  size_t failed = 0;
  TEC_EACH(variant, results->variants) {
    TEC_EACH(run, variant->runs) failed += run->error != NULL;
  }
  g_autofree char *name = printable(experiment);
  if (failed) {
    fprintf(stderr,
            "tectum: warning: %s of %s (revision %" PRId64
            ") failed, and the statistics describe only the others\n",
            counted(failed, "run").text, name, results->revision);
  }
}

static bool print_comparison(TecStore *store, const Request *request, GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecStoredRevision revision;
  TecStoredRevision earlier;
  TecResults results;
  TecResults before;
  TecComparison comparison = {&results, .before = request->against ? &before : NULL,
                              .higher_is_better = request->higher_is_better,
                              .is_for_people = is_for_people(request->format)};
  if (request->format == FORMAT_TABLE && isatty(STDOUT_FILENO)) comparison.draw = tec_interval_bar;
  if (!tec_store_revision(store, arena, request->experiment, request->revision, &revision, error) ||
      !tec_store_results(store, arena, revision.id, NULL, &results, error) ||
      !choose_metrics(arena, &comparison, request->metrics, error)) {
    return false;
  }
  if (request->baseline) comparison.baseline = tec_find_variant(&results, request->baseline, error);
  if (request->baseline && !comparison.baseline) return false;
  if (request->against) {
    if (!tec_store_revision(store, arena, revision.experiment, request->against, &earlier, error) ||
        !tec_store_results(store, arena, earlier.id, NULL, &before, error)) {
      return false;
    }
    print_changes(request->format == FORMAT_TABLE ? stdout : stderr, arena, &earlier, &revision);
    warn_of_failures(&before, revision.experiment);
  }
  warn_of_failures(&results, revision.experiment);
  g_autoptr(Printer) printer = printer_new(request->format, "");
  tec_comparison_rows(&comparison, printer_rows(printer));
  return true;
}

static int compare(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *format = NULL;
  g_autofree char *baseline = NULL;
  g_autofree char *revision = NULL;
  g_autofree char *against = NULL;
  g_auto(GStrv) metrics = NULL;
  gboolean higher = FALSE;
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      LIST_OPTION("metric", &metrics, "A metric to show (all)", "NAME"),
      TEXT_OPTION("baseline", &baseline, "Test each variant against this one", "VARIANT"),
      FLAG_OPTION("higher", &higher, "Count a higher value as an improvement, not a lower one"),
      REVISION_OPTION(&revision),
      TEXT_OPTION("against", &against, "Test each variant against itself in this revision", "N"),
      FORMAT_OPTION(&format),
      {0}};
  Request request = {0};
  if (!parse_options(command, words, options, 0, 1) || !parse_format(format, &request.format) ||
      (revision && !parse_count("--revision", revision, &request.revision)) ||
      (against && !parse_count("--against", against, &request.against))) {
    return STATUS_USAGE;
  }
  if (baseline && against) return complain(STATUS_USAGE, "give --baseline or --against, not both");
  request.experiment = (*words)[1];
  request.baseline = baseline;
  request.metrics = metrics;
  request.higher_is_better = higher;
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  return print_comparison(store, &request, &error) ? STATUS_OK
                                                   : complain(STATUS_USAGE, "%s", error->message);
}

const Command compare_command = {
    "compare", "[EXPERIMENT]",
    "Summarise each variant over its seeds, and test it against a baseline", compare};
