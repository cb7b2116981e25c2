// u = W z - K x, where W learns to give the critic's best control (Modiri 2023, equations 27-28):
// W -= rate (u - target) z^T / (floor + |z|^2).
#include "blocks/control/cost.h"
#include "blocks/control/echo.h"
#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { STATE, TARGET };
enum { CONTROL, WEIGHTS };

typedef struct {
  double rate, floor;
  const TecExpr *start_gain;
  TecEchoConfig echo;
  const double *gain;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.002",
              .tunable = true, .help = "the learning rate; keep it below the critic's"),
    TEC_PARAM(Config, floor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-6",
              .help = "added to the squared length that updates are divided by"),
    TEC_START_GAIN_PARAM(Config),
    TEC_ECHO_PARAMS(Config),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  size_t states = tec_input_size(block, STATE);
  size_t controls = tec_input_size(block, TARGET);
  config->gain = tec_constant_matrix(block, "start_gain", config->start_gain, controls, states);
  tec_echo_check(block, &config->echo, states);
  tec_set_output_shape(block, CONTROL, TEC_VECTOR(controls));
  tec_set_output_shape(block, WEIGHTS, TEC_MATRIX(controls, config->echo.units));
}

typedef struct {
  const Config *config;
  TecEcho echo;
  size_t controls;
  const double *state, *target;
  double *control, *weights, *excess;
} Actor;

TEC_KERNEL static void act(void *data) {
  const Actor *self = data;
  const double *z = tec_echo_step(&self->echo, self->state);
  size_t units = self->echo.encoder.rows;
  size_t states = self->echo.encoder.columns;
  for (size_t k = 0; k < self->controls; k++) {
    self->control[k] = tec_dot_inline(self->weights + k * units, z, units) -
                       tec_dot_inline(self->config->gain + k * states, self->state, states);
  }
}

static void learn(void *data) {
  const Actor *self = data;
  const double *z = self->echo.features;
  size_t units = self->echo.encoder.rows;
  for (size_t k = 0; k < self->controls; k++) self->excess[k] = self->control[k] - self->target[k];
  tec_add_outer(self->weights, self->controls, units, units,
                -self->config->rate / (self->config->floor + tec_dot(z, z, units)), self->excess,
                z);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  size_t controls = tec_output_size(block, CONTROL);
  Actor *self = TEC_SELF(instance, Actor);
  *self = (Actor){config,
                  tec_echo(instance, &config->echo, tec_input_size(block, STATE)),
                  controls,
                  tec_input(instance, STATE),
                  tec_input(instance, TARGET),
                  tec_output(instance, CONTROL),
                  tec_output(instance, WEIGHTS),
                  tec_doubles(instance, controls)};
  tec_on(instance, TEC_RESPOND, act, self);
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_actor_block = {
    "actor",
    "A reservoir that learns to give the control which a critic holds to be best.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"state", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "x, which should go to zero"},
              {"target", TEC_SIGNAL, TEC_REQUIRED, "the critic's `control`"}),
    TEC_PORTS({"control", TEC_SIGNAL, TEC_DIRECT, "u"},
              {"weights", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "the readout"}),
    .check = check,
    .build = build,
};
