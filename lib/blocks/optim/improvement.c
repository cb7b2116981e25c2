#include "blocks/optim/batch.h"

enum { VALUES, BEST_VALUE };
enum { REWARD, IMPROVED };

typedef struct {
  double failure;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, failure, TEC_NUMBER, .fallback = "-0.01",
              .help = "the reward for a step that brings nothing better"),
    {0},
};

static void declare(TecBlock *block) {
  tec_single_inputs(block, BEST_VALUE, BEST_VALUE);
  tec_single_outputs(block, REWARD, IMPROVED);
}

static void check(TecBlock *block) {
  tec_check_width(block, VALUES, "values", 1);
}

typedef struct {
  const TecBatch *values;
  const double *best;
  double *reward, *improved;
  double failure;
} Improvement;

static void compute(void *data) {
  const Improvement *self = data;
  double best = *self->best;
  double lowest = best;
  for (size_t row = 0; row < self->values->count; row++)
    lowest = tec_min(self->values->rows[row], lowest);
  *self->improved = lowest < best;
  *self->reward = isinf(best) ? 0 : self->failure;
  if (lowest < best && isfinite(best)) *self->reward = tec_min((best - lowest) / fabs(best), 1);
}

static void build(TecInstance *instance) {
  Improvement *self = TEC_SELF(instance, Improvement);
  *self = (Improvement){tec_input_batch(instance, VALUES), tec_input(instance, BEST_VALUE),
                        tec_output(instance, REWARD), tec_output(instance, IMPROVED),
                        ((const Config *)tec_params(instance))->failure};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_improvement_block = {
    "improvement",
    "Whether this step's values beat the best so far, and the reward for that.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"values", TEC_BATCH, TEC_NEEDED_NOW, "this step's values"},
              {"best_value", TEC_SIGNAL, TEC_NEEDED_NOW, "the lowest before them"}),
    TEC_PORTS({"reward", TEC_SIGNAL, TEC_DIRECT, "the relative decrease, at most 1; or `failure`"},
              {"improved", TEC_SIGNAL, TEC_DIRECT, "1 or 0"}),
    .declare = declare,
    .check = check,
    .build = build,
};
