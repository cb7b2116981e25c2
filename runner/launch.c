#include "launch.h"

#include <unistd.h>

#include "execution.h"
#include "interrupt.h"
#include "printer.h"
#include "studies.h"
#include "study/search.h"
#include "study/snapshot.h"
#include "summary.h"

enum { BAR_WIDTH = 30 };

typedef struct {
  TecStore *store;
  char *name;
  gint64 start;
  size_t finished, total;
  bool has_terminal;
} Progress;

static double elapsed(const Progress *progress) {
  return (double)(g_get_monotonic_time() - progress->start) / G_USEC_PER_SEC;
}

static void show_progress(void *context, size_t finished, size_t total) {
  static const char FULL[] = "##############################";
  Progress *progress = context;
  progress->finished = finished;
  progress->total = total;
  if (!progress->has_terminal) return;
  fputs("\r\033[K", stderr);
  if (finished == total) return;
  fprintf(stderr, "%.20s [%-*.*s] %zu/%zu, %.0f s", progress->name, BAR_WIDTH,
          (int)(BAR_WIDTH * finished / total), FULL, finished, total, elapsed(progress));
}

static void stop(void *context) {
  Progress *progress = context;
  fprintf(stderr, "%s%s: stopped with %zu of %s stored; the same command goes on from here\n",
          progress->has_terminal ? "\r\033[K" : "", progress->name, progress->finished,
          counted(progress->total, "run").text);
  tec_store_close(progress->store);
  exit_if_interrupted();
}

static bool launch_study(TecStudy *study, TecStore *store, TecExecution execution,
                         LaunchHooks hooks, GError **error) {
  g_autofree char *name = printable(study->spec->name);
  Progress progress = {store, name, g_get_monotonic_time(), .has_terminal = isatty(STDERR_FILENO)};
  execution.progress = show_progress;
  execution.abandon = stop;
  execution.context = &progress;
  TecLaunch launched;
  TecFindings findings = {0};
  if (!(study->search ? tec_study_search(study, store, &execution, &launched, &findings, error)
                      : tec_study_execute(study, store, &execution, &launched, error))) {
    if (!*error) stop(&progress);
    return false;
  }
  fprintf(stderr, "%s: %s computed in %.2f s, %zu already stored", name,
          counted(launched.computed, "run").text, elapsed(&progress), launched.reused);
  fprintf(stderr, launched.resumed ? "; %zu went on from a checkpoint\n" : "\n", launched.resumed);
  const TecOutcome *outcomes =
      study->search ? findings.outcomes
                    : tec_read_outcomes(study, &launched, store, study->arena, error);
  if (!outcomes) return false;
  if (study->search) {
    print_findings(study, &findings, hooks.prefix);
    study = &findings.confirmation;
  }
  bool ok = print_failures(study, outcomes) == 0;
  print_outcomes(study, outcomes, hooks.prefix);
  if (hooks.judge) ok &= hooks.judge(hooks.context, study, outcomes);
  fflush(stdout);
  return ok;
}

static int launch_all(const Studies *loaded, const char *db, TecExecution execution,
                      const TecSnapshot *snapshot, LaunchHooks hooks) {
  g_autoptr(TecStore) store = open_store(db, true);
  if (!store) return STATUS_USAGE;
  execution.stop = catch_interrupts();
  int status = STATUS_OK;
  for (guint i = 0; i < loaded->studies->len && !*execution.stop; i++) {
    g_autoptr(GError) error = NULL;
    TecStudy *study = loaded->studies->pdata[i];
    if ((snapshot && !tec_snapshot_apply(snapshot, i, study, &execution, &error)) ||
        !launch_study(study, store, execution, hooks, &error)) {
      status = STATUS_FAILED;
    }
    if (error)
      return complain(STATUS_FAILED, "%s; the runs stored before are intact", error->message);
  }
  return status;
}

int launch(const Command *command, char ***words, LaunchHooks hooks) {
  g_auto(Studies) loaded = {0};
  g_auto(ExecutionFlags) flags = {0};
  g_autofree char *snapshot_path = NULL;
  GOptionEntry options[] = {
      STUDY_OPTIONS(&loaded),
      EXECUTION_OPTIONS(&flags),
      TEXT_OPTION("shard", &flags.shard, "Run only the Ith of N equal parts", "I/N"),
      {"snapshot", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &snapshot_path, "", ""},
      {0}};
  // Claims are about a whole study, so the last two options are not for judging.
  if (hooks.judge) options[TEC_COUNT(options) - 3] = (GOptionEntry){0};
  TecExecution execution;
  if (!parse_options(command, words, options, 1, SIZE_MAX) || !parse_execution(&flags, &execution))
    return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  g_autoptr(TecSnapshot) snapshot = snapshot_path ? tec_snapshot_read(snapshot_path, &error) : NULL;
  if (error) return complain(STATUS_USAGE, "%s", error->message);
  if (snapshot) loaded.files = tec_snapshot_files(snapshot);
  if (!load_studies(&loaded, *words + 1)) return STATUS_USAGE;
  int status = launch_all(&loaded, flags.db, execution, snapshot, hooks);
  exit_if_interrupted();
  return status;
}
