// Enters a study in the database, and matches its runs with those stored.
#include "study/execute.h"
#include "study/platform.h"

// A revision holds one version of each file, and one model under each label.
static bool fits(TecStore *store, int64_t revision_id, void *context) {
  const TecStudy *study = context;
  const TecRecipe *checked = NULL;
  TEC_EACH(variant, study->variants) {
    const TecRecipe *recipe = variant->model.recipe;
    if ((recipe != checked && !tec_store_recipe_fits(store, revision_id, recipe)) ||
        !tec_store_variant_fits(store, revision_id, variant->label, &variant->model)) {
      return false;
    }
    checked = recipe;
  }
  return true;
}

bool tec_study_launch(TecStudy *study, TecStore *store, const TecExecution *execution,
                      TecLaunch *launch, GError **error) {
  TecArena *arena = study->arena;
  size_t seeds = study->seeds.count;
  *launch = (TecLaunch){TEC_NEW_ARRAY(arena, int64_t, study->variants.count * seeds),
                        .slots = TEC_NEW_ARRAY(arena, TecSlot, study->variants.count)};
  TecPlatform platform = tec_this_platform(arena);
  launch->cpu = platform.cpu;
  tec_store_begin(store);
  launch->platform_id = tec_store_add_platform(store, &platform);
  int64_t revision_id = tec_store_launch(store, &study->revision, fits, study);
  // A shard enters every variant, so that they keep their order however shards are merged.
  for (size_t i = 0; i < study->variants.count; i++) {
    const TecVariant *variant = &study->variants.items[i];
    if (i == 0 || variant->model.recipe != variant[-1].model.recipe)
      tec_store_add_inputs(store, revision_id, variant->model.recipe);
    launch->slots[i] = tec_store_add_variant(store, revision_id, variant->label, &variant->model);
  }
  size_t count = execution->only ? execution->only->count : study->variants.count * seeds;
  for (size_t i = execution->shard; i < count; i += MAX(execution->shards, 1)) {
    size_t task = execution->only ? execution->only->items[i] : i;
    int64_t id =
        tec_store_reuse(store, launch->slots[task / seeds], study->seeds.items[task % seeds]);
    if (id && !execution->forces) {
      launch->run_ids[task] = id;
      launch->reused++;
    } else {
      TEC_APPEND(arena, launch->missing, task);
    }
  }
  return tec_store_commit(store, error);
}
