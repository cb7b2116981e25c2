// Learned state as JSON: {"seed": N, "blocks": {PATH: {STATE: VALUES}}}. VALUES is a list of
// numbers, or base64 for state that is not plain finite numbers.
#include <jansson.h>
#include <string.h>

#include "engine/engine.h"

static json_t *state_as_json(const TecState *state) {
  if (!state->is_watched) {
    g_autofree char *text = g_base64_encode(state->data, state->bytes);
    return json_string(text);
  }
  json_t *values = json_array();
  for (size_t i = 0; i < state->bytes / sizeof(double); i++)
    json_array_append_new(values, json_real(((const double *)state->data)[i]));
  return values;
}

const char *tec_run_weights(TecRun *run) {
  json_t *blocks = json_object();
  TEC_EACH(each, run->states) {
    const TecState *state = *each;
    if (state->lifetime != TEC_LEARNED) continue;
    const char *path = state->owner->block->path;
    if (!json_object_get(blocks, path)) json_object_set_new(blocks, path, json_object());
    json_object_set_new(json_object_get(blocks, path), state->name, state_as_json(state));
  }
  json_t *root =
      json_pack("{s:I, s:o}", "seed", (json_int_t)tec_structure_seed(run), "blocks", blocks);
  char *text = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(17));
  json_decref(root);
  tec_arena_defer(run->arena, free, text);
  return text;
}

// Whether `values` fit the state.
static bool load_state(const TecState *state, const json_t *values) {
  if (json_is_string(values) && !state->is_watched) {
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(json_string_value(values), &length);
    if (length == state->bytes) memcpy(state->data, bytes, length);
    return length == state->bytes;
  }
  if (!state->is_watched || json_array_size(values) * sizeof(double) != state->bytes) return false;
  for (size_t i = 0; i < json_array_size(values); i++) {
    if (!json_is_number(json_array_get(values, i))) return false;
    ((double *)state->data)[i] = json_number_value(json_array_get(values, i));
  }
  return true;
}

void tec_load_weights(TecRun *run) {
  TEC_EACH(saved, run->plan->saved_weights.blocks) {
    TecInstance *instance = tec_instance_of(run, saved->block);
    size_t loaded = 0;
    TEC_EACH(each, instance->states) {
      const json_t *values =
          (*each)->lifetime == TEC_LEARNED ? json_object_get(saved->states, (*each)->name) : NULL;
      if (values && !load_state(*each, values))
        tec_fail(instance, "its saved `%s` were learned by a block of another size", (*each)->name);
      loaded += values != NULL;
    }
    if (loaded != json_object_size(saved->states)) {
      tec_fail(instance,
               "it does not learn what the file of weights holds; keep its rule, and switch that "
               "off with `learn: false`");
    }
  }
}
