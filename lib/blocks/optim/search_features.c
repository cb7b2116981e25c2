// Diversity: the mean deviation of the memory's coordinates over 0.6, at most 1.
// Improvement: the share of the last 50 steps that improved; 0.5 in the first ten.
// Convergence: 1 / (1 + 10 range / |lowest|) of the memory's values.
#include "blocks/optim/batch.h"

enum { POINTS, VALUES, IMPROVED };
enum { ONE, DIVERSITY, IMPROVEMENT, CONVERGENCE, FEATURES };
enum { REMEMBERED_STEPS = 50, UNSURE_STEPS = 10 };

static void declare(TecBlock *block) {
  tec_single_inputs(block, IMPROVED, IMPROVED);
  tec_set_output_shape(block, 0, TEC_VECTOR(FEATURES));
}

static void check(TecBlock *block) {
  tec_check_width(block, VALUES, "values", 1);
}

typedef struct {
  uint64_t outcomes;  // a bit for each step
  size_t steps;
} History;

typedef struct {
  const TecBatch *points, *values;
  const double *improved;
  double *out;
  size_t size;
  History *history;
} Features;

static double diversity(const Features *self, size_t count) {
  double total = 0;
  for (size_t i = 0; i < self->size; i++) {
    const double *column = self->points->rows + i;
    double sum = 0;
    double squares = 0;
    for (size_t row = 0; row < count; row++) {
      double offset = column[row * self->size] - column[0];
      sum += offset;
      squares += offset * offset;
    }
    total += sqrt(tec_max(squares - sum * sum / (double)count, 0) / (double)count);
  }
  return tec_min(total / (0.6 * (double)self->size), 1);
}

static double convergence(const Features *self, size_t count) {
  double lowest = self->values->rows[0];
  double range = self->values->rows[count - 1] - lowest;
  return range > 0 && isfinite(range) ? 1 / (1 + 10 * range / fabs(lowest)) : 1;
}

static void compute(void *data) {
  const Features *self = data;
  const History *history = self->history;
  size_t count = tec_paired_rows(self->points, self->values);
  self->out[ONE] = 1;
  self->out[DIVERSITY] = count > 1 ? diversity(self, count) : 1;
  self->out[IMPROVEMENT] = history->steps < UNSURE_STEPS
                               ? 0.5
                               : __builtin_popcountll(history->outcomes) / (double)history->steps;
  self->out[CONVERGENCE] = count > 1 ? convergence(self, count) : 0;
}

static void advance(void *data) {
  const Features *self = data;
  History *history = self->history;
  history->outcomes = history->outcomes << 1U | (uint64_t)(*self->improved != 0);
  history->outcomes %= (uint64_t)1 << REMEMBERED_STEPS;
  history->steps += history->steps < REMEMBERED_STEPS;
}

static void build(TecInstance *instance) {
  Features *self = TEC_SELF(instance, Features);
  *self = (Features){tec_input_batch(instance, POINTS),
                     tec_input_batch(instance, VALUES),
                     tec_input(instance, IMPROVED),
                     tec_output(instance, 0),
                     tec_input_width(tec_block(instance), POINTS),
                     tec_raw_state(instance, "history", sizeof(History), TEC_DYNAMIC)};
  tec_on(instance, TEC_COMPUTE, compute, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_search_features_block = {
    "search_features",
    "The state of a search in four numbers, from which a matrix makes utilities.",
    .inputs = TEC_PORTS({"points", TEC_BATCH, TEC_NEEDED_NOW, "an `elite_memory`'s points"},
                        {"values", TEC_BATCH, TEC_NEEDED_NOW, "their values, lowest first"},
                        {"improved", TEC_SIGNAL, TEC_REQUIRED, "as `improvement` gives it"}),
    .outputs =
        TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "[1, diversity, improvement, convergence]"}),
    .declare = declare,
    .check = check,
    .build = build,
};
