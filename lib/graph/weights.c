// `run: {weights: FILE}`: matches a file of learned state to the blocks.
#include <string.h>

#include "graph/planner.h"

static void release(void *json) {
  json_decref(json);
}

static const TecBlock *find_block(const TecPlanner *planner, const char *path,
                                  const TecNode *node) {
  TecNames known = {0};
  TEC_EACH(block, planner->plan->blocks) {
    if (strcmp((*block)->path, path) == 0) return *block;
  }
  TEC_EACH(block, planner->plan->blocks) TEC_APPEND(planner->arena, known, (*block)->path);
  if (!planner->lost_a_link) {
    tec_error(planner->diagnostics, node->place,
              "these weights were learned by `%s`, which this spec lacks (a learning connection "
              "keeps its `learn`)%s",
              path, tec_suggest(planner->arena, path, known));
  }
  return NULL;
}

void tec_plan_weights(TecPlanner *planner, const TecNode *node) {
  const TecFile *file = node ? tec_read_file(planner->reader, node) : NULL;
  if (!file) return;
  const char *text =
      file->source.text + (g_str_has_prefix(file->source.text, "\xEF\xBB\xBF") ? 3 : 0);
  json_error_t error;
  json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
  tec_arena_defer(planner->arena, release, root);
  json_int_t seed = 0;
  json_t *blocks = NULL;
  if (!root ||
      json_unpack_ex(root, &error, 0, "{s:I, s:o}", "seed", &seed, "blocks", &blocks) != 0 ||
      json_object_size(blocks) == 0) {
    tec_error(planner->diagnostics, node->place,
              "`%s` holds no weights from `tectum export --weights`%s%s", file->source.path,
              blocks ? "" : ": ", blocks ? "" : error.text);
    return;
  }
  planner->plan->saved_weights.seed = (uint64_t)seed;
  const char *path = NULL;
  json_t *states = NULL;
  json_object_foreach(blocks, path, states) {
    const TecBlock *block = find_block(planner, path, node);
    if (json_object_size(states) == 0)
      tec_error(planner->diagnostics, node->place, "the weights of `%s` are damaged", path);
    if (block)
      TEC_APPEND(planner->arena, planner->plan->saved_weights.blocks,
                 (TecSavedBlock){block, states});
  }
}
