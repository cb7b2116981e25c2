// Leaky rate units with fixed recurrent weights (Jaeger et al. 2007). In each step
// s <- (1 - leak) s + leak f(W s + W_in x + W_fb y + bias), where y is the previous step's
// feedback.
#include <string.h>

#include "blocks/reservoir/recurrent.h"
#include "blocks/signal/ports.h"
#include "numeric/spectrum.h"
#include "numeric/vecmath.h"
#include "numeric/vector.h"

enum { IN, FEEDBACK, INPUT_COUNT };
enum { TANH, SIGMOID, RELU, LINEAR };

typedef struct {
  int64_t units;
  double leak, radius, density;
  int activation;
  const TecExpr *weights, *input_weights, *feedback_weights, *bias, *initial;
  const TecProgram *matrix, *projections[INPUT_COUNT], *offsets, *start;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, units, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many units"),
    TEC_PARAM(Config, leak, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "1", .tunable = true,
              .help = "the share of the state that each step replaces; dt/tau"),
    TEC_PARAM(Config, radius, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.9",
              .tunable = true,
              .help = "the spectral radius; given `weights` are scaled only if it is given too"),
    TEC_PARAM(Config, density, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.1",
              .help = "the share of the units that each one hears"),
    TEC_PARAM(Config, activation, TEC_CHOICE,
              .choices = (const char *const[]){"tanh", "sigmoid", "relu", "linear", NULL},
              .fallback = "tanh", .help = "the units' nonlinearity"),
    TEC_PARAM(Config, weights, TEC_EXPRESSION,
              .help = "receivers x senders, in place of sparse normal ones"),
    TEC_PARAM(Config, input_weights, TEC_EXPRESSION, .fallback = "normal(0, 0.5/sqrt(channels))",
              .help = "units x channels, where `channels` is the size of the input"),
    TEC_PARAM(Config, feedback_weights, TEC_EXPRESSION, .fallback = "uniform(-1, 1)",
              .help = "the same for the feedback"),
    TEC_PARAM(Config, bias, TEC_EXPRESSION, .fallback = "normal(0, 0.8)",
              .help = "each unit's constant input"),
    TEC_PARAM(Config, initial, TEC_EXPRESSION, .fallback = "0",
              .help = "the state at the start, and after a reset"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape each = TEC_VECTOR(config->units);
  tec_set_output_shape(block, 0, each);
  config->offsets = tec_block_array(block, config->bias, TEC_NO_VARIABLES, &each);
  config->start = tec_block_array(block, config->initial, TEC_NO_VARIABLES, &each);
  if (config->density == 0)
    tec_block_error(block, "density", "`density` must be positive; `radius: 0` cuts all weights");
  if (!config->weights) return;
  if (tec_given(block, "density"))
    tec_block_error(block, "density", "given `weights` leave nothing for `density` to do");
  config->matrix = tec_block_array(block, config->weights, TEC_NO_VARIABLES,
                                   &TEC_MATRIX(config->units, config->units));
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  for (size_t port = 0; port < INPUT_COUNT; port++) {
    if (!tec_input_connected(block, port)) continue;
    double channels = (double)tec_input_size(block, port);
    TecVariable variable = {
        "channels", .constant = tec_copy(tec_block_arena(block), &channels, sizeof channels)};
    TecShape shape =
        channels == 1 ? TEC_VECTOR(config->units) : TEC_MATRIX(config->units, channels);
    config->projections[port] =
        tec_block_array(block, port == IN ? config->input_weights : config->feedback_weights,
                        (TecVariables){&variable, 1}, &shape);
  }
}

typedef struct {
  size_t channels;        // 0 if unconnected
  const double *values;   // that it carries
  const double *columns;  // of its weights, each padded
} Projection;

typedef struct {
  const Config *config;
  const TecRecurrent *matrix;
  double own_radius;  // of `matrix`; 0 if it is used as given
  Projection projections[INPUT_COUNT];
  const double *bias, *feedback;
  double *state, *drive, *previous_feedback;
} Reservoir;

TEC_INLINE void relax(const Reservoir *self, size_t units, int activation) {
  double leak = self->config->leak;
  double *state = self->state;
  const double *drive = self->drive;
#pragma omp simd
  for (size_t i = 0; i < tec_padded(units); i++) {
    double rate = drive[i];
    if (activation == TANH) rate = tec_tanh(rate);
    if (activation == SIGMOID) rate = tec_sigmoid(rate);
    if (activation == RELU) rate = tec_max(0, rate);
    state[i] = (1 - leak) * state[i] + leak * rate;
  }
  if (activation == SIGMOID) memset(state + units, 0, (tec_padded(units) - units) * sizeof *state);
}

TEC_KERNEL static void respond(void *data) {
  const Reservoir *self = data;
  size_t units = (size_t)self->config->units;
  size_t padded = tec_padded(units);
  double *drive = self->drive;
  double gain = self->own_radius > 0 ? self->config->radius / self->own_radius : 1;
  tec_recur(self->matrix, self->state, drive);
#pragma omp simd
  for (size_t i = 0; i < padded; i++) drive[i] = gain * drive[i] + self->bias[i];
  for (size_t port = 0; port < INPUT_COUNT; port++) {
    const Projection *projection = &self->projections[port];
    for (size_t k = 0; k < projection->channels; k++) {
      const double *column = projection->columns + k * padded;
      double value = projection->values[k];
#pragma omp simd
      for (size_t i = 0; i < padded; i++) drive[i] += value * column[i];
    }
  }
  if (self->config->activation == TANH) relax(self, units, TANH);
  if (self->config->activation == SIGMOID) relax(self, units, SIGMOID);
  if (self->config->activation == RELU) relax(self, units, RELU);
  if (self->config->activation == LINEAR) relax(self, units, LINEAR);
}

static void hold_feedback(void *data) {
  const Reservoir *self = data;
  memcpy(self->previous_feedback, self->feedback,
         self->projections[FEEDBACK].channels * sizeof(double));
}

static Projection draw_projection(TecInstance *instance, size_t port, const char *purpose) {
  const Config *config = tec_params(instance);
  if (!config->projections[port]) return (Projection){0};
  size_t units = (size_t)config->units;
  size_t channels = tec_input_size(tec_block(instance), port);
  const double *rows =
      tec_evaluate(instance, config->projections[port], purpose, (const double *[]){NULL});
  double *columns = tec_doubles(instance, channels * tec_padded(units));
  for (size_t i = 0; i < units; i++) {
    for (size_t k = 0; k < channels; k++) columns[k * tec_padded(units) + i] = *rows++;
  }
  return (Projection){channels, tec_input(instance, port), columns};
}

static void build_matrix(TecInstance *instance, Reservoir *self) {
  const Config *config = self->config;
  size_t units = (size_t)config->units;
  if (!config->weights) {
    self->matrix = tec_draw_recurrent(instance, units, config->density, "weights");
    self->own_radius = 1;
    return;
  }
  const double *given = tec_evaluate(instance, config->matrix, "weights", NULL);
  self->matrix = tec_given_recurrent(instance, units, given);
  if (!tec_given(tec_block(instance), "radius")) return;
  self->own_radius = tec_spectral_radius(given, units);
  if (!(self->own_radius > 0))
    tec_fail(instance, "its `weights` have no spectral radius to scale; leave out `radius`");
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t units = (size_t)config->units;
  Reservoir *self = TEC_SELF(instance, Reservoir);
  *self = (Reservoir){config,
                      .projections = {draw_projection(instance, IN, "input_weights"),
                                      draw_projection(instance, FEEDBACK, "feedback_weights")},
                      .bias = tec_evaluate(instance, config->offsets, "bias", NULL),
                      .state = tec_output(instance, 0), .drive = tec_doubles(instance, units)};
  build_matrix(instance, self);
  memcpy(self->state, tec_evaluate(instance, config->start, "initial", NULL),
         units * sizeof(double));
  tec_on(instance, TEC_RESPOND, respond, self);
  Projection *feedback = &self->projections[FEEDBACK];
  if (feedback->channels == 0) return;
  self->feedback = feedback->values;
  feedback->values = self->previous_feedback =
      tec_state(instance, "feedback", feedback->channels, TEC_DYNAMIC);
  tec_on(instance, TEC_ADVANCE, hold_feedback, self);
}

const TecBlockType tec_reservoir_block = {
    "reservoir",
    "Leaky rate units with fixed, sparse, random recurrent weights: an echo state network.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT, "the input, which acts in the same step"},
              {"feedback", TEC_SIGNAL, 0, "a readout's output, which acts in the next step"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT | TEC_STATE, "the units' states"}),
    .declare = declare,
    .check = check,
    .build = build,
};
