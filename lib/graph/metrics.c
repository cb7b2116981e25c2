// Metrics: blocks that listen to probes, and expressions of other metrics.
#include <math.h>
#include <string.h>

#include "graph/planner.h"

typedef struct {
  const TecNode *type, *phase;
  double after, before;
  const TecExpr *samples, *trials;
  int per;
} MetricKeys;

static const char *const PER[] = {"run", "trial", NULL};

const TecParam tec_metric_keys[] = {
    TEC_PARAM(MetricKeys, type, TEC_NODE, .required = true,
              .help = "a metric type, or `expression`"),
    TEC_PARAM(MetricKeys, phase, TEC_NODE,
              .help = "the phase or phases to measure; by default the whole run"),
    TEC_PARAM(MetricKeys, per, TEC_CHOICE, .choices = PER, .fallback = "run",
              .help = "`trial` measures each trial alone, stores the curve, and reports its mean"),
    TEC_PARAM(MetricKeys, trials, TEC_EXPRESSION,
              .help = "[first, end): the trials that count, from 0"),
    TEC_PARAM(MetricKeys, after, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .help = "counts from this time on, measured from the start of the run or trial"),
    TEC_PARAM(MetricKeys, before, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .help = "counts up to, but not at, this time"),
    TEC_PARAM(MetricKeys, samples, TEC_EXPRESSION,
              .help = "[first, end): the samples that count, from 0"),
    {0},
};

// Links a metric's input to whatever feeds the probe that `node` names. NULL if it cannot.
static const TecProbe *tap_probe(TecPlanner *planner, TecSocket *input, const TecNode *node) {
  TecArena *arena = planner->arena;
  TecText text = tec_node_text(planner->reader, node);
  TecAddress address;
  if (!tec_node_expect(planner->diagnostics, node, TEC_NODE_SCALAR, "a probe's name") ||
      !tec_parse_address(&text, &address)) {
    return NULL;
  }
  const TecAddressPart *part = &address.items[address.count - 1];
  size_t position =
      address.count > 1 ? 0 : GPOINTER_TO_SIZE(g_hash_table_lookup(planner->probes, part->name));
  if (position == 0) {
    TecNames known = {0};
    TEC_EACH(probe, planner->plan->probes) TEC_APPEND(arena, known, probe->name);
    tec_error(planner->diagnostics, node->place, "unknown probe `%s`%s", node->text,
              known.count ? tec_suggest(arena, node->text, known)
                          : "; metrics read what `probes` declares");
    return NULL;
  }
  const TecProbe *probe = &planner->plan->probes.items[position - 1];
  if (!probe->block || !tec_input_connected(probe->block, TEC_PROBE_VALUE)) return NULL;
  const TecEndpoint *source = &probe->block->inputs.items[TEC_PROBE_VALUE]->links.items[0]->from;
  if (source->socket->port.kind != input->port.kind) {
    tec_error(planner->diagnostics, node->place, "`%s` needs %s, but the probe `%s` records %s",
              input->block->type->name,
              input->port.kind == TEC_SIGNAL ? "a signal" : tec_kind_name(input->port.kind),
              probe->name, tec_kind_name(source->socket->port.kind));
    return NULL;
  }
  TecEndpoint from = {.socket = source->socket};
  TEC_EACH(subscript, source->subscripts) TEC_APPEND(arena, from.subscripts, *subscript);
  TEC_EACH(subscript, part->subscripts) TEC_APPEND(arena, from.subscripts, *subscript);
  tec_link(planner, from, (TecEndpoint){.socket = input}, input->block->path, node->place);
  return probe;
}

// Weights are read where they are, since a probe would copy them in every step.
static bool tap_weights(TecPlanner *planner, TecSocket *input, const TecNode *node) {
  TecEndpoints from = tec_resolve(planner, planner->top, node, false);
  if (from.count == 0) return false;
  if (from.items[0].socket->port.kind != TEC_WEIGHTS) {
    return tec_error(planner->diagnostics, node->place,
                     "`%s` needs weights, such as `name.weights` of a named connection",
                     input->block->type->name);
  }
  tec_link(planner, from.items[0], (TecEndpoint){.socket = input}, input->block->path, node->place);
  return true;
}

static void read_range(TecPlanner *planner, const TecExpr *expr, double range[2]) {
  range[0] = 0;
  range[1] = INFINITY;
  TecCompilation compilation = tec_reader_compilation(planner->reader, 0);
  const TecProgram *program = expr ? tec_compile(&compilation, expr) : NULL;
  if (!program) return;
  const double *values = tec_program_constant(program);
  if (tec_shape_size(tec_program_shape(program)) == 2 && values[0] >= 0 && values[1] > values[0]) {
    memcpy(range, values, 2 * sizeof(double));
  } else {
    tec_error(planner->diagnostics, expr->place, "a range is [first, end], with 0 <= first < end");
  }
}

// The outermost of the phases named; with none named, those that repeat or else the whole run.
static const bool *read_windows(TecPlanner *planner, const MetricKeys *keys, const TecNode *node) {
  const TecPlan *plan = planner->plan;
  bool *windows = tec_select_phases(planner, keys->phase);
  bool by_trial = keys->per || keys->trials;
  bool any = keys->phase != NULL;
  TEC_EACH(phase, plan->phases) {
    if (!keys->phase) windows[(*phase)->index] = by_trial ? (*phase)->repeats : !(*phase)->parent;
    for (const TecPhase *outer = (*phase)->parent; outer; outer = outer->parent) {
      windows[(*phase)->index] &= !windows[outer->index];
    }
    any |= windows[(*phase)->index];
  }
  if (!any)
    tec_error(planner->diagnostics, node->place, "there are no trials: no phase has `repeat`");
  return windows;
}

static void read_window_times(TecPlanner *planner, TecMetric *metric, const MetricKeys *keys) {
  // A time on the grid counts as that step, whichever way its quotient rounds.
  double dt = planner->top->group->dt;
  metric->first_step = ceil(keys->after / dt * (1 - 1e-13));
  metric->end_step = keys->before > 0 ? ceil(keys->before / dt * (1 - 1e-13)) : (double)INFINITY;
  if (metric->first_step >= metric->end_step) {
    tec_block_error(metric->block, "before", "no step lies between `after` and `before`");
  }
}

// The shared keys, and one for each of the type's inputs.
static const TecParam *other_keys(TecArena *arena, const TecBlock *block) {
  TEC_LIST(TecParam) table = {0};
  for (const TecParam *key = tec_metric_keys; key->key; key++) TEC_APPEND(arena, table, *key);
  TEC_EACH(input, block->inputs) TEC_APPEND(arena, table, (TecParam){.key = (*input)->port.name});
  TEC_APPEND(arena, table, (TecParam){0});
  return table.items;
}

static void plan_metric(TecPlanner *planner, TecMetric *metric, const TecNode *node) {
  MetricKeys keys = {0};
  tec_load_shared(planner->reader, node, tec_metric_keys, &keys,
                  (TecLoading){"a metric", .place = node->place});
  if (!keys.type || !tec_node_expect(planner->diagnostics, keys.type, TEC_NODE_SCALAR, "`type`"))
    return;
  const TecBlockType *type = tec_registry_find(planner->registry, keys.type->text, true);
  if (!type) {
    TecNames known = tec_registry_names(planner->arena, planner->registry, true);
    TEC_APPEND(planner->arena, known, "expression");
    tec_error(planner->diagnostics, keys.type->place, "unknown metric type `%s`%s", keys.type->text,
              tec_suggest(planner->arena, keys.type->text, known));
    return;
  }
  TecBlock *block = tec_planner_block(planner, planner->top, type,
                                      tec_format(planner->arena, "metric(%s)", metric->name), node);
  block->is_metric = true;
  tec_block_load(block, other_keys(planner->arena, block), NULL);
  metric->block = block;
  metric->phases = read_windows(planner, &keys, node);
  metric->per_trial = keys.per;
  read_window_times(planner, metric, &keys);
  read_range(planner, keys.samples, metric->samples);
  read_range(planner, keys.trials, metric->trials);
  TEC_EACH(each, block->inputs) {
    TecSocket *input = *each;
    const TecNode *name = tec_node_get(node, input->port.name);
    if (!name && input->port.flags & TEC_REQUIRED && !block->is_broken) {
      tec_block_error(block, NULL, "`%s` needs `%s`: %s", type->name, input->port.name,
                      input->port.help);
    }
    if (name && input->port.kind == TEC_WEIGHTS) {
      block->is_broken |= !tap_weights(planner, input, name);
      metric->probe = SIZE_MAX;
      continue;
    }
    const TecProbe *probe = name ? tap_probe(planner, input, name) : NULL;
    block->is_broken |= !probe && (name || input->port.flags & TEC_REQUIRED);
    if (probe && input->index == 0) metric->probe = (size_t)(probe - planner->plan->probes.items);
  }
}

// `name: a/b`, or `name: {type: expression, value: a/b}`.
static bool is_expression(const TecNode *node) {
  const TecNode *type = tec_node_get(node, "type");
  return node->kind == TEC_NODE_SCALAR ||
         (type && g_ascii_strcasecmp(type->text, "expression") == 0);
}

// The metrics that `expr` names; or all, so that an unknown name gets a suggestion.
static void find_operands(TecPlanner *planner, TecMetric *metric, const TecExpr *expr) {
  TecExprs uses = {0};
  tec_expr_collect_names(planner->arena, expr, &uses);
  TEC_EACH(use, uses) {
    size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(planner->metrics, (*use)->name));
    if (position > 0) {
      TEC_APPEND(planner->arena, metric->operands, position - 1);
    } else if (!tec_expr_is_constant_name((*use)->name)) {
      for (size_t i = 0; i < planner->plan->metrics.count; i++)
        TEC_APPEND(planner->arena, metric->operands, i);
      return;
    }
  }
}

static void plan_formula(TecPlanner *planner, TecMetric *metric, const TecNode *node) {
  typedef struct {
    const char *type;
    const TecExpr *value;
  } Keys;
  static const TecParam KEYS[] = {
      TEC_PARAM(Keys, type, TEC_TEXT),
      TEC_PARAM(Keys, value, TEC_EXPRESSION, .required = true,
                .help = "an expression of other metrics"),
      {0},
  };
  Keys keys = {0};
  if (node->kind == TEC_NODE_SCALAR) {
    keys.value = tec_read_expression(planner->reader, node);
  } else {
    tec_load_params(planner->reader, node, KEYS, &keys,
                    (TecLoading){"this expression", .place = node->place});
  }
  if (!keys.value) return;
  find_operands(planner, metric, keys.value);
  TecCompilation compilation = tec_reader_compilation(planner->reader, TEC_FREEZE_LIVES);
  compilation.result_shape = &TEC_SCALAR;
  TEC_EACH(operand, metric->operands) {
    TEC_APPEND(planner->arena, compilation.variables,
               (TecVariable){.name = planner->plan->metrics.items[*operand].name});
  }
  metric->formula = tec_compile(&compilation, keys.value);
}

void tec_plan_metrics(TecPlanner *planner, const TecNode *metrics) {
  if (!metrics || !tec_node_expect(planner->diagnostics, metrics, TEC_NODE_MAP, "`metrics`"))
    return;
  for (int expressions = 0; expressions < 2; expressions++) {
    TEC_EACH(item, metrics->children) {
      if (is_expression(item->value) != expressions) continue;
      if (!tec_planner_grow(planner, item->key->place)) return;
      tec_read_name(planner->reader, item->key, "a metric");
      TecMetric metric = {.name = item->key->text};
      if (expressions) {
        plan_formula(planner, &metric, item->value);
      } else {
        plan_metric(planner, &metric, item->value);
      }
      TEC_APPEND(planner->arena, planner->plan->metrics, metric);
      g_hash_table_insert(planner->metrics, (void *)metric.name,
                          GSIZE_TO_POINTER(planner->plan->metrics.count));
    }
  }
}
