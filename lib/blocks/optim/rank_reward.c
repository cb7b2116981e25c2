// Rewards proportional to ln((n + 1) / 2) - ln(rank): the better half sums to 1, the rest to -1.
// A point outside the unit box ranks as if (median - lowest) distance^2 / (radius^2 d) worse.
#include <gsl/gsl_sort.h>

#include "blocks/optim/batch.h"

enum { VALUES, POINTS, RADIUS };
enum { REWARDS, LOWEST, RANGE };
enum { MOST_COUNTED = 1000 };

static void declare(TecBlock *block) {
  tec_single_inputs(block, RADIUS, RADIUS);
  tec_single_outputs(block, LOWEST, RANGE);
}

static void check(TecBlock *block) {
  tec_check_width(block, VALUES, "values", 1);
  tec_set_output_shape(block, REWARDS, TEC_MATRIX(tec_input_capacity(block, POINTS), 1));
}

typedef struct {
  const TecBatch *values, *points;
  const double *radius;
  TecBatch *rewards;
  double *lowest, *range;
  size_t size;
  double *keys;
  size_t *places, *order;
  double *by_place;  // the rewards of a generation of `tabled`
  size_t tabled;
} Ranks;

// Counting vectorises and never branches, so it beats sorting in a generation of the usual size.
TEC_KERNEL static void count_places(const double *values, size_t count, size_t *places) {
  for (size_t first = 0; first < count; first += TEC_LANES) {
    double own[TEC_LANES] = {0};
    size_t below[TEC_LANES] = {0};
    size_t lanes = count - first < TEC_LANES ? count - first : TEC_LANES;
    memcpy(own, values + first, lanes * sizeof *own);
    for (size_t other = 0; other < count; other++) {
#pragma omp simd
      for (size_t lane = 0; lane < TEC_LANES; lane++) {
        below[lane] += (size_t)(values[other] < own[lane]) |
                       ((size_t)(values[other] == own[lane]) & (size_t)(other < first + lane));
      }
    }
    memcpy(places + first, below, lanes * sizeof *places);
  }
}

// Each key's place, from 0 for the lowest.
static void rank(const Ranks *self, size_t count) {
  if (count <= MOST_COUNTED) {
    count_places(self->keys, count, self->places);
    return;
  }
  gsl_sort_index(self->order, self->keys, 1, count);
  for (size_t place = 0; place < count; place++) self->places[self->order[place]] = place;
}

static void tabulate(Ranks *self, size_t count) {
  double sums[2] = {0};
  for (size_t i = 0; i < count; i++) {
    self->by_place[i] = log(((double)count + 1) / 2) - log((double)i + 1);
    sums[self->by_place[i] > 0] += fabs(self->by_place[i]);
  }
  for (size_t i = 0; i < count; i++) self->by_place[i] /= sums[self->by_place[i] > 0];
  self->tabled = count;
}

TEC_KERNEL static bool any_outside(const double *coordinates, size_t count) {
  size_t outside = 0;
#pragma omp simd reduction(+ : outside)
  for (size_t i = 0; i < count; i++) outside += fabs(coordinates[i]) > 1;
  return outside > 0;
}

static void penalise(const Ranks *self, size_t count) {
  double spread = 0;
  for (size_t row = 0; row < count; row++) {
    double excess = self->keys[row] - *self->lowest;
    if (self->places[row] <= count / 2 && isfinite(excess)) spread = tec_max(spread, excess);
  }
  double scale = spread / (*self->radius * *self->radius * (double)self->size);
  for (size_t row = 0; row < count; row++) {
    const double *x = self->points->rows + row * self->size;
    double squares = 0;
    for (size_t i = 0; i < self->size; i++) {
      double beyond = tec_max(fabs(x[i]) - 1, 0);
      squares += beyond * beyond;
    }
    if (squares > 0) self->keys[row] = tec_rank_key(self->keys[row] + scale * squares);
  }
}

static void respond(void *data) {
  Ranks *self = data;
  size_t count = self->points->count;
  self->rewards->count = 0;
  *self->lowest = *self->range = NAN;
  if (count < 2 || self->values->count != count) return;
  double lowest = INFINITY;
  double highest = -INFINITY;
  for (size_t row = 0; row < count; row++) {
    self->keys[row] = tec_rank_key(self->values->rows[row]);
    lowest = tec_min(lowest, self->keys[row]);
    highest = tec_max(highest, self->keys[row]);
  }
  *self->lowest = lowest;
  *self->range = highest == lowest ? 0 : highest - lowest;
  rank(self, count);
  if (any_outside(self->points->rows, count * self->size)) {
    penalise(self, count);
    rank(self, count);
  }
  if (self->tabled != count) tabulate(self, count);
  for (size_t row = 0; row < count; row++)
    self->rewards->rows[row] = self->by_place[self->places[row]];
  self->rewards->count = count;
}

static void build(TecInstance *instance) {
  size_t capacity = tec_input_capacity(tec_block(instance), POINTS);
  Ranks *self = TEC_SELF(instance, Ranks);
  *self = (Ranks){tec_input_batch(instance, VALUES),
                  tec_input_batch(instance, POINTS),
                  tec_input_or(instance, RADIUS, 1),
                  tec_output_batch(instance, REWARDS),
                  tec_output(instance, LOWEST),
                  tec_output(instance, RANGE),
                  tec_input_width(tec_block(instance), POINTS),
                  tec_doubles(instance, capacity),
                  tec_buffer(instance, capacity, sizeof(size_t)),
                  tec_buffer(instance, capacity, sizeof(size_t)),
                  .by_place = tec_doubles(instance, capacity)};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_rank_reward_block = {
    "rank_reward",
    "Rewards the better half of a generation and punishes the rest, by rank. NaN ranks last.",
    .inputs = TEC_PORTS({"values", TEC_BATCH, TEC_NEEDED_NOW, "the value of each point"},
                        {"points", TEC_BATCH, TEC_NEEDED_NOW, "the generation, before clipping"},
                        {"radius", TEC_SIGNAL, TEC_DIRECT, "the scale of its spread"}),
    .outputs = TEC_PORTS(
        {"rewards", TEC_BATCH, TEC_DIRECT, "one for each point; none unless all have a value"},
        {"lowest", TEC_SIGNAL, TEC_DIRECT, "the lowest value; NaN without a generation"},
        {"range", TEC_SIGNAL, TEC_DIRECT, "the highest value less the lowest"}),
    .declare = declare,
    .check = check,
    .build = build,
};
