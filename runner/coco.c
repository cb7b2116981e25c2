// Writes BBOB runs in the format of COCO's logger: for each function an index, and for each of its
// dimensions the rows at which targets were hit (.dat) and those at fixed budgets (.tdat).
#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "pools.h"

enum { BBOB_FUNCTIONS = 24, LONGEST_NAME = 100 };

typedef struct {
  TecArena *arena;
  const char *folder, *algorithm;
  GError **error;
} Log;

static bool is_bbob(const TecProgress *run) {
  return run->function >= 1 && run->function <= BBOB_FUNCTIONS && run->dimensions >= 2 &&
         run->dimensions < G_MAXINT;
}

static int by_problem(const void *left, const void *right) {
  const TecProgress *a = *(const TecProgress *const *)left;
  const TecProgress *b = *(const TecProgress *const *)right;
  if (a->function != b->function) return a->function < b->function ? -1 : 1;
  if (a->dimensions != b->dimensions) return a->dimensions < b->dimensions ? -1 : 1;
  return (a->instance > b->instance) - (a->instance < b->instance);
}

// Only improvements are known, so the measured value is given as the best.
static void add_row(GString *text, const TecProgress *run, double evaluations, double gap) {
  double value = run->minimum + gap;
  g_string_append_printf(text, "%.0f 0 %+.9e %+.9e %+.9e\n", evaluations, fmax(gap, 0), value,
                         value);
}

static void add_run(GString *hits, GString *budgets, const TecProgress *run) {
  g_autofree char *head = g_strdup_printf(
      "%% f evaluations | g evaluations | best noise-free fitness - Fopt (%.12e) + sum g_i+ | "
      "measured fitness | best measured fitness or single-digit g-values\n",
      run->minimum);
  g_string_append(hits, head);
  g_string_append(budgets, head);
  double last = 1;
  add_row(hits, run, last, run->gaps_at_milestones[0]);
  for (size_t i = 0; i < TEC_TARGETS; i++) {
    if (run->hits[i] > last) add_row(hits, run, last = run->hits[i], run->gaps_at_hits[i]);
  }
  for (size_t i = 0; i < TEC_MILESTONES && tec_milestone(i) < run->evaluations; i++)
    add_row(budgets, run, tec_milestone(i), run->gaps_at_milestones[i]);
  add_row(budgets, run, run->evaluations, run->gap);
}

static bool save(const Log *log, const char *name, const char *ending, const GString *text) {
  const char *path = tec_format(log->arena, "%s/%s%s", log->folder, name, ending);
  g_autofree char *parent = g_path_get_dirname(path);
  if (g_mkdir_with_parents(parent, 0777) != 0)
    return tec_set_error(log->error, "cannot make the folder %s: %s", parent, g_strerror(errno));
  return g_file_set_contents(path, text->str, (gssize)text->len, log->error);
}

// `runs` share a function and a dimension.
static bool save_problem(const Log *log, const TecProgress **runs, size_t count, GString *index) {
  int function = (int)runs[0]->function;
  int dimensions = (int)runs[0]->dimensions;
  const char *name =
      tec_format(log->arena, "data_f%d/bbobexp_f%d_DIM%d", function, function, dimensions);
  g_string_append_printf(index,
                         "suite = 'bbob', funcId = %d, DIM = %d, Precision = 1.000e-08, "
                         "algId = '%s', coco_version = '', logger = 'bbob', "
                         "data_format = 'bbob-new2'\n%% Tectum " TECTUM_VERSION "\n%s.dat",
                         function, dimensions, log->algorithm, name);
  g_autoptr(GString) hits = g_string_new("");
  g_autoptr(GString) budgets = g_string_new("");
  for (size_t i = 0; i < count; i++) {
    g_string_append_printf(index, ", %.0f:%.0f|%.1e", runs[i]->instance, runs[i]->evaluations,
                           fmax(runs[i]->gap, 0));
    add_run(hits, budgets, runs[i]);
  }
  g_string_append_c(index, '\n');
  return save(log, name, ".dat", hits) && save(log, name, ".tdat", budgets);
}

static bool save_pool(const Log *log, const TecPool *pool) {
  const TecProgress **runs = pool->runs.items;
  qsort(runs, pool->runs.count, sizeof *runs, by_problem);
  g_autoptr(GString) index = g_string_new("");
  for (size_t first = 0, end = 1; end <= pool->runs.count; end++) {
    bool function_goes_on = end < pool->runs.count && runs[end]->function == runs[first]->function;
    if (function_goes_on && runs[end]->dimensions == runs[first]->dimensions) continue;
    if (!save_problem(log, runs + first, end - first, index)) return false;
    const char *name = tec_format(log->arena, "bbobexp_f%d", (int)runs[first]->function);
    first = end;
    if (function_goes_on) continue;
    if (!save(log, name, ".info", index)) return false;
    g_string_truncate(index, 0);
  }
  return true;
}

// A label as a new folder's name: `optimiser=cma_es` alone gives `cma_es`.
static const char *algorithm_name(TecArena *arena, const char *out, const char *label) {
  const char *value = strchr(label, '=');
  g_autoptr(GString) text =
      g_string_new(value && g_ascii_isalpha(value[1]) && !strchr(label, ',') ? value + 1 : label);
  g_string_replace(text, ", ", "-", 0);
  g_strcanon(g_string_truncate(text, LONGEST_NAME)->str,
             G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
  const char *name = tec_format(arena, "%s", text->str);
  for (int copy = 2; g_file_test(tec_format(arena, "%s/%s", out, name), G_FILE_TEST_EXISTS); copy++)
    name = tec_format(arena, "%s-%d", text->str, copy);
  return name;
}

static bool keep_bbob_runs(TecPools pools) {
  bool any = false;
  TEC_EACH(pool, pools) {
    size_t kept = 0;
    TEC_EACH(run, pool->runs) {
      if (is_bbob(*run) && (*run)->evaluations >= 1) pool->runs.items[kept++] = *run;
    }
    pool->failed += pool->runs.count - kept;
    pool->runs.count = kept;
    any |= kept > 0;
  }
  return any;
}

static int coco(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *out = NULL;
  g_auto(GStrv) over = NULL;
  const GOptionEntry options[] = {DB_OPTION(&db),
                                  TEXT_OPTION("out", &out, "A new folder to write", "FOLDER"),
                                  OVER_OPTION(&over),
                                  {0}};
  if (!parse_options(command, words, options, 0, 1)) return STATUS_USAGE;
  if (!out) return complain(STATUS_USAGE, "coco needs --out FOLDER");
  g_autoptr(TecArena) arena = tec_arena_new();
  TecPools pools;
  if (!read_pools(arena, db, (*words)[1], over, true, &pools)) return STATUS_USAGE;
  if (!keep_bbob_runs(pools))
    return complain(STATUS_USAGE, "COCO's format is for `bbob` objectives, and no run has one");
  if (g_mkdir(out, 0777) != 0)
    return complain(STATUS_USAGE, "cannot make the new folder %s: %s", out, g_strerror(errno));

  g_autoptr(GError) error = NULL;
  TEC_EACH(pool, pools) {
    const char *name = algorithm_name(arena, out, pool->label);
    if (pool->failed) {
      fprintf(stderr, "%s: leaving out %zu runs that failed or have no BBOB history\n", name,
              pool->failed);
    }
    if (pool->runs.count == 0) continue;
    const Log log = {arena, tec_format(arena, "%s/%s", out, name), name, &error};
    if (!save_pool(&log, pool)) return complain(STATUS_FAILED, "%s", error->message);
    puts(log.folder);
  }
  return STATUS_OK;
}

const Command coco_command = {"coco", "[EXPERIMENT] --out FOLDER",
                              "Export BBOB runs for COCO's post-processing, cocopp", coco};
