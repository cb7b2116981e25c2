// Neuron i fires at m_i / (1 + exp(-e_i . u - b_i)) for the input u, with a random unit encoder
// e_i.
#include "blocks/nef/scatter.h"
#include "blocks/optim/batch.h"
#include "numeric/vecmath.h"
#include "numeric/vector.h"

enum { OUT, RATES };
enum { MOST_NEURONS = 10000, FEWEST_POINTS = 500 };

typedef struct {
  int64_t dimensions, neurons;
  const TecExpr *max_rates, *intercepts;
  const TecProgram *ceilings, *biases;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, neurons, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many neurons"),
    TEC_PARAM(Config, max_rates, TEC_EXPRESSION, .fallback = "uniform(100, 200)",
              .help = "each neuron's ceiling m, in spikes per second"),
    TEC_PARAM(Config, intercepts, TEC_EXPRESSION, .fallback = "uniform(-1, 1)",
              .help = "each neuron's bias b"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  if (!tec_check_dimensions(block, config->dimensions)) return;
  if (config->neurons < 2 * config->dimensions || config->neurons > MOST_NEURONS) {
    tec_block_error(block, "neurons", "`neurons` must be from twice `dimensions` to %d",
                    MOST_NEURONS);
    return;
  }
  TecShape each = TEC_VECTOR(config->neurons);
  config->ceilings = tec_block_array(block, config->max_rates, TEC_NO_VARIABLES, &each);
  config->biases = tec_block_array(block, config->intercepts, TEC_NO_VARIABLES, &each);
  tec_set_output_shape(block, OUT, TEC_VECTOR(config->dimensions));
  tec_set_output_shape(block, RATES, each);
}

typedef struct {
  TecPopulation population;  // first, so that a pointer to it is one to the whole
  const double *ceilings, *biases;
  double *points;
  size_t point_count;
} Population;

TEC_KERNEL static void steady_rates(const TecPopulation *population, const double *points,
                                    size_t count, double *rates) {
  const Population *self = (const Population *)population;
  size_t stride = tec_padded(population->neurons);
  for (size_t row = 0; row < count; row++, rates += stride) {
    memcpy(rates, self->biases, stride * sizeof *rates);
    for (size_t k = 0; k < population->dimensions; k++)
      tec_add_scaled(rates, *points++, population->encoders + k * stride, stride);
#pragma omp simd
    for (size_t i = 0; i < stride; i++) rates[i] = self->ceilings[i] * tec_sigmoid(rates[i]);
  }
}

static const double *evaluation_points(TecPopulation *population, size_t *count) {
  const Population *self = (const Population *)population;
  *count = self->point_count;
  return self->points;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t neurons = (size_t)config->neurons;
  size_t size = (size_t)config->dimensions;
  size_t stride = tec_padded(neurons);
  size_t point_count = neurons < FEWEST_POINTS ? FEWEST_POINTS : neurons;
  double *resting = tec_output(instance, RATES);
  Population *self = TEC_SELF(instance, Population);
  *self = (Population){{neurons, size, resting, evaluation_points, steady_rates,
                        tec_doubles(instance, size * stride)},
                       tec_evaluate(instance, config->ceilings, "max_rates", NULL),
                       tec_evaluate(instance, config->biases, "intercepts", NULL),
                       tec_doubles(instance, point_count * size),
                       point_count};
  tec_random_uniform(tec_stream(instance, "points"), 0, 0, point_count * size, self->points);
  for (size_t i = 0; i < point_count * size; i++) self->points[i] = 2 * self->points[i] - 1;
  double *directions = tec_scratch(instance, neurons * size);
  tec_scatter(tec_stream(instance, "encoders"), neurons, size, true, directions);
  for (size_t i = 0; i < neurons * size; i++)
    self->population.encoders[i % size * stride + i / size] = directions[i];
  steady_rates(&self->population, tec_doubles(instance, size), 1, resting);
  tec_publish(instance, OUT, &self->population);
}

const TecBlockType tec_sigmoid_population_block = {
    "sigmoid_population",
    "Tuning curves over the unit box, from which the spiking samplers draw.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_POPULATION, TEC_DIRECT, "the neurons"},
                         {"rates", TEC_SIGNAL, TEC_ACTIVITY, "their rates without input"}),
    .declare = declare,
    .build = build,
};
