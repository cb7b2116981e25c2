// Probes: blocks that only listen.
#include "graph/planner.h"

typedef struct {
  const TecNode *from, *when, *phase;
  double every;
  bool store;
} ProbeKeys;

const TecParam tec_probe_keys[] = {
    TEC_PARAM(ProbeKeys, from, TEC_NODE, .required = true, .help = "the address of an output"),
    TEC_PARAM(ProbeKeys, every, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .help = "the time between samples; by default every step"),
    TEC_PARAM(ProbeKeys, when, TEC_NODE,
              .help = "a condition on outputs; it samples only while that holds"),
    TEC_PARAM(ProbeKeys, phase, TEC_NODE,
              .help = "the phase or phases in which it samples; by default all"),
    TEC_PARAM(ProbeKeys, store, TEC_FLAG, .fallback = "true", .help = "`false` feeds metrics only"),
    {0},
};

#define PROBE_TYPE(kind)                                                            \
  {                                                                                 \
    .name = "probe", .inputs = (const TecPort[]) {                                  \
      {"value", kind, TEC_DIRECT, NULL}, {"event", TEC_SIGNAL, TEC_DIRECT, NULL}, { \
        0                                                                           \
      }                                                                             \
    }                                                                               \
  }
static const TecBlockType SIGNAL_PROBE = PROBE_TYPE(TEC_SIGNAL);
static const TecBlockType SPIKE_PROBE = PROBE_TYPE(TEC_SPIKES);

static bool carries_anything(const TecPlanner *planner, const TecNode *node) {
  for (const TecParam *key = planner->lowering_keys; key->key; key++) {
    if (tec_node_get(node, key->key)) return true;
  }
  return false;
}

static void plan_probe(TecPlanner *planner, TecProbe *probe, const TecNode *node) {
  ProbeKeys keys = {0};
  tec_load_params(planner->reader, node, tec_probe_keys, &keys,
                  (TecLoading){"a probe", node->place, .shared = planner->lowering_keys});
  TecEndpoints from =
      keys.from ? tec_resolve(planner, planner->top, keys.from, false) : (TecEndpoints){0};
  bool *phases = keys.phase ? tec_select_phases(planner, keys.phase) : NULL;
  for (size_t i = 1; phases && i < planner->plan->phases.count; i++) {
    phases[i] |= phases[planner->plan->phases.items[i]->parent->index];
  }
  if (from.count == 0) return;
  bool spikes = from.items[0].socket->port.kind == TEC_SPIKES && !carries_anything(planner, node);
  const char *name = tec_format(planner->arena, "probe(%s)", probe->name);
  TecBlock *block =
      tec_planner_block(planner, planner->top, spikes ? &SPIKE_PROBE : &SIGNAL_PROBE, name, node);
  *probe = (TecProbe){probe->name, block, 1, keys.store, phases};
  if (keys.every > 0 && spikes) {
    tec_block_error(block, "every",
                    "spikes cannot be thinned; take a slice of the cells, or add a `synapse`");
  } else if (keys.every > 0 && tec_dt(block) > 0) {
    tec_whole_steps(block, "every", keys.every, &probe->every);
  }
  tec_connect(planner, planner->top, name, from.items[0],
              (TecEndpoints){&(TecEndpoint){.socket = block->inputs.items[TEC_PROBE_VALUE]}, 1},
              node, node->place);
  tec_set_input_shape(block, TEC_PROBE_EVENT, TEC_SCALAR);
  if (keys.when) {
    tec_connect_expression(planner, tec_format(planner->arena, "%s:when", name), keys.when,
                           block->inputs.items[TEC_PROBE_EVENT]);
  }
}

void tec_plan_probes(TecPlanner *planner, const TecNode *probes) {
  if (!probes || !tec_node_expect(planner->diagnostics, probes, TEC_NODE_MAP, "`probes`")) return;
  TEC_EACH(item, probes->children) {
    if (!tec_planner_grow(planner, item->key->place)) return;
    tec_read_name(planner->reader, item->key, "a probe");
    const TecNode *node = item->value;
    if (node->kind == TEC_NODE_SCALAR) {
      TecNode *spelt_out = tec_node_new(planner->arena, TEC_NODE_MAP, node->place);
      tec_node_put(planner->arena, spelt_out, "from", node);
      node = spelt_out;
    }
    TecProbe probe = {.name = item->key->text};
    plan_probe(planner, &probe, node);
    g_hash_table_insert(planner->probes, (void *)probe.name,
                        GSIZE_TO_POINTER(planner->plan->probes.count + 1));
    TEC_APPEND(planner->arena, planner->plan->probes, probe);
  }
}

static void plan_result(TecPlanner *planner, TecSocket *output) {
  const TecNode *node = output->block->node;
  const char *name = tec_format(planner->arena, "%s.%s", output->block->path, output->port.name);
  TecBlock *block = tec_planner_block(planner, planner->top, &SIGNAL_PROBE,
                                      tec_format(planner->arena, "probe(%s)", name), node);
  tec_link(planner, (TecEndpoint){.socket = output},
           (TecEndpoint){.socket = block->inputs.items[TEC_PROBE_VALUE]}, block->path, node->place);
  tec_set_input_shape(block, TEC_PROBE_EVENT, TEC_SCALAR);
  TEC_APPEND(planner->arena, planner->plan->probes, (TecProbe){name, block, .store = true});
}

void tec_plan_results(TecPlanner *planner) {
  TecBlocks blocks = planner->plan->blocks;
  TEC_EACH(block, blocks) {
    TEC_EACH(output, (*block)->outputs) {
      if ((*output)->port.flags & TEC_RESULT) plan_result(planner, *output);
    }
  }
}
