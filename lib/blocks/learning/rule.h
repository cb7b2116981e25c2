// What learning rules share: a gate, bounds, and one way to walk dense and sparse weights.
#pragma once

#include "blocks/signal/ports.h"
#include "blocks/spiking/arrivals.h"
#include "tectum/kernel.h"

// A rule's inputs start with these, and its configuration with a TecRule.
enum { TEC_RULE_GATE, TEC_RULE_WEIGHTS, TEC_RULE_PRE, TEC_RULE_POST, TEC_RULE_FIRST_OWN };

typedef struct {
  const TecExpr *bounds;
  double low, high;
} TecRule;

// clang-format off
#define TEC_GATE_PORT {"gate", TEC_SIGNAL, 0, "multiplies each change: one value, or one per target; by default 1"}
#define TEC_WEIGHTS_PORT(flags) {"weights", TEC_WEIGHTS, flags, "a connection gives them by naming this rule in `learn`"}
#define TEC_RULE_PORTS(kind, what) TEC_GATE_PORT, TEC_WEIGHTS_PORT(TEC_REQUIRED), \
  {"pre", kind, TEC_REQUIRED, "the sources' " what ", which `learn` connects"},   \
  {"post", kind, TEC_REQUIRED, "the targets' " what ", which `learn` connects"}
// clang-format on
#define TEC_BOUNDS_PARAM                                                \
  TEC_PARAM(TecRule, bounds, TEC_EXPRESSION, .fallback = "[-inf, inf]", \
            .help = "[low, high], which a weight that changes is kept within")

// Reads the bounds, and sizes the gate for this many targets.
void tec_check_gate_and_bounds(TecBlock *block, size_t targets);
// The same, and sizes `pre` and `post`, by the weights.
void tec_check_rule(TecBlock *block);

// Defaults in seconds mean nothing if `dt` has no unit, so then the spec must give these keys.
void tec_require_times(const TecBlock *block, const char *const *keys);

typedef struct {
  const double *values;
  size_t stride;
} TecGate;

TecGate tec_gate(TecInstance *instance);

TEC_INLINE double tec_gate_at(TecGate gate, size_t target) {
  return gate.values[target * gate.stride];
}

// NaN stays NaN, for the engine to notice.
TEC_INLINE double tec_bounded(const TecRule *rule, double weight) {
  return tec_min(rule->high, tec_max(rule->low, weight));
}

// How many places `values` has: one per synapse, and any padding of dense rows.
size_t tec_weight_places(const TecWeights *weights);

// The synapses that meet in one cell, or in one line of sparse weights.
typedef struct {
  size_t count, first, stride;
  const uint32_t *places;  // NULL if they lie `stride` apart from `first` on
  const uint32_t *ends;    // the target or line at each one's other end; NULL if they count up
} TecFan;

TEC_INLINE size_t tec_fan_place(const TecFan *fan, size_t n) {
  return fan->places ? fan->places[n] : fan->first + n * fan->stride;
}

TEC_INLINE size_t tec_fan_end(const TecFan *fan, size_t n) {
  return fan->ends ? fan->ends[n] : n;
}

// Weights as rules that follow spikes see them. In dense weights each source is a line.
typedef struct {
  const TecWeights *weights;
  const TecSpikes *pre, *post;
  size_t line_count;
  size_t *incoming_starts;  // by target, into the next two
  uint32_t *incoming_places, *incoming_lines;
} TecEvents;

// `pre` and `post` are NULL for a rule that ignores that side's spikes.
TecEvents tec_events(TecInstance *instance, const TecSpikes *pre, const TecSpikes *post);
// The lines that a spike reached in this step.
const uint32_t *tec_arrived(const TecEvents *events, size_t *count);
TecFan tec_fan_out(const TecEvents *events, size_t line);
TecFan tec_fan_in(const TecEvents *events, size_t target);
