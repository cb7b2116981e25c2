#include "study/slurm.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "study/checkpoint.h"
#include "study/snapshot.h"

#define JOBS_SUFFIX ".jobs"

static const char *owned(TecArena *arena, char *text) {
  tec_arena_defer(arena, g_free, text);
  return text;
}

static const char *quoted(TecArena *arena, const char *text) {
  return owned(arena, g_shell_quote(text));
}

static const char *absolute(TecArena *arena, const char *path) {
  return g_path_is_absolute(path)
             ? path
             : tec_format(arena, "%s/%s", owned(arena, g_get_current_dir()), path);
}

static bool write_program(const char *path, const char *bytes, gssize length, GError **error) {
  return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_CONSISTENT, 0777, error);
}

// sbatch reads directives only up to the first command, so users' text can add none.
static bool write_script(TecArena *arena, const char *folder, const char *name, const char *body,
                         GError **error) {
  return write_program(
      tec_format(arena, "%s/%s", folder, name),
      tec_format(arena, "#!/bin/sh\nset -e\njob=%s\ncd %s\n%s", quoted(arena, folder),
                 quoted(arena, owned(arena, g_get_current_dir())), body),
      -1, error);
}

static const char *task_script(TecArena *arena, const TecSlurmJob *job) {
  GString *text = g_string_new("");
  g_string_printf(
      text,
      "exec \"$job/tectum\" run --snapshot \"$job/inputs\" \\\n"
      "  --shard \"$SLURM_ARRAY_TASK_ID/%zu\" --db \"$job/task-$SLURM_ARRAY_TASK_ID.db\"%s",
      job->tasks, job->has_jobs ? "" : " --jobs \"${SLURM_CPUS_PER_TASK:-1}\"");
  TEC_EACH(word, job->words) g_string_append_printf(text, " \\\n  %s", quoted(arena, *word));
  return owned(arena, g_string_free(g_string_append_c(text, '\n'), FALSE));
}

// One at a time, so that a task that was killed at its very start holds up no other.
static const char *merge_script(TecArena *arena, const TecSlurmJob *job) {
  return tec_format(arena,
                    "status=0\n"
                    "for task in \"$job\"/task-*.db; do\n"
                    "  if [ -s \"$task\" ] && ! \"$job/tectum\" merge%s --db %s \"$task\"; then\n"
                    "    status=1\n"
                    "  else\n"
                    "    rm -f \"$task\"\n"
                    "  fi\n"
                    "done\n"
                    "[ $status != 0 ] || rm \"$job/tectum\" \"$job/inputs\"\n"
                    "exit $status\n",
                    job->forces ? " --force" : "", quoted(arena, absolute(arena, job->database)));
}

bool tec_slurm_prepare(TecArena *arena, const TecSlurmJob *job, TecStudy *const *studies,
                       const TecLaunch *launches, size_t count, TecSubmitted *submitted,
                       GError **error) {
  const char *database = absolute(arena, job->database);
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  const char *parent = tec_format(arena, "%s" JOBS_SUFFIX, database);
  char *folder = tec_format(arena, "%s/%s-XXXXXX", parent,
                            owned(arena, g_date_time_format(now, "%Y%m%d-%H%M%S")));
  if (g_mkdir_with_parents(parent, 0777) != 0 || !g_mkdtemp_full(folder, 0777))
    return tec_set_error(error, "cannot make a folder in %s: %s", parent, g_strerror(errno));
  submitted->folder = folder;
  // The program is copied too, so that it can be rebuilt or upgraded while the job waits.
  g_autofree char *program = NULL;
  gsize length = 0;
  return g_file_get_contents("/proc/self/exe", &program, &length, error) &&
         write_program(tec_format(arena, "%s/tectum", folder), program, (gssize)length, error) &&
         tec_snapshot_write(tec_format(arena, "%s/inputs", folder), studies, launches, count,
                            owned(arena, tec_checkpoint_folder(database)), error) &&
         write_script(arena, folder, "task.sh", task_script(arena, job), error) &&
         write_script(arena, folder, "merge.sh", merge_script(arena, job), error);
}

// Of two options that clash sbatch takes the later, so the user's stand between defaults and
// `last`.
static const char *call_sbatch(TecArena *arena, const TecSlurmJob *job, const char *folder,
                               const char *log, const char *const *last, GError **error) {
  g_autoptr(GString) pattern = g_string_new(folder);
  g_string_replace(pattern, "%", "%%", 0);
  TecNames words = {0};
  TEC_APPEND(arena, words, "sbatch");
  TEC_APPEND(arena, words, "--parsable");
  TEC_APPEND(arena, words,
             g_strcanon(tec_format(arena, "--job-name=%.64s", job->name),
                        G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-=", '_'));
  TEC_APPEND(arena, words, tec_format(arena, "--output=%s/%s", pattern->str, log));
  for (char *const *option = job->sbatch_options; *option; option++)
    TEC_APPEND(arena, words, *option);
  for (; *last; last++) TEC_APPEND(arena, words, *last);
  TEC_APPEND(arena, words, NULL);
  g_autofree char *out = NULL;
  int status = 0;
  if (!g_spawn_sync(NULL, (char **)words.items, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL,
                    &status, error))
    return NULL;
  // With `--wait`, a job whose runs fail gives both an id and a failing status.
  size_t digits = strspn(out, G_CSET_DIGITS);
  if (digits > 0) return tec_format(arena, "%.*s", (int)digits, out);
  tec_set_error(error, "sbatch did not accept %s", last[-1]);
  return NULL;
}

bool tec_slurm_submit(TecArena *arena, const TecSlurmJob *job, TecSubmitted *submitted,
                      GError **error) {
  const char *folder = submitted->folder;
  submitted->array_id = call_sbatch(arena, job, folder, "task-%a.log",
                                    (const char *[]){tec_format(arena, "--array=1-%zu", job->tasks),
                                                     tec_format(arena, "%s/task.sh", folder), NULL},
                                    error);
  if (!submitted->array_id) {
    g_unlink(tec_format(arena, "%s/tectum", folder));
    g_unlink(tec_format(arena, "%s/inputs", folder));
    return false;
  }
  submitted->merge_id = call_sbatch(
      arena, job, folder, "merge.log",
      (const char *[]){"--cpus-per-task=1",
                       tec_format(arena, "--dependency=afterany:%s", submitted->array_id),
                       tec_format(arena, "%s/merge.sh", folder), NULL},
      error);
  if (!submitted->merge_id)
    g_prefix_error(error,
                   "job %s is submitted, but its merge must be run by hand: ", submitted->array_id);
  return submitted->merge_id != NULL;
}

char **tec_slurm_leftovers(const char *database) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_autofree char *parent = g_strconcat(database, JOBS_SUFFIX, NULL);
  g_autoptr(GDir) jobs = g_dir_open(parent, 0, NULL);
  for (const char *job = NULL; jobs && (job = g_dir_read_name(jobs));) {
    g_autofree char *folder = g_build_filename(parent, job, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
      g_autofree char *path = g_build_filename(folder, name, NULL);
      if (g_pattern_match_simple("task-*.db", name) && tec_is_database(path))
        g_strv_builder_add(paths, path);
    }
  }
  return g_strv_builder_end(paths);
}
