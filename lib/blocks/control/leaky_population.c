// Leaky neurons with fixed random synapses W among them (Modiri 2023, equations 1-2), by Euler's
// method: v += leak (-v + in + W rate), where rate = tanh v, and the plastic part gets `plastic`
// too.
#include "blocks/control/tall.h"
#include "blocks/reservoir/recurrent.h"
#include "blocks/signal/ports.h"
#include "numeric/vecmath.h"

enum { IN, PLASTIC, GIVEN_RATE };
enum { V, RATE, CHANGE };

typedef struct {
  int64_t neurons, fixed;
  double leak, radius, density;
  const TecExpr *weights;
  const TecProgram *weights_program;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, neurons, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many there are"),
    TEC_PARAM(Config, fixed, TEC_INTEGER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "how many, from the first on, the input `plastic` does not reach"),
    TEC_PARAM(Config, leak, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.2", .tunable = true,
              .help = "the step, in membrane time constants"),
    TEC_PARAM(Config, radius, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.9",
              .help = "the spectral radius of the fixed synapses"),
    TEC_PARAM(Config, density, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.1",
              .help = "the share of the neurons that each one hears through them"),
    TEC_PARAM(Config, weights, TEC_EXPRESSION,
              .help = "the fixed synapses themselves, receivers x senders, in place of a draw"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  if (config->fixed >= config->neurons) {
    tec_block_error(block, "fixed", "`fixed` must be less than `neurons`");
    return;
  }
  if (config->weights && (tec_given(block, "radius") || tec_given(block, "density")))
    tec_block_error(block, "weights",
                    "given `weights` are used as they are, without `radius` or `density`");
  TecShape all = TEC_VECTOR(config->neurons);
  tec_set_input_shape(block, IN, all);
  tec_set_input_shape(block, PLASTIC, TEC_VECTOR(config->neurons - config->fixed));
  tec_set_input_shape(block, GIVEN_RATE, all);
  for (size_t output = V; output <= CHANGE; output++) tec_set_output_shape(block, output, all);
  config->weights_program =
      tec_optional_array(block, config->weights, TEC_MATRIX(config->neurons, config->neurons));
}

typedef struct {
  const Config *config;
  const TecRecurrent *synapses;
  double strength;
  const double *in, *plastic, *sent;
  double *v, *rate, *change;
} Population;

TEC_KERNEL static void emit_rate(void *data) {
  const Population self = *(const Population *)data;
  size_t count = tec_padded((size_t)self.config->neurons);
#pragma omp simd
  for (size_t i = 0; i < count; i++) self.rate[i] = tec_tanh(self.v[i]);
}

TEC_KERNEL static void respond(void *data) {
  const Population *self = data;
  size_t neurons = (size_t)self->config->neurons;
  size_t fixed = (size_t)self->config->fixed;
  double leak = self->config->leak;
  double strength = self->strength;
  double *change = self->change;
  tec_recur(self->synapses, self->sent, change);
#pragma omp simd
  for (size_t i = 0; i < neurons; i++)
    change[i] = strength * change[i] + (self->in[i] - self->v[i]);
#pragma omp simd
  for (size_t i = fixed; i < neurons; i++) change[i] += self->plastic[i - fixed];
#pragma omp simd
  for (size_t i = 0; i < neurons; i++) self->v[i] += leak * change[i];
}

static const TecRecurrent *fixed_synapses(TecInstance *instance, const Config *config) {
  size_t neurons = (size_t)config->neurons;
  if (!config->weights) return tec_draw_recurrent(instance, neurons, config->density, "weights");
  return tec_given_recurrent(instance, neurons,
                             tec_evaluate(instance, config->weights_program, "weights", NULL));
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  bool has_own_rate = !tec_input_connected(block, GIVEN_RATE);
  Population *self = TEC_SELF(instance, Population);
  *self = (Population){config,
                       fixed_synapses(instance, config),
                       config->weights ? 1 : config->radius,
                       tec_input(instance, IN),
                       tec_input(instance, PLASTIC),
                       has_own_rate ? tec_output(instance, RATE) : tec_input(instance, GIVEN_RATE),
                       tec_output(instance, V),
                       tec_output(instance, RATE),
                       tec_output(instance, CHANGE)};
  if (has_own_rate || tec_output_used(block, RATE)) tec_on(instance, TEC_EMIT, emit_rate, self);
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_leaky_population_block = {
    "leaky_population",
    "Leaky recurrent neurons, of which one part takes feedback and plastic synapses.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT, "a current into every neuron"},
              {"plastic", TEC_SIGNAL, TEC_DIRECT, "a current into each neuron of the plastic part"},
              {"rate", TEC_SIGNAL, TEC_DIRECT,
               "what the neurons send, from `soma` cells; by default tanh v"}),
    TEC_PORTS({"v", TEC_SIGNAL, TEC_DIRECT | TEC_STATE, "the state, after this step's input"},
              {"rate", TEC_SIGNAL, TEC_ACTIVITY, "tanh v, before this step's input"},
              {"change", TEC_SIGNAL, TEC_DIRECT, "this step's change of v, divided by `leak`"}),
    .declare = declare,
    .build = build,
};
