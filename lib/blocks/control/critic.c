// Learns the gradient L of the cost to go of dx/dt = f + g u (Modiri 2023, equations 22-26), by a
// Kalman filter or normalised descent on the residual d = x^T Q x + u^T R u + L . (f + g u).
// Tied readout: L = E^T (w z), a true gradient when the reservoir has no memory. Free: L = W z.
#include <math.h>
#include <string.h>

#include "blocks/control/cost.h"
#include "blocks/control/echo.h"
#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { STATE, APPLIED, DRIFT, GAIN };
enum { CONTROL, GRADIENT, RESIDUAL, WEIGHTS };
enum { TIED, FREE };
enum { DESCENT, KALMAN };
enum { MOST_FILTERED_WEIGHTS = 2000 };

// The Kalman filter's first variance of each weight: next to no prior belief.
static const double START_VARIANCE = 1e4;

typedef struct {
  const TecExpr *q, *r, *start_gain;
  int64_t warmup;
  double rate, floor;
  int readout, solver;
  TecEchoConfig echo;
  TecCost cost;
  const double *start_matrix;
} Config;

static const char *const READOUTS[] = {"tied", "free", NULL};
static const char *const SOLVERS[] = {"descent", "kalman", NULL};

static const TecParam PARAMS[] = {
    TEC_COST_PARAMS(Config),
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.1",
              .tunable = true,
              .help = "the variance by which each weight may wander in a step; for `descent`, the "
                      "share of the residual that one step removes"),
    TEC_PARAM(Config, floor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-10",
              .help = "added to the squared length that updates are divided by"),
    TEC_PARAM(Config, readout, TEC_CHOICE, .choices = READOUTS, .fallback = "tied",
              .help = "`free` is the paper's; it can zero the residual with a wrong gradient"),
    TEC_PARAM(Config, solver, TEC_CHOICE, .choices = SOLVERS, .fallback = "kalman",
              .help = "`descent` is the paper's, and cheaper; it fails if the cost to go is far "
                      "steeper in some directions than in others"),
    TEC_PARAM(Config, warmup, TEC_INTEGER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "for this many steps of learning, `control` is the one of `start_gain`"),
    TEC_START_GAIN_PARAM(Config),
    TEC_ECHO_PARAMS(Config),
    {0},
};

// The applied control may come from this block's own output, so its shape cannot be waited for.
static void declare(TecBlock *block) {
  tec_set_input_shape(block, APPLIED, TEC_SCALAR);
  tec_set_output_shape(block, RESIDUAL, TEC_SCALAR);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  size_t states = tec_input_size(block, STATE);
  size_t entries = tec_input_connected(block, GAIN) ? tec_input_size(block, GAIN) : states * states;
  TecShape gain = tec_input_shape(block, GAIN);
  if (entries % states != 0 || (gain.rank == 2 && gain.axes[0] != states)) {
    tec_block_error(block, NULL, "`gain` needs one row for each of the %zu states, but has %s",
                    states, tec_shape_text(tec_block_arena(block), gain));
    return;
  }
  config->cost = (TecCost){states, .controls = entries / states};
  tec_read_cost(block, config->q, config->r, &config->cost);
  config->start_matrix =
      tec_constant_matrix(block, "start_gain", config->start_gain, config->cost.controls, states);
  tec_echo_check(block, &config->echo, states);
  tec_set_input_shape(block, APPLIED, TEC_VECTOR(config->cost.controls));
  tec_set_input_shape(block, DRIFT, TEC_VECTOR(states));
  tec_set_output_shape(block, CONTROL, TEC_VECTOR(config->cost.controls));
  tec_set_output_shape(block, GRADIENT, TEC_VECTOR(states));
  tec_set_output_shape(block, WEIGHTS,
                       config->readout == TIED ? TEC_VECTOR(config->echo.units)
                                               : TEC_MATRIX(states, config->echo.units));
  if (config->solver == KALMAN && tec_output_size(block, WEIGHTS) > MOST_FILTERED_WEIGHTS)
    tec_block_error(block, "solver",
                    "the solver `kalman` is limited to %d weights; `descent` is not",
                    MOST_FILTERED_WEIGHTS);
}

typedef struct {
  const Config *config;
  TecEcho echo;
  const double *state, *applied, *drift;
  const double *gain;  // NULL for the identity
  double *control, *gradient, *residual, *weights;
  double *warmed;  // steps of learning so far, away from x = 0
  size_t weight_count;
  double *covariance;                                     // of the weights, for the Kalman filter
  double *by_weight, *direction, *by_control, *velocity;  // working space
  double *held_gain, state_cost;  // kept for the residual, later in the step
} Critic;

TEC_INLINE double quadratic(const double *matrix, const double *x, size_t size) {
  double sum = 0;
  for (size_t i = 0; i < size; i++) sum += x[i] * tec_dot_inline(matrix + i * size, x, size);
  return sum;
}

// The gradient, and the control that is best by it: -inverse(R) g^T L / 2.
TEC_KERNEL static void judge(void *data) {
  Critic *self = data;
  const TecCost *cost = &self->config->cost;
  const TecTall *encoder = &self->echo.encoder;
  const double *z = tec_echo_step(&self->echo, self->state);
  size_t units = encoder->rows;
  if (self->config->readout == TIED) {
#pragma omp simd
    for (size_t i = 0; i < encoder->stride; i++) self->by_weight[i] = self->weights[i] * z[i];
    for (size_t i = 0; i < cost->states; i++) {
      self->gradient[i] =
          tec_dot_inline(encoder->values + i * encoder->stride, self->by_weight, encoder->stride);
    }
  } else {
    tec_matrix_vector(self->gradient, self->weights, cost->states, units, units, z);
  }
  self->state_cost = quadratic(cost->q, self->state, cost->states);
  if (self->gain)
    memcpy(self->held_gain, self->gain, cost->states * cost->controls * sizeof(double));
  const double *slope = self->gain ? self->by_control : self->gradient;
  for (size_t k = 0; self->gain && k < cost->controls; k++) {
    self->by_control[k] = 0;
    for (size_t i = 0; i < cost->states; i++)
      self->by_control[k] += self->gain[i * cost->controls + k] * self->gradient[i];
  }
  for (size_t k = 0; k < cost->controls; k++) {
    self->control[k] =
        -0.5 * tec_dot_inline(cost->r_inverse + k * cost->controls, slope, cost->controls);
  }
}

// The Bellman equation also has solutions that are unstable. Judging a stable control first leads
// to the stable one (Kleinman 1968).
static void keep_start_control(void *data) {
  const Critic *self = data;
  const Config *config = self->config;
  size_t states = config->cost.states;
  for (size_t k = 0; *self->warmed < (double)config->warmup && k < config->cost.controls; k++)
    self->control[k] = -tec_dot(config->start_matrix + k * states, self->state, states);
}

static void warm_up(void *data) {
  const Critic *self = data;
  *self->warmed += self->state_cost > 0;
}

static void take_residual(void *data) {
  const Critic *self = data;
  const TecCost *cost = &self->config->cost;
  size_t controls = cost->controls;
  for (size_t i = 0; i < cost->states; i++) {
    self->velocity[i] =
        self->drift[i] +
        (self->gain ? tec_dot_inline(self->held_gain + i * controls, self->applied, controls)
                    : self->applied[i]);
  }
  *self->residual = self->state_cost + quadratic(cost->r, self->applied, controls) +
                    tec_dot_inline(self->gradient, self->velocity, cost->states);
}

// Leaves in `by_weight` the residual's slope s along each weight. Returns floor + |s|^2.
TEC_INLINE double take_slope(const Critic *self) {
  const TecTall *encoder = &self->echo.encoder;
  const double *z = self->echo.features;
  double *slope = self->by_weight;
  if (self->config->readout == TIED) {
    tec_tall_apply(encoder, self->velocity, NULL, slope);
#pragma omp simd
    for (size_t i = 0; i < encoder->stride; i++) slope[i] *= z[i];
  } else {
    for (size_t k = 0; k < encoder->columns; k++) {
      for (size_t i = 0; i < encoder->rows; i++)
        slope[k * encoder->rows + i] = self->velocity[k] * z[i];
    }
  }
  return self->config->floor + tec_dot_inline(slope, slope, tec_padded(self->weight_count));
}

TEC_KERNEL static void descend(void *data) {
  const Critic *self = data;
  double step = -self->config->rate * *self->residual / take_slope(self);
#pragma omp simd
  for (size_t i = 0; i < self->weight_count; i++) self->weights[i] += step * self->by_weight[i];
}

// The weights take a random walk, and the residual measures them with variance floor + |s|^2.
static void filter(void *data) {
  const Critic *self = data;
  size_t count = self->weight_count;
  double variance = take_slope(self);
  tec_matrix_vector(self->direction, self->covariance, count, count, count, self->by_weight);
  double scale = 1 / sqrt(variance + tec_dot(self->by_weight, self->direction, count));
  // Both factors of the outer product are scaled alike, so the covariance stays exactly symmetric.
  for (size_t i = 0; i < count; i++) self->direction[i] *= scale;
  tec_add_scaled(self->weights, -*self->residual * scale, self->direction, count);
  tec_add_outer(self->covariance, count, count, count, -1, self->direction, self->direction);
  for (size_t i = 0; i < count; i++) self->covariance[i * count + i] += self->config->rate;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t count = tec_output_size(tec_block(instance), WEIGHTS);
  Critic *self = TEC_SELF(instance, Critic);
  *self = (Critic){
      .config = config,
      .echo = tec_echo(instance, &config->echo, config->cost.states),
      .state = tec_input(instance, STATE),
      .applied = tec_input(instance, APPLIED),
      .drift = tec_input(instance, DRIFT),
      .gain = tec_input_connected(tec_block(instance), GAIN) ? tec_input(instance, GAIN) : NULL,
      .control = tec_output(instance, CONTROL),
      .gradient = tec_output(instance, GRADIENT),
      .residual = tec_output(instance, RESIDUAL),
      .weights = tec_output(instance, WEIGHTS),
      .weight_count = count,
      .by_weight = tec_doubles(instance, count),
      .by_control = tec_doubles(instance, config->cost.controls),
      .velocity = tec_doubles(instance, config->cost.states),
      .held_gain = tec_doubles(instance, config->cost.states * config->cost.controls),
  };
  tec_on(instance, TEC_RESPOND, judge, self);
  if (config->warmup > 0) {
    self->warmed = tec_state(instance, "warmed", 1, TEC_LEARNED);
    tec_on(instance, TEC_RESPOND, keep_start_control, self);
    tec_on(instance, TEC_LEARN, warm_up, self);
  }
  tec_on(instance, TEC_ADVANCE, take_residual, self);
  tec_on(instance, TEC_LEARN, config->solver == KALMAN ? filter : descend, self);
  if (config->solver != KALMAN) return;
  self->direction = tec_doubles(instance, count);
  self->covariance = tec_state(instance, "covariance", count * count, TEC_LEARNED);
  for (size_t i = 0; i < count; i++) self->covariance[i * count + i] = START_VARIANCE;
}

const TecBlockType tec_critic_block = {
    "critic",
    "A reservoir that learns the gradient of the cost to go of a plant dx/dt = f + g u.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"state", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "x, which should go to zero"},
              {"applied", TEC_SIGNAL, TEC_REQUIRED, "u, the control that the plant is given"},
              {"drift", TEC_SIGNAL, TEC_REQUIRED, "f, the plant's motion without control"},
              {"gain", TEC_SIGNAL, TEC_DIRECT, "g, states x controls; by default the identity"}),
    TEC_PORTS({"control", TEC_SIGNAL, TEC_DIRECT, "the best control by the present gradient"},
              {"gradient", TEC_SIGNAL, TEC_DIRECT, "of the cost to go, at x"},
              {"residual", TEC_SIGNAL, TEC_STATE, "the Bellman residual of the step before"},
              {"weights", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "the readout"}),
    .declare = declare,
    .check = check,
    .build = build,
};
