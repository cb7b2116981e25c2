// A least-squares quadratic through every point that it is shown. It is fitted once it has twice as
// many points as coefficients, and again whenever they have grown by a tenth.
#include "blocks/optim/batch.h"
#include "blocks/optim/quadratic.h"

enum { POINTS, VALUES, COUNT };
enum { GUESS, VALID };

typedef struct {
  int64_t dimensions;
} Config;

static const TecParam PARAMS[] = {TEC_DIMENSIONS_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  int64_t size = ((const Config *)tec_config(block))->dimensions;
  if (!tec_check_dimensions(block, size)) return;
  tec_single_inputs(block, COUNT, COUNT);
  tec_set_output_shape(block, GUESS, TEC_VECTOR(size));
  tec_single_outputs(block, VALID, VALID);
}

static void check(TecBlock *block) {
  tec_check_evaluated(block, POINTS, tec_output_size(block, GUESS));
}

typedef struct {
  const TecBatch *points, *values;
  const double *count;
  double *guess, *valid;
  TecQuadratic *model;
  size_t *next_fit;
} Critic;

static void learn(void *data) {
  const Critic *self = data;
  TecQuadratic *model = self->model;
  size_t count = tec_row_count(*self->count, tec_paired_rows(self->points, self->values));
  for (size_t row = 0; row < count; row++)
    tec_quadratic_add(model, self->points->rows + row * model->size, self->values->rows[row]);
  size_t samples = model->tally->samples;
  if (samples < *self->next_fit) return;
  *self->next_fit = samples + samples / 10 + 1;
  *self->valid = tec_quadratic_minimise(model, self->guess).curvature > 0;
  for (size_t i = 0; i < model->size; i++) self->guess[i] = tec_clip(self->guess[i], 1);
}

static void build(TecInstance *instance) {
  Critic *self = TEC_SELF(instance, Critic);
  *self = (Critic){tec_input_batch(instance, POINTS),
                   tec_input_batch(instance, VALUES),
                   tec_input_or(instance, COUNT, INFINITY),
                   tec_output(instance, GUESS),
                   tec_output(instance, VALID),
                   tec_quadratic_new(instance, tec_output_size(tec_block(instance), GUESS)),
                   tec_raw_state(instance, "next fit", sizeof(size_t), TEC_DYNAMIC)};
  *self->next_fit = 2 * self->model->terms;
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_quadratic_critic_block = {
    "quadratic_critic",
    "Fits a quadratic to the values seen, and guesses that the minimum is at the bottom of it.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_POINTS_PORT, TEC_VALUES_PORT,
              {"count", TEC_SIGNAL, 0, "how many of the first rows to learn from; by default all"}),
    TEC_PORTS(
        {"guess", TEC_SIGNAL, TEC_STATE, "the quadratic's minimiser, clipped to the unit box"},
        {"valid", TEC_SIGNAL, TEC_STATE, "1 if it has enough points and a minimum"}),
    .declare = declare,
    .check = check,
    .build = build,
};
