// The protocol: `run` and `phases` as one tree.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "graph/planner.h"

enum { MOST_PHASES = 10000 };

typedef struct {
  const TecExpr *dt, *duration, *repeat;
  const TecNode *name, *until, *set, *reset, *learn, *phases, *weights;
  bool save_weights;
} Keys;

const TecParam tec_run_keys[] = {
    TEC_PARAM(Keys, dt, TEC_EXPRESSION, .help = "the time step; without it, time counts steps"),
    TEC_PARAM(Keys, duration, TEC_EXPRESSION, .unit = TEC_TIME,
              .help = "how long to run, unless there are phases"),
    TEC_PARAM(Keys, until, TEC_NODE, .help = "a condition on outputs that ends the run"),
    TEC_PARAM(Keys, weights, TEC_NODE, .help = "a file of learned weights to start from"),
    TEC_PARAM(Keys, save_weights, TEC_FLAG, .fallback = "false",
              .help = "stores what was learned, for `tectum export --weights`"),
    {0},
};

const TecParam tec_phase_keys[] = {
    TEC_PARAM(Keys, name, TEC_NODE, .required = true, .help = "what metrics and probes call it"),
    TEC_PARAM(Keys, duration, TEC_EXPRESSION, .unit = TEC_TIME,
              .help = "the length of a trial; with `until`, the longest"),
    TEC_PARAM(Keys, until, TEC_NODE, .help = "a condition on outputs that ends a trial early"),
    TEC_PARAM(Keys, phases, TEC_NODE,
              .help = "the phases that make up a trial, in place of a duration"),
    TEC_PARAM(Keys, repeat, TEC_EXPRESSION, .help = "how many trials; 0 skips the phase"),
    TEC_PARAM(Keys, set, TEC_NODE,
              .help = "parameter values while it lasts, computed or drawn for each trial"),
    TEC_PARAM(Keys, reset, TEC_NODE, .help = "`true`, or the blocks to reset before each trial"),
    TEC_PARAM(Keys, learn, TEC_NODE, .help = "`false`, `true`, or the only rules that learn"),
    {0},
};

// Expressions and names are resolved last, when blocks have exported their numbers.
struct TecPhaseDrafts {
  TEC_LIST(Keys) keys;  // by phase
};

static const TecBlockType CONDITION = {
    .name = "condition",
    .inputs = (const TecPort[]){{"holds", TEC_SIGNAL, TEC_DIRECT, NULL}, {0}},
};

// Runs before parameters exist, so it sees only keys that are written out.
void tec_collect_set_paths(TecPlanner *planner, const TecNode *phases) {
  if (!phases || phases->kind != TEC_NODE_LIST) return;
  TEC_EACH(phase, phases->children) {
    TecNames paths = tec_node_keys(planner->arena, tec_node_get(phase->value, "set"));
    TEC_EACH(path, paths) g_hash_table_add(planner->reader->set_paths, (void *)*path);
    tec_collect_set_paths(planner, tec_node_get(phase->value, "phases"));
  }
}

static void check_length(TecPlanner *planner, const TecNode *node, const Keys *keys, bool is_run) {
  bool has_own = tec_node_get(node, "duration") || tec_node_get(node, "until");
  if (keys->phases && has_own) {
    tec_error(planner->diagnostics, node->place,
              "the phases %s set the length, so there can be no `duration` or `until` here",
              is_run ? "of the spec" : "inside");
  } else if (!keys->phases && !has_own) {
    tec_error(planner->diagnostics, node->place, "%s needs a `duration`, or `phases`",
              is_run ? "`run`" : "a phase");
  } else if (!is_run && keys->until && !tec_node_get(node, "duration")) {
    tec_error(planner->diagnostics, keys->until->place,
              "`until` needs a `duration` as its cap, in case it never holds");
  }
}

static bool name_is_free(const TecPhase *parent, const char *name) {
  TEC_EACH(sibling, parent->children) {
    if (strcmp((*sibling)->name, name) == 0) return false;
  }
  return true;
}

static TecPhase *draft(TecPlanner *planner, TecPhaseDrafts *drafts, TecPhase *parent,
                       const Keys *keys) {
  TecArena *arena = planner->arena;
  TecPhase *phase = TEC_NEW(arena, TecPhase);
  *phase = (TecPhase){"", "", planner->plan->phases.count, .parent = parent,
                      .repeats = keys->repeat != NULL};
  if (parent) {
    phase->name = keys->name->text;
    phase->path = tec_format(arena, "%s%s%s", parent->path, parent->parent ? "." : "", phase->name);
    if (!name_is_free(parent, phase->name)) {
      tec_error(planner->diagnostics, keys->name->place, "there is a phase `%s` here already",
                phase->name);
    }
    TEC_APPEND(arena, parent->children, phase);
  }
  TEC_APPEND(arena, planner->plan->phases, phase);
  TEC_APPEND(arena, drafts->keys, *keys);
  if (keys->until) {
    const char *name = tec_format(arena, "until(%s)", phase->path);
    TecBlock *until = tec_planner_block(planner, planner->top, &CONDITION, name, keys->until);
    tec_set_input_shape(until, 0, TEC_SCALAR);
    tec_connect_expression(planner, tec_format(arena, "%s:value", name), keys->until,
                           until->inputs.items[0]);
    phase->until = until;
  }
  if (!keys->phases ||
      !tec_node_expect(planner->diagnostics, keys->phases, TEC_NODE_LIST, "`phases`"))
    return phase;
  if (keys->phases->children.count == 0)
    tec_error(planner->diagnostics, keys->phases->place, "this list is empty");
  TEC_EACH(item, keys->phases->children) {
    const TecNode *node = item->value;
    if (planner->plan->phases.count > MOST_PHASES) {
      tec_error(planner->diagnostics, keys->phases->place,
                "past the limit of %d phases; `repeat` makes trials", MOST_PHASES);
      break;
    }
    Keys inner = {0};
    if (tec_load_params(planner->reader, node, tec_phase_keys, &inner,
                        (TecLoading){"a phase", .place = node->place})) {
      check_length(planner, node, &inner, false);
    }
    if (inner.name && tec_read_name(planner->reader, inner.name, "a phase"))
      draft(planner, drafts, phase, &inner);
  }
  return phase;
}

TecPhaseDrafts *tec_draft_phases(TecPlanner *planner, const TecNode *run, const TecNode *phases) {
  TecPhaseDrafts *drafts = TEC_NEW(planner->arena, TecPhaseDrafts);
  Keys keys = {.phases = phases};
  planner->reader->in_seconds = planner->top->group->in_seconds;
  if (tec_load_params(planner->reader, run, tec_run_keys, &keys,
                      (TecLoading){"`run`", .place = run->place})) {
    check_length(planner, run, &keys, true);
  }
  draft(planner, drafts, NULL, &keys);
  planner->plan->saves_weights = keys.save_weights;
  tec_plan_weights(planner, keys.weights);
  return drafts;
}

static const TecProgram *compile(const TecPlanner *planner, const TecExpr *expr, TecShape shape) {
  if (!expr) return NULL;
  TecCompilation compilation =
      tec_reader_compilation(planner->reader, TEC_ALLOW_DRAWS | TEC_ALLOW_LIVES);
  compilation.variables = tec_with_clock(planner->arena, TEC_NO_VARIABLES, planner->top->group);
  TEC_EACH(export, planner->plan->exports)
    TEC_APPEND(planner->arena, compilation.variables, *export);
  compilation.result_shape = &shape;
  return tec_compile(&compilation, expr);
}

// With other errors, a block may not have exported what the expression reads.
static bool may_lack_exports(const TecPlanner *planner, const TecExpr *expr) {
  TecExprs uses = {0};
  tec_expr_collect_names(planner->arena, expr, &uses);
  TEC_EACH(use, uses) {
    if (strchr((*use)->name, '.')) return tec_planner_has_errors(planner);
  }
  return false;
}

static const TecProgram *compile_count(TecPlanner *planner, const TecExpr *expr, bool is_duration) {
  const TecProgram *program =
      may_lack_exports(planner, expr) ? NULL : compile(planner, expr, TEC_SCALAR);
  const double *value = program ? tec_program_constant(program) : NULL;
  double dt = planner->top->group->dt;
  uint64_t count = 0;
  const char *problem =
      value && dt > 0 ? tec_phase_count(*value, is_duration ? dt : 0, &count) : NULL;
  if (problem) tec_error(planner->diagnostics, expr->place, "%s", problem);
  return program;
}

const char *tec_phase_count(double value, double dt, uint64_t *count) {
  int64_t whole = 0;
  if (dt > 0) {
    if (!(value >= 0) || !tec_number_is_whole(round(value / dt), &whole))
      return "a duration must be finite, and not negative";
    if (whole == 0 && value > 0) return "this duration is shorter than one step of `dt`";
  } else if (!tec_number_is_whole(value, &whole) || whole < 0) {
    return "`repeat` must be a whole number, and not negative";
  }
  *count = (uint64_t)whole;
  return NULL;
}

static void report_unsettable(TecPlanner *planner, const TecNode *key) {
  TecNames known = tec_node_keys(planner->arena, planner->spec->params);
  TEC_EACH(block, planner->plan->blocks) {
    for (const TecParam *param = (*block)->type->params; param && param->key; param++) {
      const char *path = tec_format(planner->arena, "%s.%s", (*block)->path, param->key);
      if (param->tunable) TEC_APPEND(planner->arena, known, path);
      if (strcmp(path, key->text) != 0) continue;
      tec_error(planner->diagnostics, key->place, "`%s` %s", path,
                param->tunable
                    ? "needs a value outside the phase too"
                    : "is fixed for the whole run; `tectum blocks` marks what a phase may set");
      return;
    }
  }
  tec_error(planner->diagnostics, key->place, "there is no parameter `%s` to set%s", key->text,
            tec_suggest(planner->arena, key->text, known));
}

static void read_settings(TecPlanner *planner, TecPhase *phase, const TecNode *set) {
  TecReader *reader = planner->reader;
  if (!set || !tec_node_expect(planner->diagnostics, set, TEC_NODE_MAP, "`set`")) return;
  TEC_EACH(item, set->children) {
    const TecExpr *expr = tec_read_expression(reader, item->value);
    bool found = false;
    for (size_t slot = 0; slot < reader->lives.count; slot++) {
      const TecLive *live = &reader->lives.items[slot];
      if (strcmp(live->path, item->key->text) != 0) continue;
      found = true;
      const char *name = tec_format(planner->arena, "`%s`", live->path);
      if (!expr || !live->initial || may_lack_exports(planner, expr) ||
          !tec_check_unit(reader, expr, live->time_power == 1 ? TEC_TIME : TEC_NO_UNIT, name)) {
        continue;
      }
      TEC_APPEND(planner->arena, phase->settings,
                 (TecSetting){slot, compile(planner, expr, live->shape)});
    }
    if (!found && !planner->lost_a_link) report_unsettable(planner, item->key);
  }
}

bool tec_path_within(const char *path, const char *name) {
  size_t length = strlen(name);
  return strncmp(path, name, length) == 0 && strchr(".[:", path[length]);
}

// By block: whether `node` names it. `true` names all, and `false` none.
static bool *select_blocks(TecPlanner *planner, const TecNode *node, const char *key) {
  TecBlocks blocks = planner->plan->blocks;
  bool *chosen = TEC_NEW_ARRAY(planner->arena, bool, blocks.count);
  if (node->kind == TEC_NODE_SCALAR && !g_hash_table_contains(planner->entities, node->text)) {
    bool all = false;
    tec_load_value(planner->reader, node, (TecParam){key, .kind = TEC_FLAG}, &all);
    return memset(chosen, all, blocks.count);
  }
  TEC_EACH(item, tec_node_as_list(planner->arena, node)->children) {
    const TecNode *name = item->value;
    if (!tec_node_expect(planner->diagnostics, name, TEC_NODE_SCALAR, "a block's name")) continue;
    if (!g_hash_table_contains(planner->entities, name->text)) {
      tec_error(planner->diagnostics, name->place, "unknown block `%s`%s", name->text,
                tec_suggest(planner->arena, name->text, planner->top->names));
    }
    TEC_EACH(block, blocks) {
      const char *path = (*block)->path;
      // `a.x->b` is a connection from `a`, not a part of it.
      const TecBlock *owner = *block;
      bool is_outside =
          owner->far_link && strstr(path, "->") && !tec_path_within(owner->group->path, name->text);
      chosen[owner->index] |= tec_path_within(path, name->text) && !is_outside;
    }
  }
  return chosen;
}

void tec_finish_phases(TecPlanner *planner, TecPhaseDrafts *drafts) {
  planner->reader->in_seconds = planner->top->group->in_seconds;
  TEC_EACH(each, planner->plan->phases) {
    TecPhase *phase = *each;
    const Keys *keys = &drafts->keys.items[phase->index];
    phase->duration = compile_count(planner, keys->duration, true);
    phase->repeat = compile_count(planner, keys->repeat, false);
    read_settings(planner, phase, keys->set);
    phase->learns = phase->parent ? phase->parent->learns : NULL;
    if (keys->learn) phase->learns = select_blocks(planner, keys->learn, "learn");
    const bool *resets = keys->reset ? select_blocks(planner, keys->reset, "reset") : NULL;
    TEC_EACH(block, planner->plan->blocks) {
      if (resets && resets[(*block)->index] && !(*block)->is_metric)
        TEC_APPEND(planner->arena, phase->resets, *block);
    }
  }
}

bool *tec_select_phases(TecPlanner *planner, const TecNode *names) {
  TecPlan *plan = planner->plan;
  bool *chosen = TEC_NEW_ARRAY(planner->arena, bool, plan->phases.count);
  TEC_EACH(item, tec_node_as_list(planner->arena, names)->children) {
    const TecNode *name = item->value;
    if (!tec_node_expect(planner->diagnostics, name, TEC_NODE_SCALAR, "a phase's name")) continue;
    TecNames known = {0};
    bool found = false;
    for (size_t i = 1; i < plan->phases.count; i++) {
      const TecPhase *phase = plan->phases.items[i];
      bool matches = strcmp(phase->name, name->text) == 0 || strcmp(phase->path, name->text) == 0;
      chosen[i] |= matches;
      found |= matches;
      TEC_APPEND(planner->arena, known, phase->name);
    }
    if (found) continue;
    tec_error(planner->diagnostics, name->place, "unknown phase `%s`%s", name->text,
              tec_suggest(planner->arena, name->text, known));
  }
  return chosen;
}
