#include "study/replay.h"

#include <inttypes.h>
#include <string.h>

#include "cli.h"
#include "plugins.h"
#include "printer.h"
#include "study/platform.h"

typedef struct {
  TecPlatform here;
  GHashTable *notes;  // those printed
  size_t identical, different, impossible, skipped;
} Tally;

static void note_once(Tally *tally, const char *note) {
  char *line = printable(note);
  if (g_hash_table_add(tally->notes, line)) printf("note: %s\n", line);
}

static void note_change(Tally *tally, const char *what, const char *then, const char *now) {
  if (strcmp(then, now) == 0) return;
  g_autofree char *note = g_strdup_printf("%s: `%s` then, `%s` now", what, then, now);
  note_once(tally, note);
}

static void describe(GString *line, const TecDifference *difference) {
  g_string_append(line, "differs");
  if (difference->different > 0) {
    g_string_append_printf(
        line, " in %" PRId64 " of %" PRId64 " numbers, by at most %.3g (in %s), or %.3g relatively",
        difference->different, difference->compared, difference->largest, difference->where,
        difference->relative);
  }
  if (*difference->mismatch) g_string_append_printf(line, "; %s", difference->mismatch);
}

static void report(void *context, const TecReplayed *replayed) {
  Tally *tally = context;
  const TecPlatform *then = &replayed->stored->platform;
  note_change(tally, "another build, from other sources", then->sources, tally->here.sources);
  note_change(tally, "another build, by another compiler", then->compiler, tally->here.compiler);
  note_change(tally, "another build, with other libraries", then->libraries, tally->here.libraries);
  note_change(tally, "another CPU", then->cpu, tally->here.cpu);
  if (replayed->other_program) {
    g_autofree char *note = g_strdup_printf(
        "another program `%s`: its command or a file that it names has changed; then it was %s",
        replayed->other_program, replayed->stored->programs);
    note_once(tally, note);
  }
  const TecDifference *difference = &replayed->difference;
  g_autoptr(GString) line = g_string_new("");
  if (replayed->is_skipped) {
    tally->skipped++;
    g_string_append(line, "skipped, because it was stopped by its time limit");
  } else if (replayed->obstacle) {
    tally->impossible++;
    g_string_append_printf(line, "cannot be replayed: %s", replayed->obstacle);
  } else if (*difference->mismatch || difference->different > 0) {
    tally->different++;
    describe(line, difference);
  } else {
    tally->identical++;
    g_string_append_printf(line, "bit-identical (%" PRId64 " numbers%s)", difference->compared,
                           replayed->stored->error ? ", and the same failure" : "");
  }
  g_autofree char *text = printable(line->str);
  printf("run %" PRId64 ": %s\n", replayed->run_id, text);
}

static int conclude(const Tally *tally, size_t runs) {
  printf("%zu of %s %s bit-identical", tally->identical, counted(runs, "run").text,
         runs == 1 ? "is" : "are");
  if (tally->different) printf(", %zu differ", tally->different);
  if (tally->impossible) printf(", %zu cannot be replayed", tally->impossible);
  if (tally->skipped) printf(", %zu were skipped", tally->skipped);
  putchar('\n');
  return tally->different || tally->impossible ? STATUS_FAILED : STATUS_OK;
}

static int replay(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *jobs = NULL;
  g_auto(GStrv) programs = NULL;
  g_auto(GStrv) plugins = NULL;
  const GOptionEntry options[] = {DB_OPTION(&db),
                                  JOBS_OPTION(&jobs),
                                  OBJECTIVE_OPTION(&programs),
                                  PLUGIN_OPTION(&plugins),
                                  {0}};
  g_autoptr(TecArena) arena = tec_arena_new();
  g_autoptr(GHashTable) notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Tally tally = {tec_this_platform(arena), .notes = notes};
  TecReplay how = {.report = report, .context = &tally};
  if (!parse_options(command, words, options, 0, SIZE_MAX) || !parse_jobs(jobs, &how.jobs))
    return STATUS_USAGE;
  TecRunIds ids = {0};
  for (char **word = *words + 1; *word; word++) {
    TEC_APPEND(arena, ids, 0);
    if (!parse_count("RUN", *word, &ids.items[ids.count - 1])) return STATUS_USAGE;
  }
  how.programs = (const char *const *)programs;
  how.registry = load_registry(arena, plugins);
  g_autoptr(TecStore) store = how.registry ? open_store(db, false) : NULL;
  if (!store) return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  if ((ids.count == 0 && !tec_store_all_runs(store, arena, &ids, &error)) ||
      !tec_replay(store, ids, &how, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  return conclude(&tally, ids.count);
}

const Command replay_command = {
    "replay", "[RUN...]", "Recompute runs from the database alone, and compare the bits", replay};
