#include "blocks/learning/rule.h"

#include "blocks/spiking/lists.h"

void tec_check_gate_and_bounds(TecBlock *block, size_t targets) {
  TecRule *rule = tec_config(block);
  if (tec_input_size(block, TEC_RULE_GATE) > 1)
    tec_set_input_shape(block, TEC_RULE_GATE, TEC_VECTOR(targets));
  TecNumbers bounds = tec_read_numbers(block, rule->bounds);
  if (!bounds.values) return;
  if (bounds.count != 2 || !(bounds.values[0] < bounds.values[1])) {
    tec_block_error(block, "bounds", "bounds are written [low, high], with low < high");
    return;
  }
  rule->low = bounds.values[0];
  rule->high = bounds.values[1];
}

void tec_check_rule(TecBlock *block) {
  TecShape weights = tec_input_shape(block, TEC_RULE_WEIGHTS);
  tec_check_gate_and_bounds(block, weights.axes[0]);
  tec_set_input_shape(block, TEC_RULE_PRE, TEC_VECTOR(weights.axes[1]));
  tec_set_input_shape(block, TEC_RULE_POST, TEC_VECTOR(weights.axes[0]));
}

void tec_require_times(const TecBlock *block, const char *const *keys) {
  for (; *keys && !tec_in_seconds(block); keys++) {
    if (!tec_given(block, *keys))
      tec_block_error(block, NULL, "`dt` has no unit, so give `%s` in the model's own", *keys);
  }
}

TecGate tec_gate(TecInstance *instance) {
  static const double OPEN = 1;
  const TecBlock *block = tec_block(instance);
  if (!tec_input_connected(block, TEC_RULE_GATE)) return (TecGate){&OPEN, 0};
  return (TecGate){tec_input(instance, TEC_RULE_GATE), tec_input_size(block, TEC_RULE_GATE) > 1};
}

size_t tec_weight_places(const TecWeights *weights) {
  return weights->starts ? weights->starts[weights->source_count]
                         : weights->target_count * weights->stride;
}

static void index_by_target(TecInstance *instance, TecEvents *events) {
  const TecWeights *weights = events->weights;
  const TecSynapseLine *lines = weights->arrivals->lines;
  size_t count = tec_weight_places(weights);
  size_t *starts = events->incoming_starts =
      tec_buffer(instance, weights->target_count + 2, sizeof(size_t));
  events->incoming_places = tec_buffer(instance, count, sizeof(uint32_t));
  events->incoming_lines = tec_buffer(instance, count, sizeof(uint32_t));
  for (size_t k = 0; k < count; k++) starts[weights->targets[k] + 2]++;
  for (size_t target = 0; target < weights->target_count; target++)
    starts[target + 2] += starts[target + 1];
  for (uint32_t line = 0; line < events->line_count; line++) {
    for (size_t k = lines[line].first; k < lines[line + 1].first; k++) {
      size_t slot = starts[weights->targets[k] + 1]++;
      events->incoming_places[slot] = (uint32_t)k;
      events->incoming_lines[slot] = line;
    }
  }
}

TecEvents tec_events(TecInstance *instance, const TecSpikes *pre, const TecSpikes *post) {
  const TecWeights *weights = tec_published(instance, TEC_RULE_WEIGHTS);
  TecEvents events = {
      weights, pre, post,
      .line_count = weights->arrivals ? weights->arrivals->line_count : weights->source_count};
  if (weights->starts && !weights->arrivals)
    tec_fail(instance, "these sparse weights carry no spikes");
  if (weights->arrivals && post) index_by_target(instance, &events);
  return events;
}

const uint32_t *tec_arrived(const TecEvents *events, size_t *count) {
  const TecArrivals *arrivals = events->weights->arrivals;
  *count = arrivals ? arrivals->count : events->pre->count;
  return arrivals ? arrivals->reached : events->pre->cells;
}

TecFan tec_fan_out(const TecEvents *events, size_t line) {
  const TecWeights *weights = events->weights;
  if (!weights->arrivals) return (TecFan){weights->target_count, line, .stride = weights->stride};
  size_t first = weights->arrivals->lines[line].first;
  return (TecFan){weights->arrivals->lines[line + 1].first - first, first, 1,
                  .ends = weights->targets + first};
}

TecFan tec_fan_in(const TecEvents *events, size_t target) {
  const TecWeights *weights = events->weights;
  if (!weights->arrivals)
    return (TecFan){weights->source_count, target * weights->stride, .stride = 1};
  const size_t *starts = events->incoming_starts + target;
  return (TecFan){starts[1] - starts[0], .places = events->incoming_places + starts[0],
                  .ends = events->incoming_lines + starts[0]};
}
