// Submits the missing runs to Slurm, as a job array and a merge that waits for it.
#include <string.h>

#include "execution.h"
#include "merging.h"
#include "studies.h"
#include "study/slurm.h"

enum { USUAL_TASKS = 100 };

// A job whose merge never ran has left its runs in its tasks' databases.
static bool merge_leftovers(TecStore *store) {
  g_auto(GStrv) paths = tec_slurm_leftovers(tec_store_path(store));
  bool ok = true;
  for (char **path = paths; *path; path++) ok &= merge_database(store, *path, false);
  return ok;
}

static void pass_on(TecArena *arena, TecNames *words, const char *option, const char *value) {
  if (value) TEC_APPEND(arena, *words, tec_format(arena, "--%s=%s", option, value));
}

static void pass_on_each(TecArena *arena, TecNames *words, const char *option, char **values) {
  for (; values && *values; values++) pass_on(arena, words, option, *values);
}

// What each task gives `tectum run`, besides its own part and database.
static TecNames task_words(const Studies *loaded, const ExecutionFlags *flags, char **specs) {
  TecArena *arena = loaded->arena;
  TecNames words = {0};
  pass_on_each(arena, &words, "set", loaded->settings);
  pass_on_each(arena, &words, "objective", loaded->programs);
  pass_on_each(arena, &words, "plugin", loaded->plugins);
  pass_on(arena, &words, "seeds", loaded->seeds);
  pass_on(arena, &words, "jobs", flags->jobs);
  pass_on(arena, &words, "memory", flags->memory);
  pass_on(arena, &words, "time-limit", flags->time_limit);
  pass_on(arena, &words, "checkpoint", flags->checkpoint);
  for (; *specs; specs++) TEC_APPEND(arena, words, *specs);
  return words;
}

static int submit_missing(const Studies *loaded, TecStore *store, const TecExecution *execution,
                          TecSlurmJob job, bool is_dry) {
  g_autoptr(GError) error = NULL;
  TecStudy *const *studies = (TecStudy *const *)loaded->studies->pdata;
  size_t count = loaded->studies->len;
  TecLaunch *launches = TEC_NEW_ARRAY(loaded->arena, TecLaunch, count);
  size_t missing = 0;
  size_t stored = 0;
  size_t most = 0;
  for (size_t i = 0; i < count; i++) {
    if (!tec_study_launch(studies[i], store, execution, &launches[i], &error))
      return complain(STATUS_FAILED, "%s", error->message);
    missing += launches[i].missing.count;
    stored += launches[i].reused;
    most = MAX(most, launches[i].missing.count);
  }
  if (missing == 0) {
    printf("nothing to submit: %s already stored\n", counted(stored, "run").text);
    return STATUS_OK;
  }
  job.tasks = MIN(job.tasks, most);
  job.name = studies[0]->spec->name;
  job.database = tec_store_path(store);
  TecSubmitted submitted = {0};
  if (!tec_slurm_prepare(loaded->arena, &job, studies, launches, count, &submitted, &error) ||
      (!is_dry && !tec_slurm_submit(loaded->arena, &job, &submitted, &error))) {
    return complain(STATUS_FAILED, "%s", error->message);
  }
  printf("%s in %s, %zu already stored\n", counted(missing, "run").text,
         counted(job.tasks, "task").text, stored);
  if (!is_dry)
    printf("submitted job %s, and its merge %s\n", submitted.array_id, submitted.merge_id);
  printf("scripts and logs are in %s\n", submitted.folder);
  return STATUS_OK;
}

// Ends `words` at `--`, and returns what followed.
static char **split_off_sbatch_options(char **words) {
  while (*words && strcmp(*words, "--") != 0) words++;
  char **rest = g_strdupv(*words ? words + 1 : words);
  for (; *words; words++) g_clear_pointer(words, g_free);
  return rest;
}

static int submit(const Command *command, char ***words) {
  g_auto(GStrv) sbatch_options = split_off_sbatch_options(*words);
  g_auto(Studies) loaded = {0};
  g_auto(ExecutionFlags) flags = {0};
  g_autofree char *tasks_text = NULL;
  gboolean is_dry = FALSE;
  const GOptionEntry options[] = {
      STUDY_OPTIONS(&loaded),
      EXECUTION_OPTIONS(&flags),
      TEXT_OPTION("tasks", &tasks_text, "The most tasks to split the runs into (100)", "N"),
      FLAG_OPTION("dry-run", &is_dry, "Write the job's scripts, but do not submit them"),
      {0}};
  TecExecution execution;
  int64_t tasks = USUAL_TASKS;
  if (!parse_options(command, words, options, 1, SIZE_MAX) ||
      !parse_execution(&flags, &execution) ||
      (tasks_text && !parse_count("--tasks", tasks_text, &tasks)) ||
      !load_studies(&loaded, *words + 1)) {
    return STATUS_USAGE;
  }
  for (char **option = sbatch_options; *option; option++) {
    if (g_str_has_prefix(*option, "--array") || g_str_has_prefix(*option, "-a"))
      return complain(STATUS_USAGE, "`submit` makes the array itself; `--tasks N` sets its size");
  }
  for (guint i = 0; i < loaded.studies->len; i++) {
    if (((const TecStudy *)loaded.studies->pdata[i])->search)
      return complain(STATUS_USAGE,
                      "a search chooses its runs as it goes; give it one job, with `tectum run`");
  }
  g_autofree char *sbatch = g_find_program_in_path("sbatch");
  if (!sbatch && !is_dry)
    return complain(
        STATUS_USAGE,
        "Slurm's `sbatch` is not on the PATH; `run --shard I/N` splits a study without it");
  g_autoptr(TecStore) store = open_store(flags.db, true);
  if (!store) return STATUS_USAGE;
  if (!merge_leftovers(store)) return STATUS_FAILED;
  TecSlurmJob job = {.words = task_words(&loaded, &flags, *words + 1),
                     .sbatch_options = sbatch_options,
                     .tasks = (size_t)tasks,
                     .has_jobs = flags.jobs != NULL,
                     .forces = flags.forces};
  return submit_missing(&loaded, store, &execution, job, is_dry);
}

const Command submit_command = {"submit", "SPEC... [-- SBATCH OPTIONS]",
                                "Run the missing runs on a Slurm cluster, and merge them", submit};
