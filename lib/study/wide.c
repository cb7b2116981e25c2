// One wide table of a revision's runs, for pandas or R.
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "study/compare.h"

static void release(void *json) {
  json_decref(json);
}

// A list or a mapping stays JSON.
static TecCell param_cell(TecArena *arena, const json_t *value) {
  if (!value || json_is_null(value)) return (TecCell){0};
  if (json_is_number(value)) return (TecCell){TEC_CELL_REAL, .real = json_number_value(value)};
  if (json_is_string(value)) return (TecCell){TEC_CELL_TEXT, .text = json_string_value(value)};
  char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
  tec_arena_defer(arena, free, text);
  return (TecCell){TEC_CELL_TEXT, .text = text};
}

static json_t *read_params(TecArena *arena, const TecStoredVariant *variant) {
  json_t *params = json_loads(variant->params, 0, NULL);
  tec_arena_defer(arena, release, params);
  return params;
}

void tec_wide_rows(const TecResults *results, const char *experiment, TecRows rows) {
  static const char *FIXED[] = {"run_id", "experiment", "variant", "seed", "status", "error"};
  TecNames fixed = {FIXED, TEC_COUNT(FIXED)};
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNames names = {0};
  TecNames params = {0};
  TEC_EACH(name, fixed) TEC_APPEND(arena, names, *name);
  // The variants of a revision share their parameters. A name that two columns want gets a prefix.
  json_t *first = results->variants.count ? read_params(arena, results->variants.items) : NULL;
  for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at)) {
    const char *name = json_object_iter_key(at);
    bool clashes = tec_names_find(fixed, name) >= 0 || tec_names_find(results->metrics, name) >= 0;
    TEC_APPEND(arena, params, name);
    TEC_APPEND(arena, names, clashes ? tec_format(arena, "param.%s", name) : name);
  }
  TEC_EACH(name, results->metrics)
    TEC_APPEND(arena, names,
               tec_names_find(fixed, *name) >= 0 ? tec_format(arena, "metric.%s", *name) : *name);
  rows.header(rows.context, names.items, names.count);
  TecCell *cells = TEC_NEW_ARRAY(arena, TecCell, names.count);
  TEC_EACH(variant, results->variants) {
    g_autoptr(TecArena) scratch = tec_arena_new();
    const json_t *values = read_params(scratch, variant);
    for (size_t i = 0; i < params.count; i++)
      cells[fixed.count + i] = param_cell(scratch, json_object_get(values, params.items[i]));
    TEC_EACH(run, variant->runs) {
      cells[0] = (TecCell){TEC_CELL_INTEGER, .integer = run->id};
      cells[1] = (TecCell){TEC_CELL_TEXT, .text = experiment};
      cells[2] = (TecCell){TEC_CELL_TEXT, .text = variant->label};
      cells[3] = (TecCell){TEC_CELL_INTEGER, .integer = run->seed};
      cells[4] = (TecCell){TEC_CELL_TEXT, .text = run->error ? "failed" : "done"};
      cells[5] = (TecCell){run->error ? TEC_CELL_TEXT : TEC_CELL_NULL, .text = run->error};
      for (size_t i = 0; i < results->metrics.count; i++) {
        double value = tec_stored_value(run, i);
        cells[fixed.count + params.count + i] =
            (TecCell){isnan(value) ? TEC_CELL_NULL : TEC_CELL_REAL, .real = value};
      }
      rows.row(rows.context, cells, names.count);
    }
  }
}
