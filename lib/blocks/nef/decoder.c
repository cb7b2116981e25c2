// Reads a function of the represented vector from the activity: out = D a.
#include <math.h>
#include <string.h>

#include "blocks/nef/fit.h"
#include "blocks/signal/matrix.h"
#include "numeric/linalg.h"
#include "numeric/vector.h"

enum { OUT, WEIGHTS };

typedef struct {
  double regularisation;
} Solver;

typedef struct {
  const TecExpr *function, *decoders, *transform;
  Solver solver;
  const TecProgram *target, *given;
  const uint32_t *selection;
  TecMatrix matrix;
  size_t decoded;  // values before the transform
} Config;

static const TecParam SOLVER[] = {
    TEC_PARAM(Solver, regularisation, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.1",
              .help = "the noise to expect, as a share of the highest rate"),
    {0},
};

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, function, TEC_EXPRESSION, .fallback = "x",
              .help = "what to decode, as an expression of `x`"),
    TEC_PARAM(Config, decoders, TEC_EXPRESSION, .help = "outputs x neurons, in place of a fit"),
    TEC_PARAM(Config, solver, TEC_GROUP, .fields = SOLVER, .fallback = "0.1",
              .help = "the ridge fit"),
    TEC_PARAM(Config, transform, TEC_EXPRESSION, .help = "a matrix to multiply into the decoders"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->decoders && (tec_given(block, "function") || tec_given(block, "solver"))) {
    tec_block_error(block, "decoders",
                    "given `decoders` leave nothing for `function` or `solver` to do");
  }
  if (config->function->kind == TEC_EXPR_NUMBER) tec_await_target(block);
}

// A constant function, such as the 0 that learning starts from, takes the receiver's shape.
static bool check_function(TecBlock *block, Config *config, TecShape *shape) {
  TecVariables variables = {&(TecVariable){"x", .shape = tec_input_shape(block, 0)}, 1};
  bool stretches = config->function->kind == TEC_EXPR_NUMBER && !config->transform &&
                   tec_target_shape(block, shape);
  config->target = tec_block_array(block, config->function, variables, stretches ? shape : NULL);
  config->selection = tec_input_selection(block, 0);
  if (config->target) *shape = tec_program_shape(config->target);
  return config->target != NULL;
}

static bool check_given(TecBlock *block, Config *config, size_t neurons, TecShape *shape) {
  const TecProgram *natural = tec_block_array(block, config->decoders, TEC_NO_VARIABLES, NULL);
  if (!natural) return false;
  TecShape given = tec_program_shape(natural);
  *shape = TEC_VECTOR(given.rank == 2 ? given.axes[0] : 1);
  TecShape wanted = TEC_MATRIX(shape->axes[0], neurons);
  config->given = tec_block_array(block, config->decoders, TEC_NO_VARIABLES, &wanted);
  return config->given != NULL;
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  size_t neurons = tec_sender_activity_size(block, 0);
  TecShape shape = TEC_SCALAR;
  if (!(config->decoders ? check_given(block, config, neurons, &shape)
                         : check_function(block, config, &shape)))
    return;
  config->decoded = tec_shape_size(shape);
  if (config->transform) {
    size_t rows = tec_target_shape(block, &shape) ? tec_shape_size(shape) : 0;
    if (!tec_plan_matrix(block, "transform", config->transform, config->decoded, rows, true,
                         &config->matrix))
      return;
    shape = TEC_VECTOR(config->matrix.rows);
  }
  tec_set_output_shape(block, OUT, shape);
  tec_set_output_shape(block, WEIGHTS, TEC_MATRIX(tec_shape_size(shape), neurons));
}

// The function at each point, in rows. NULL if it is zero everywhere, or after a failure.
static const double *tabulate(TecInstance *instance, const double *points, size_t count,
                              size_t dimensions) {
  const Config *config = tec_params(instance);
  size_t taken = tec_input_size(tec_block(instance), 0);
  double *x = tec_doubles(instance, taken);
  double *y = tec_doubles(instance, config->decoded);
  double *targets = tec_doubles(instance, count * config->decoded);
  uint64_t *point = TEC_SELF(instance, uint64_t);
  TecMachine *function =
      tec_array_machine(instance, config->target, "function", (const double *[]){x}, y, point);
  bool any = false;
  for (; *point < count; ++*point) {
    for (size_t k = 0; k < taken; k++)
      x[k] = points[*point * dimensions + (config->selection ? config->selection[k] : k)];
    tec_machine_run(function);
    for (size_t k = 0; k < config->decoded; k++) {
      if (!isfinite(y[k])) {
        tec_fail(instance, "its `function` is not finite at the evaluation point with x[0] = %g",
                 x[0]);
        return NULL;
      }
      targets[*point * config->decoded + k] = y[k];
      any |= y[k] != 0;
    }
  }
  return any ? targets : NULL;
}

static void fit(TecInstance *instance, TecPopulation *population, double *decoders) {
  const Config *config = tec_params(instance);
  size_t count = 0;
  const double *points = population->points(population, &count);
  const double *targets = tabulate(instance, points, count, population->dimensions);
  if (!targets) return;
  TecDecoderFit problem = {
      instance, population, points, targets, count, config->decoded, config->solver.regularisation};
  if (!tec_fit_decoders_iteratively(&problem, decoders) && !tec_fit_decoders(&problem, decoders)) {
    tec_fail(instance,
             "no decoders fit: no neuron fires at the evaluation points, or `solver` has too "
             "little regularisation");
  }
}

typedef struct {
  TecWeights weights;
  const double *activity;
  double *out;
} Decoder;

TEC_KERNEL static void decode(void *data) {
  const Decoder *self = data;
  size_t stride = self->weights.stride;
  for (size_t row = 0; row < self->weights.target_count; row++) {
    self->out[row] = tec_dot_padded(self->weights.values + row * stride, self->activity, stride);
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  TecPopulation *population = tec_published(instance, 0);
  size_t neurons = population->neurons;
  size_t rows = tec_output_size(tec_block(instance), OUT);
  double *decoders = config->given ? tec_evaluate(instance, config->given, "decoders", NULL)
                                   : tec_doubles(instance, config->decoded * neurons);
  if (!config->given) fit(instance, population, decoders);
  if (config->transform) {
    double *matrix = tec_doubles(instance, rows * config->decoded);
    double *product = tec_doubles(instance, rows * neurons);
    tec_fill_matrix(&config->matrix, tec_matrix_values(instance, &config->matrix), matrix);
    tec_matrix_product(product, matrix, decoders, rows, config->decoded, neurons);
    decoders = product;
  }
  size_t stride = tec_padded(neurons);
  double *values = tec_is_learned(tec_block(instance))
                       ? tec_state(instance, "weights", rows * stride, TEC_LEARNED)
                       : tec_doubles(instance, rows * stride);
  for (size_t row = 0; row < rows; row++)
    memcpy(values + row * stride, decoders + row * neurons, neurons * sizeof *values);
  Decoder *self = TEC_SELF(instance, Decoder);
  *self = (Decoder){
      {rows, neurons, stride, .values = values}, population->activity, tec_output(instance, OUT)};
  tec_publish(instance, WEIGHTS, &self->weights);
  tec_on(instance, TEC_COMPUTE, decode, self);
}

const TecBlockType tec_decoder_block = {
    "decoder",
    "Reads a function of an ensemble's vector from its activity. Every connection from an ensemble "
    "has one.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_POPULATION, TEC_DIRECT | TEC_REQUIRED, "the ensemble to decode"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the decoded value, unfiltered"},
              {"weights", TEC_WEIGHTS, 0, "the decoders"}),
    .declare = declare,
    .check = check,
    .build = build,
};
