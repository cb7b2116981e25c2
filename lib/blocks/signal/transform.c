// out = matrix in. A single number or a vector scales element by element.
#include "blocks/signal/matrix.h"
#include "numeric/vector.h"

enum { OUT, WEIGHTS };

typedef struct {
  const TecExpr *matrix;
  TecShape size;
  TecMatrix plan;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, matrix, TEC_EXPRESSION, .required = true, .tunable = true,
              .help = "outputs x inputs; a number or vector scales each element, and a draw fills "
                      "a whole matrix"),
    TEC_PARAM(
        Config, size, TEC_SHAPE,
        .help = "the output's length or shape; by default what the matrix or the receiver says"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->size.rank > 0) {
    tec_set_output_shape(block, OUT, config->size);
  } else if (config->matrix->has_draw) {
    tec_await_target(block);
  }
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape in = tec_input_shape(block, 0);
  TecShape out = config->size;
  bool is_known = out.rank > 0 || tec_target_shape(block, &out);
  bool dense = tec_output_used(block, WEIGHTS);
  if (!tec_plan_matrix(block, "matrix", config->matrix, tec_shape_size(in),
                       is_known ? tec_shape_size(out) : 0, dense, &config->plan))
    return;
  size_t rows = config->plan.rows;
  if (config->size.rank > 0 && rows != tec_shape_size(out)) {
    tec_block_error(block, "matrix", "this matrix has %zu rows, but `size` asks for %zu", rows,
                    tec_shape_size(out));
  }
  if (config->size.rank == 0) out = config->plan.is_diagonal ? in : TEC_VECTOR(rows);
  tec_set_output_shape(block, OUT, out);
  tec_set_output_shape(block, WEIGHTS, TEC_MATRIX(rows, config->plan.columns));
}

typedef struct {
  const TecMatrix *plan;
  const double *in;
  double *out, *given;
  TecWeights weights;
} Transform;

TEC_KERNEL static void scale(void *data) {
  const Transform *self = data;
  size_t count = self->plan->rows;
#pragma omp simd
  for (size_t i = 0; i < count; i++) self->out[i] = self->given[i] * self->in[i];
}

static void scale_one(void *data) {
  const Transform *self = data;
  *self->out = *self->given * *self->in;
}

static void multiply(void *data) {
  const Transform *self = data;
  const TecWeights *weights = &self->weights;
  tec_matrix_vector(self->out, weights->values, weights->target_count, weights->source_count,
                    weights->stride, self->in);
}

static void fill_weights(void *data) {
  const Transform *self = data;
  tec_fill_matrix(self->plan, self->given, self->weights.values);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecMatrix *plan = &config->plan;
  Transform *self = TEC_SELF(instance, Transform);
  *self = (Transform){plan, tec_input(instance, 0), tec_output(instance, OUT),
                      .given = tec_matrix_values(instance, plan)};
  self->weights = (TecWeights){plan->rows, plan->columns, plan->columns, .values = self->given};
  if (tec_output_used(tec_block(instance), WEIGHTS)) {
    bool learned = tec_is_learned(tec_block(instance));
    size_t count = plan->rows * plan->columns;
    self->weights.values =
        learned ? tec_state(instance, "weights", count, TEC_LEARNED) : tec_doubles(instance, count);
    fill_weights(self);
    if (!learned) tec_on(instance, TEC_TUNE, fill_weights, self);
    tec_publish(instance, WEIGHTS, &self->weights);
  } else if (plan->is_diagonal) {
    tec_on(instance, TEC_COMPUTE, plan->rows == 1 ? scale_one : scale, self);
    return;
  }
  tec_on(instance, TEC_COMPUTE, multiply, self);
}

const TecBlockType tec_transform_block = {
    "transform",
    "Multiplies by a matrix. A connection's `transform` is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the vector to multiply"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the product"},
              {"weights", TEC_WEIGHTS, 0, "the matrix"}),
    .declare = declare,
    .check = check,
    .build = build,
};
