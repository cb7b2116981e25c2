// Neurons that represent a vector x (Eliasmith and Anderson 2003). Neuron i receives the current
// gain_i (e_i . x / radius + direct_i) + bias_i, and responds within the step.
#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/nef/neuron_models.h"
#include "blocks/nef/scatter.h"
#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { IN, DIRECT_IN };
enum { OUT, ACTIVITY, SPIKES, VOLTAGE };

typedef struct {
  int64_t neurons, dimensions;
  int model;
  double radius, tau_rc, tau_ref, min_voltage;
  const TecExpr *max_rates, *intercepts, *encoders, *gain, *bias, *voltage, *eval_points;
  const TecProgram *tuning[2];  // max_rates and intercepts, or gain and bias
  const TecProgram *directions, *start, *points;
  size_t point_count;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, neurons, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many neurons"),
    TEC_PARAM(Config, dimensions, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "the length of the represented vector"),
    TEC_PARAM(Config, model, TEC_CHOICE,
              .choices = (const char *const[]){"lif", "lif_rate", "poisson", NULL},
              .fallback = "lif",
              .help = "spiking LIF, its steady rate, or random spikes at a sigmoid rate"),
    TEC_PARAM(Config, radius, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "the largest vector that it represents well"),
    TEC_PARAM(Config, max_rates, TEC_EXPRESSION, .unit = TEC_RATE, .fallback = "uniform(200, 400)",
              .help = "each neuron's rate at the radius, along its encoder"),
    TEC_PARAM(Config, intercepts, TEC_EXPRESSION, .fallback = "uniform(-1, 0.9)",
              .help = "where each starts to fire (a sigmoid's midpoint), in units of the radius"),
    TEC_PARAM(Config, gain, TEC_EXPRESSION,
              .help = "with `bias`, explicit tuning in place of rates and intercepts"),
    TEC_PARAM(Config, bias, TEC_EXPRESSION, .help = "the constant current"),
    TEC_PARAM(Config, encoders, TEC_EXPRESSION,
              .help = "neurons x dimensions, scaled to length 1 unless `gain` is given; by default "
                      "spread over the sphere"),
    TEC_PARAM(Config, tau_rc, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .fallback = "20 ms", .help = "the membrane time constant"),
    TEC_PARAM(
        Config, tau_ref, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
        .fallback = "2 ms",
        .help = "the refractory period; for poisson, 1/(the sigmoid's ceiling), by default 2.5 ms"),
    TEC_PARAM(Config, min_voltage, TEC_NUMBER, .fallback = "0",
              .help = "the floor of the voltage, where reset is 0 and threshold 1"),
    TEC_PARAM(Config, voltage, TEC_EXPRESSION, .fallback = "uniform(0, 1)",
              .help = "the initial voltages"),
    TEC_PARAM(Config, eval_points, TEC_EXPRESSION,
              .help = "the vectors that decoders are fitted on, one per row, or how many to spread "
                      "over the ball"),
    {0},
};

// Why `value` cannot be a maximum rate (or else an intercept), or NULL.
static const char *objection(const TecBlock *block, TecArena *arena, double value, bool is_rate,
                             bool is_bound) {
  const Config *config = tec_config(block);
  double slack = is_bound ? 1e-12 : 0;
  if (!is_rate)
    return value < 1 + slack ? NULL
                             : tec_format(arena, "an intercept must be below 1, not %g", value);
  double lowest = config->model == TEC_POISSON ? 0.5 / config->tau_ref : 0;
  if (!(value * config->tau_ref < 1 + slack)) {
    return tec_format(
        arena, "a maximum rate of %g Hz cannot be reached: `tau_ref` keeps rates below %g Hz",
        value, 1 / config->tau_ref);
  }
  if (config->model != TEC_LIF_RATE && value * tec_dt(block) > 1 + 1e-12) {
    return tec_format(
        arena, "a maximum rate of %g Hz cannot be reached: one spike per step of `dt` is %g Hz",
        value, 1 / tec_dt(block));
  }
  return value > lowest - slack * 1e3
             ? NULL
             : tec_format(arena, "a maximum rate must be above %g Hz, not %g", lowest, value);
}

// Checks constants, and the bounds of a uniform draw. Other draws are checked for each seed.
static void check_tuning(TecBlock *block, const TecExpr *expr, bool is_rate) {
  bool is_uniform =
      expr->kind == TEC_EXPR_CALL && strcmp(expr->name, "uniform") == 0 && expr->count >= 2;
  for (size_t k = 0; k < (is_uniform ? 2 : 1); k++) {
    const TecProgram *program =
        tec_block_array(block, is_uniform ? expr->args[k] : expr, TEC_NO_VARIABLES, NULL);
    const double *values = program ? tec_program_constant(program) : NULL;
    for (size_t i = 0; values && i < tec_shape_size(tec_program_shape(program)); i++) {
      const char *problem =
          objection(block, tec_block_arena(block), values[i], is_rate, is_uniform);
      if (!problem) continue;
      const char *rate_key = tec_given(block, "max_rates") ? "max_rates" : "tau_ref";
      tec_block_error(block, is_rate ? rate_key : "intercepts", "%s", problem);
      return;
    }
  }
}

static void declare_tuning(TecBlock *block, Config *config) {
  TecShape each = TEC_VECTOR(config->neurons);
  if (!config->gain != !config->bias) {
    tec_block_error(block, config->gain ? "gain" : "bias", "`gain` and `bias` go together");
  } else if (config->gain && (tec_given(block, "max_rates") || tec_given(block, "intercepts"))) {
    tec_block_error(block, "gain",
                    "give `gain` and `bias`, or `max_rates` and `intercepts`, not both");
  } else {
    config->tuning[0] = tec_block_array(block, config->gain ? config->gain : config->max_rates,
                                        TEC_NO_VARIABLES, &each);
    config->tuning[1] = tec_block_array(block, config->gain ? config->bias : config->intercepts,
                                        TEC_NO_VARIABLES, &each);
    if (!config->gain) check_tuning(block, config->max_rates, true);
    if (!config->gain) check_tuning(block, config->intercepts, false);
  }
}

static void declare_points(TecBlock *block, Config *config) {
  size_t dimensions = (size_t)config->dimensions;
  config->point_count = MAX(CLAMP(500 * dimensions, 750, 2500), 2 * (size_t)config->neurons);
  const TecProgram *given =
      config->eval_points ? tec_block_array(block, config->eval_points, TEC_NO_VARIABLES, NULL)
                          : NULL;
  if (!given) return;
  TecShape shape = tec_program_shape(given);
  if (shape.rank == 0 && !tec_program_draws(given)) {
    if (tec_block_shape(block, config->eval_points, &shape)) config->point_count = shape.axes[0];
    return;
  }
  if (shape.rank > 0) config->point_count = shape.axes[0];
  if (shape.rank > 0 && tec_shape_size(shape) != config->point_count * dimensions) {
    tec_block_error(block, "eval_points", "each row of `eval_points` needs %zu values", dimensions);
  }
  shape = TEC_MATRIX(config->point_count, dimensions);
  config->points = tec_block_array(block, config->eval_points, TEC_NO_VARIABLES, &shape);
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape each = TEC_VECTOR(config->neurons);
  TecShape matrix = TEC_MATRIX(config->neurons, config->dimensions);
  if (config->model == TEC_POISSON && !tec_given(block, "tau_ref")) config->tau_ref = 0.0025;
  if (config->model == TEC_POISSON && config->tau_ref < tec_dt(block)) {
    tec_block_error(block, "tau_ref",
                    "the sigmoid's ceiling, 1/`tau_ref`, is above one spike per step of `dt`");
    return;
  }
  if (config->min_voltage > 0)
    tec_block_error(block, "min_voltage", "`min_voltage` cannot be above the reset, 0");
  declare_tuning(block, config);
  declare_points(block, config);
  if (config->encoders)
    config->directions = tec_block_array(block, config->encoders, TEC_NO_VARIABLES, &matrix);
  config->start = tec_block_array(block, config->voltage, TEC_NO_VARIABLES, &each);
  tec_set_input_shape(block, IN, TEC_VECTOR(config->dimensions));
  tec_set_input_shape(block, DIRECT_IN, each);
  tec_set_output_shape(block, OUT, TEC_VECTOR(config->dimensions));
  for (size_t port = ACTIVITY; port <= VOLTAGE; port++) tec_set_output_shape(block, port, each);
}

static void check(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->model != TEC_LIF && tec_output_used(block, VOLTAGE))
    tec_block_error(block, "model", "only `lif` neurons have a voltage");
  if (config->model == TEC_LIF_RATE && tec_output_used(block, SPIKES))
    tec_block_error(block, "model", "`lif_rate` neurons do not spike");
}

typedef struct {
  TecPopulation population;  // first, so that a pointer to it is one to the ensemble
  TecLifStep lif;
  TecInstance *instance;
  const Config *config;
  const TecClock *clock;
  TecTuningCurve curve;
  TecStream stream;
  size_t padded;
  const double *in, *direct, *points;  // `direct` is NULL if unconnected
  double *gain, *bias, *current, *activity, *voltage_out;
  TecSpikes *spikes;
} Ensemble;

// The current from the dimensions `first` and up, with the bias.
TEC_INLINE void encode(const Ensemble *self, const double *x, size_t first, double *current) {
  const double *base = self->bias;
  size_t count = self->padded;
  for (size_t k = first; k < self->population.dimensions; k++, base = current) {
    const double *slope = self->population.encoders + k * count;
    double value = x[k];
#pragma omp simd
    for (size_t i = 0; i < count; i++) current[i] = base[i] + slope[i] * value;
  }
  if (base != current) memcpy(current, base, count * sizeof *current);
}

TEC_KERNEL static void steady_rates(const TecPopulation *population, const double *points,
                                    size_t count, double *rates) {
  const Ensemble *self = (const Ensemble *)population;
  for (size_t row = 0; row < count; row++)
    encode(self, points + row * population->dimensions, 0, rates + row * self->padded);
  tec_steady_rates(&self->curve, rates, count * self->padded);
}

static const double *evaluation_points(TecPopulation *population, size_t *count) {
  Ensemble *self = (Ensemble *)population;
  const Config *config = self->config;
  *count = config->point_count;
  if (!self->points && config->points)
    self->points = tec_evaluate(self->instance, config->points, "eval_points", NULL);
  if (!self->points) {
    double *points = tec_doubles(self->instance, *count * population->dimensions);
    tec_scatter(tec_stream(self->instance, "eval_points"), *count, population->dimensions, false,
                points);
    for (size_t i = 0; i < *count * population->dimensions; i++) points[i] *= config->radius;
    self->points = points;
  }
  return self->points;
}

// A LIF neuron adds the first dimension itself.
TEC_KERNEL static void compute_current(void *data) {
  Ensemble *self = data;
  encode(self, self->in, self->curve.model == TEC_LIF, self->current);
  if (!self->direct) return;
#pragma omp simd
  for (size_t i = 0; i < self->population.neurons; i++)
    self->current[i] += self->gain[i] * self->direct[i];
}

static void compute_rates(void *data) {
  Ensemble *self = data;
  compute_current(self);
  if (!tec_all_finite(self->current, self->padded))
    tec_fail(self->instance, "its input is no longer finite");
  memcpy(self->activity, self->current, self->population.neurons * sizeof(double));
  tec_steady_rates(&self->curve, self->activity, self->population.neurons);
}

// At most one spike a step, with probability rate dt.
TEC_KERNEL static void draw_spikes(void *data) {
  Ensemble *self = data;
  compute_rates(self);
  double *chance = self->current;
  double dt = self->clock->dt;
  tec_random_uniform(self->stream, self->clock->steps, 0, self->population.neurons, chance);
#pragma omp simd
  for (size_t i = 0; i < self->padded; i++)
    self->activity[i] = chance[i] < self->activity[i] * dt && self->activity[i] > 0 ? 1 / dt : 0;
}

static void list_spikes(void *data) {
  const Ensemble *self = data;
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->population.neurons; i++) {
    self->spikes->cells[count] = i;
    count += self->activity[i] != 0;
  }
  self->spikes->count = count;
}

static void emit_voltage(void *data) {
  const Ensemble *self = data;
  memcpy(self->voltage_out, self->lif.voltage, self->population.neurons * sizeof(double));
}

static void draw_tuning(Ensemble *self) {
  const Config *config = self->config;
  self->gain = tec_evaluate(self->instance, config->tuning[0], "max_rates", NULL);
  self->bias = tec_evaluate(self->instance, config->tuning[1], "intercepts", NULL);
  for (size_t i = 0; !config->gain && i < self->population.neurons; i++) {
    const TecBlock *block = tec_block(self->instance);
    const char *problem =
        objection(block, tec_run_arena(self->instance), self->gain[i], true, false);
    if (!problem)
      problem = objection(block, tec_run_arena(self->instance), self->bias[i], false, false);
    if (problem) {
      tec_fail(self->instance, "%s", problem);
      return;
    }
    tec_tune_neuron(&self->curve, self->gain[i], self->bias[i], &self->gain[i], &self->bias[i]);
  }
}

static void draw_encoders(Ensemble *self) {
  const Config *config = self->config;
  size_t neurons = self->population.neurons;
  size_t dimensions = self->population.dimensions;
  double *rows = config->directions
                     ? tec_evaluate(self->instance, config->directions, "encoders", NULL)
                     : tec_doubles(self->instance, neurons * dimensions);
  if (!config->directions)
    tec_scatter(tec_stream(self->instance, "encoders"), neurons, dimensions, true, rows);
  self->population.encoders = tec_doubles(self->instance, dimensions * self->padded);
  for (size_t i = 0; i < neurons; i++) {
    const double *row = rows + i * dimensions;
    double length = config->gain ? 1 : sqrt(tec_dot(row, row, dimensions));
    if (!(length > 0)) tec_fail(self->instance, "the encoder of neuron %zu has no direction", i);
    for (size_t k = 0; k < dimensions; k++) {
      self->population.encoders[k * self->padded + i] =
          self->gain[i] * row[k] / (length * config->radius);
    }
  }
}

static void build_lif(Ensemble *self) {
  TecInstance *instance = self->instance;
  const Config *config = self->config;
  size_t neurons = self->population.neurons;
  bool has_more_input = self->population.dimensions > 1 || self->direct;
  self->lif = (TecLifStep){self->padded,
                           has_more_input ? self->current : self->bias,
                           self->population.encoders,
                           self->in,
                           tec_state(instance, "voltage", neurons, TEC_DYNAMIC),
                           tec_raw_state(instance, "hold", neurons * sizeof(double), TEC_DYNAMIC),
                           self->activity,
                           exp(-self->clock->dt / config->tau_rc),
                           exp(config->tau_ref / config->tau_rc),
                           config->min_voltage,
                           1 / self->clock->dt};
  memcpy(self->lif.voltage, tec_evaluate(instance, config->start, "voltage", NULL),
         neurons * sizeof(double));
  for (size_t i = 0; i < neurons; i++) {
    if (self->lif.voltage[i] > 1)
      tec_fail(instance, "an initial `voltage` is above the threshold, 1");
    self->lif.hold[i] = 1;
  }
  if (tec_output_used(tec_block(instance), VOLTAGE)) tec_on(instance, TEC_EMIT, emit_voltage, self);
  if (has_more_input) tec_on(instance, TEC_RESPOND, compute_current, self);
  tec_on(instance, TEC_RESPOND, tec_lif_step, &self->lif);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  size_t neurons = (size_t)config->neurons;
  Ensemble *self = TEC_SELF(instance, Ensemble);
  *self = (Ensemble){
      {neurons, (size_t)config->dimensions, tec_output(instance, ACTIVITY), evaluation_points,
       .rates = steady_rates},
      .instance = instance,
      .config = config,
      .clock = tec_clock(instance),
      .curve = {(TecNeuronModel)config->model, config->tau_rc, config->tau_ref},
      .stream = tec_noise_stream(instance, "spikes"),
      .padded = tec_padded(neurons),
      .in = tec_input(instance, IN),
      .direct = tec_input_connected(block, DIRECT_IN) ? tec_input(instance, DIRECT_IN) : NULL,
      .current = tec_doubles(instance, neurons),
      .activity = tec_output(instance, ACTIVITY),
      .voltage_out = tec_output(instance, VOLTAGE),
      .spikes = tec_output_spikes(instance, SPIKES)};
  draw_tuning(self);
  draw_encoders(self);
  tec_publish(instance, OUT, &self->population);
  if (config->model == TEC_LIF) build_lif(self);
  if (config->model == TEC_LIF_RATE) tec_on(instance, TEC_COMPUTE, compute_rates, self);
  if (config->model == TEC_POISSON) tec_on(instance, TEC_RESPOND, draw_spikes, self);
  if (tec_output_used(block, SPIKES)) tec_on(instance, TEC_RESPOND, list_spikes, self);
}

const TecBlockType tec_ensemble_block = {
    "ensemble",
    "Neurons that represent a vector, with Nengo's defaults. Connections from it decode any "
    "`function` of that vector.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT, "the vector to represent"},
              {"neurons", TEC_SIGNAL, TEC_DIRECT | TEC_BROADCAST,
               "input to each neuron, which its gain multiplies"}),
    TEC_PORTS(
        {"out", TEC_POPULATION, TEC_DIRECT, "the vector, to be decoded"},
        {"neurons", TEC_SIGNAL, TEC_DIRECT | TEC_ACTIVITY, "each neuron's rate; a spike is 1/dt"},
        {"spikes", TEC_SPIKES, TEC_DIRECT, "the neurons that fired"},
        {"voltage", TEC_SIGNAL, 0, "each LIF neuron's voltage"}),
    .declare = declare,
    .check = check,
    .build = build,
};
