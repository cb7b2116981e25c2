// Voelker, Crawford and Eliasmith (2014): de/dt = rate post (pre - e). It moves either the rows of
// a connection's weights, or the encoders of an ensemble.
#include <math.h>

#include "blocks/learning/hebbian.h"

enum { ENSEMBLE = TEC_RULE_FIRST_OWN };

static const TecParam PARAMS[] = {TEC_HEBBIAN_PARAMS, {0}};

static void check(TecBlock *block) {
  bool has_ensemble = tec_input_connected(block, ENSEMBLE);
  if (has_ensemble == tec_input_connected(block, TEC_RULE_WEIGHTS)) {
    tec_block_error(block, NULL,
                    "a `voja` learns one thing: name it in a connection's `learn`, or connect an "
                    "ensemble to its input `ensemble`");
  } else if (!has_ensemble) {
    tec_check_rule(block);
  } else if (tec_input_connected(block, TEC_RULE_POST)) {
    tec_block_error(block, NULL,
                    "the `ensemble` gives its own activity, so nothing goes to `post`");
  } else {
    tec_check_gate_and_bounds(block, tec_sender_activity_size(block, ENSEMBLE));
    tec_set_input_shape(block, TEC_RULE_PRE, tec_input_shape(block, ENSEMBLE));
  }
}

static void derive(void *data) {
  const TecHebbian *self = data;
  for (size_t i = 0; i < self->weights->target_count; i++)
    self->growth[i] = self->decay[i] = self->post[i];
}

// The arrays of encoders are dimensions x `padded`.
typedef struct {
  const TecHebbianConfig *config;
  const TecPopulation *population;
  TecGate gate;
  const double *pre, *post;
  double *directions;  // the encoders over `lengths`
  double *lengths;     // of the ensemble's own encoders: gain / radius
  size_t padded;
  double dt;
} Encoders;

static void show_encoders(void *data) {
  const Encoders *self = data;
  for (size_t k = 0; k < self->population->dimensions; k++) {
    for (size_t i = 0; i < self->population->neurons; i++)
      self->population->encoders[k * self->padded + i] =
          self->lengths[i] * self->directions[k * self->padded + i];
  }
}

static void move_encoders(void *data) {
  const Encoders *self = data;
  for (size_t k = 0; k < self->population->dimensions; k++) {
    double *row = self->directions + k * self->padded;
    for (size_t i = 0; i < self->population->neurons; i++) {
      double step = self->config->rate * self->dt * tec_gate_at(self->gate, i) * self->post[i];
      if (step != 0)
        row[i] = tec_bounded(&self->config->rule, row[i] + step * (self->pre[k] - row[i]));
    }
  }
}

static void build_encoders(TecInstance *instance, const TecPopulation *population) {
  size_t padded = tec_padded(population->neurons);
  size_t dimensions = population->dimensions;
  Encoders *self = TEC_SELF(instance, Encoders);
  *self = (Encoders){
      tec_params(instance),
      population,
      tec_gate(instance),
      tec_input(instance, TEC_RULE_PRE),
      tec_filter_activity(instance, "post_trace", population->activity, population->neurons),
      tec_state(instance, "encoders", dimensions * padded, TEC_LEARNED),
      tec_doubles(instance, padded),
      padded,
      tec_clock(instance)->dt};
  for (size_t i = 0; i < population->neurons; i++) {
    for (size_t k = 0; k < dimensions; k++)
      self->lengths[i] = hypot(self->lengths[i], population->encoders[k * padded + i]);
    for (size_t k = 0; k < dimensions && self->lengths[i] > 0; k++)
      self->directions[k * padded + i] = population->encoders[k * padded + i] / self->lengths[i];
  }
  tec_on(instance, TEC_EMIT, show_encoders, self);
  tec_on(instance, TEC_LEARN, move_encoders, self);
}

static void build(TecInstance *instance) {
  const TecPopulation *population = tec_published(instance, ENSEMBLE);
  if (population) {
    build_encoders(instance, population);
  } else {
    tec_build_hebbian(instance, derive);
  }
}

const TecBlockType tec_voja_block = {
    "voja",
    "Turns the encoders or weights of active cells towards the present input.",
    PARAMS,
    sizeof(TecHebbianConfig),
    TEC_PORTS(TEC_GATE_PORT, TEC_WEIGHTS_PORT(0),
              {"pre", TEC_SIGNAL, TEC_REQUIRED, "the vector to turn towards"},
              {"post", TEC_SIGNAL, 0, "the targets' activity, which `learn` connects"},
              {"ensemble", TEC_POPULATION, 0,
               "instead of weights: the ensemble whose encoders it learns"}),
    .check = check,
    .build = build,
};
