#include "study/replay.h"

#include <string.h>

#include "store/read.h"
#include "study/compute.h"
#include "study/identity.h"
#include "study/platform.h"

// Runs are replayed in batches, which grow while they are quick.
enum { FEWEST_PER_WORKER = 16, MOST_PER_WORKER = 256 };

static void free_files(void *files) {
  tec_files_free(files);
}

static void free_diagnostics(void *diagnostics) {
  tec_diagnostics_free(diagnostics);
}

static void free_plan(void *plan) {
  tec_plan_free(plan);
}

static const TecNode *parse(TecArena *arena, TecDiagnostics *diagnostics, const char *path,
                            const char *text) {
  TecSource source = {path, text, strlen(text)};
  return tec_parse_yaml(arena, diagnostics, tec_copy(arena, &source, sizeof source));
}

// A path from the command line was relative to the working directory, and any other to the spec.
static const TecNode *read_settings(TecArena *arena, TecDiagnostics *diagnostics,
                                    const TecRecalled *run) {
  const TecNode *in_spec = parse(arena, diagnostics, run->spec_path, run->settings);
  const TecNode *typed = parse(arena, diagnostics, "--set", run->settings);
  const TecNode *options = parse(arena, diagnostics, "--set", run->options);
  if (!in_spec || !options || !tec_node_expect(diagnostics, in_spec, TEC_NODE_MAP, "the settings"))
    return NULL;
  TecNode *settings = tec_node_new(arena, TEC_NODE_MAP, in_spec->place);
  TEC_EACH(name, options->children) {
    const TecItem *item = tec_node_item(typed, name->value->text);
    if (item) tec_node_add(arena, settings, item->key, item->value);
  }
  TEC_EACH(item, in_spec->children) {
    if (!tec_node_item(settings, item->key->text))
      tec_node_add(arena, settings, item->key, item->value);
  }
  return settings;
}

// The spec of a recipe, and what it needs for as long as it is used.
typedef struct {
  int64_t id;
  const TecSpec *spec;
  TecDiagnostics *diagnostics;
} Recipe;

static bool load_recipe(TecStore *store, TecArena *arena, const TecRecalled *run, Recipe *recipe,
                        GError **error) {
  TecFiles *files = tec_files_new();
  *recipe = (Recipe){run->recipe_id, .diagnostics = tec_diagnostics_new()};
  tec_arena_defer(arena, free_files, files);
  tec_arena_defer(arena, free_diagnostics, recipe->diagnostics);
  if (!tec_store_recall_files(store, run->recipe_id, files, error)) return false;
  tec_files_seal(files);
  recipe->spec = tec_spec_load(arena, files, run->spec_path, recipe->diagnostics);
  return true;
}

static const TecPlan *plan_model(TecArena *arena, const Recipe *recipe, const TecRecalled *run,
                                 const TecRegistry *registry, GError **error) {
  const TecNode *settings = recipe->spec ? read_settings(arena, recipe->diagnostics, run) : NULL;
  TecPlan *plan =
      settings ? tec_plan_new(recipe->spec, settings, registry, recipe->diagnostics) : NULL;
  tec_arena_defer(arena, free_plan, plan);
  if (plan) return plan;
  g_autofree char *errors = tec_diagnostics_render(recipe->diagnostics);
  tec_set_error(error, "%.*s", (int)strcspn(errors, "\n"), errors);
  return NULL;
}

const TecPlan *tec_rebuild_model(TecStore *store, TecArena *arena, const TecRecalled *run,
                                 const TecRegistry *registry, GError **error) {
  Recipe recipe;
  return load_recipe(store, arena, run, &recipe, error)
             ? plan_model(arena, &recipe, run, registry, error)
             : NULL;
}

typedef struct {
  TecReplayed replayed;
  TecRecalled stored;
  const TecPlan *plan;
  bool is_put_off;  // until it can have all the memory
} Item;

typedef struct {
  TecStore *store;
  const TecReplay *replay;
  size_t memory;
  TecNames digests;        // of the programs
  TecArena *recipe_arena;  // of the recipes in use
  Recipe recipe;
} Replayer;

static void check_programs(const Replayer *replayer, TecArena *arena, Item *item) {
  const char *const *given = replayer->replay->programs;
  TEC_EACH(name, item->plan->programs) {
    const char *start = tec_format(arena, "%s=", *name);
    size_t i = 0;
    while (i < replayer->digests.count && !g_str_has_prefix(given[i], start)) i++;
    if (i == replayer->digests.count || !replayer->digests.items[i]) {
      item->replayed.obstacle = tec_format(arena, "it needs `--objective %s=COMMAND`", *name);
    } else if (tec_store_input_differs(replayer->store, item->stored.model_id,
                                       (TecInput){tec_format(arena, TEC_PROGRAM_INPUT, *name),
                                                  replayer->digests.items[i]})) {
      item->replayed.other_program = *name;
    }
  }
}

static bool prepare(Replayer *replayer, TecArena *arena, Item *item, const Item *previous,
                    GError **error) {
  const TecRecalled *run = item->replayed.stored = &item->stored;
  if (!tec_store_recall(replayer->store, arena, item->replayed.run_id, &item->stored, error))
    return false;
  item->replayed.is_skipped = run->error && g_str_has_prefix(run->error, TEC_TIME_LIMIT_ERROR);
  if (previous && previous->stored.model_id == run->model_id) {
    item->plan = previous->plan;
    item->replayed.obstacle = previous->replayed.obstacle;
    item->replayed.other_program = previous->replayed.other_program;
    return true;
  }
  if (!replayer->recipe_arena || replayer->recipe.id != run->recipe_id) {
    // Earlier items of this batch still use the old recipe.
    if (replayer->recipe_arena)
      tec_arena_defer(arena, (void (*)(void *))tec_arena_free, replayer->recipe_arena);
    replayer->recipe_arena = tec_arena_new();
    if (!load_recipe(replayer->store, replayer->recipe_arena, run, &replayer->recipe, error))
      return false;
  }
  g_autoptr(GError) refusal = NULL;
  item->plan = plan_model(arena, &replayer->recipe, run, replayer->replay->registry, &refusal);
  if (item->plan) {
    check_programs(replayer, arena, item);
  } else {
    item->replayed.obstacle = tec_format(arena, "%s", refusal->message);
  }
  return true;
}

static void recompute(const Replayer *replayer, Item *item, size_t workers, GError **first_error) {
  if (item->replayed.obstacle || item->replayed.is_skipped) return;
  g_autoptr(GError) error = NULL;
  g_autoptr(TecRecord) record = tec_compute(
      (TecComputation){item->plan, item->stored.seed, workers == 1 ? replayer->replay->jobs : 1,
                       replayer->memory / workers, .programs = replayer->replay->programs},
      &error);
  item->is_put_off = record && record->lacks_memory && workers > 1;
  if (item->is_put_off) return;
#pragma omp critical(replay_store)
  {
    tec_store_hold(replayer->store);
    if (record)
      tec_store_difference(replayer->store, item->replayed.run_id, record,
                           &item->replayed.difference, &error);
    tec_store_release(replayer->store);
    if (error && !*first_error) *first_error = g_steal_pointer(&error);
  }
}

static void replay_batch(Replayer *replayer, const int64_t *ids, size_t count, GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  Item *items = TEC_NEW_ARRAY(arena, Item, count);
  tec_store_hold(replayer->store);
  for (size_t i = 0; i < count && !*error; i++) {
    items[i].replayed.run_id = ids[i];
    prepare(replayer, arena, &items[i], i ? &items[i - 1] : NULL, error);
  }
  tec_store_release(replayer->store);
  if (*error) return;
  size_t workers = MIN(replayer->replay->jobs, count);
  if (workers > 1) {
#pragma omp parallel for schedule(dynamic) num_threads((int)workers)
    for (size_t i = 0; i < count; i++) recompute(replayer, &items[i], workers, error);
  }
  for (size_t i = 0; i < count && !*error; i++) {
    if (workers == 1 || items[i].is_put_off) recompute(replayer, &items[i], 1, error);
    if (!*error) replayer->replay->report(replayer->replay->context, &items[i].replayed);
  }
}

bool tec_replay(TecStore *store, TecRunIds ids, const TecReplay *replay, GError **error) {
  Replayer replayer = {store, replay, .memory = tec_usable_memory()};
  g_autoptr(TecArena) arena = tec_arena_new();
  for (const char *const *pair = replay->programs; pair && *pair; pair++)
    TEC_APPEND(arena, replayer.digests, tec_program_digest(arena, *pair));
  GError *failure = NULL;
  for (size_t first = 0, each = FEWEST_PER_WORKER; first < ids.count && !failure;) {
    gint64 start = g_get_monotonic_time();
    size_t count = MIN(each * replay->jobs, ids.count - first);
    replay_batch(&replayer, ids.items + first, count, &failure);
    first += count;
    if (g_get_monotonic_time() - start < G_USEC_PER_SEC / 4) each = MIN(2 * each, MOST_PER_WORKER);
  }
  tec_arena_free(replayer.recipe_arena);
  if (failure) g_propagate_error(error, failure);
  return !failure;
}
