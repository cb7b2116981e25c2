// What a run with `save_weights` learned.
#include <inttypes.h>
#include <string.h>

#include "report/recording.h"

// The blocks of the saved weights, which last as long as `arena`; NULL if there are none.
static json_t *load_blocks(TecStore *store, TecArena *arena, int64_t run_id, size_t *bytes,
                           GError **error) {
  const char *json = NULL;
  if (!tec_store_weights(store, arena, run_id, &json, error)) return NULL;
  if (bytes && json) *bytes = strlen(json);
  json_t *blocks = json_object_get(tec_parse_json(arena, json), "blocks");
  if (!blocks)
    tec_set_error(error, "run %" PRId64 " saved no weights; that takes `run: {save_weights: true}`",
                  run_id);
  return blocks;
}

static const json_t *weights_of(const json_t *block) {
  const json_t *values = json_object_get(block, "weights");
  return json_array_size(values) > 0 ? values : NULL;
}

static TecNames names_of(TecArena *arena, json_t *blocks) {
  TecNames names = {0};
  const char *path = NULL;
  json_t *block = NULL;
  json_object_foreach(blocks, path, block) {
    if (weights_of(block)) TEC_APPEND(arena, names, tec_format(arena, "%s", path));
  }
  return names;
}

// A connection called NAME keeps its weights in a block `NAME:part`.
static const char *find_path(TecArena *arena, json_t *blocks, const char *name) {
  if (weights_of(json_object_get(blocks, name))) return name;
  const char *prefix = tec_format(arena, "%s:", name);
  TEC_EACH(path, names_of(arena, blocks)) {
    if (g_str_has_prefix(*path, prefix)) return *path;
  }
  return name;
}

TecNames tec_saved_weights(const TecSubject *subject, int64_t run_id, size_t *bytes) {
  g_autoptr(TecArena) scratch = tec_arena_new();
  return names_of(subject->arena, load_blocks(subject->store, scratch, run_id, bytes, NULL));
}

// Targets x sources, if the block keeps its weights as full rows; else a scalar.
static TecShape matrix_shape(const TecPlan *plan, const char *path, size_t count) {
  TEC_EACH(block, plan->blocks) {
    if (strcmp((*block)->path, path) != 0) continue;
    TEC_EACH(output, (*block)->outputs) {
      TecShape shape = (*output)->shape;
      if ((*output)->port.kind != TEC_WEIGHTS || shape.rank != 2) continue;
      bool has_synapses = (*block)->inputs.items[0]->port.kind == TEC_SPIKES;
      if (!has_synapses && count % shape.axes[0] == 0 && count / shape.axes[0] >= shape.axes[1])
        return shape;
    }
  }
  return TEC_SCALAR;
}

bool tec_plot_weights(const TecPlotting *plotting) {
  TecCase *which = NULL;
  const TecStoredRun *run = tec_choose_run(plotting->subject, &which, plotting->error);
  json_t *blocks =
      run ? load_blocks(plotting->subject->store, plotting->arena, run->id, NULL, plotting->error)
          : NULL;
  if (!blocks) return false;
  if (plotting->plot->names.count > 1)
    return tec_set_error(plotting->error, "one figure shows the weights of one block");
  const char *path = find_path(plotting->arena, blocks, plotting->plot->names.items[0]);
  const json_t *saved = weights_of(json_object_get(blocks, path));
  if (!saved) {
    return tec_set_error(plotting->error, "run %" PRId64 " saved no weights of `%s`%s", run->id,
                         path,
                         tec_suggest(plotting->arena, path, names_of(plotting->arena, blocks)));
  }
  size_t count = json_array_size(saved);
  const TecPlan *plan = tec_case_plan(plotting->subject, which);
  TecShape shape = plan ? matrix_shape(plan, path, count) : TEC_SCALAR;
  // Rows may be padded.
  size_t rows = shape.rank ? shape.axes[0] : 1;
  size_t columns = shape.rank ? shape.axes[1] : count;
  double *values = TEC_NEW_ARRAY(plotting->arena, double, rows *columns);
  for (size_t i = 0; i < rows * columns; i++)
    values[i] =
        json_number_value(json_array_get(saved, i / columns * (count / rows) + i % columns));
  tec_caption_run(plotting, which, run);
  if (shape.rank && plotting->plot->view != TEC_VIEW_HISTOGRAM) {
    tec_plot_matrix(plotting, "weight", values, rows, columns);
  } else {
    tec_plot_histogram(plotting, "weight", values, rows * columns);
  }
  return true;
}
