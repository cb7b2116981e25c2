// DE/rand/1/bin (Storn and Price 1997): each coordinate of a row is, with the chance `crossover`,
// that of a + F (b - c) for three other rows. One that would leave the box goes halfway to its
// wall.
#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"

typedef struct {
  double factor, dither, crossover;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, factor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.6", .tunable = true,
              .help = "the mean of F"),
    TEC_PARAM(Config, dither, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.3",
              .tunable = true, .help = "each row's F is uniform within this of the mean"),
    TEC_PARAM(Config, crossover, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.9",
              .tunable = true, .help = "the chance that a coordinate changes; one always does"),
    {0},
};

static void check(TecBlock *block) {
  if (tec_input_capacity(block, 0) < 4)
    tec_block_error(block, NULL, "differential evolution needs a population of at least 4");
  tec_pass_shape(block);
}

typedef struct {
  const Config *config;
  const TecBatch *population;
  TecBatch *out;
  size_t capacity, size;
  TecDraws draws;
} Trials;

static void make_trial(Trials *self, size_t row, double *trial) {
  const Config *config = self->config;
  size_t picks[3];
  const double *others[3];
  tec_draw_distinct(&self->draws, self->capacity - 1, 3, picks);
  for (size_t k = 0; k < 3; k++)
    others[k] = self->population->rows + (picks[k] + (picks[k] >= row)) * self->size;
  const double *parent = self->population->rows + row * self->size;
  double factor = config->factor + config->dither * tec_draw_signed(&self->draws);
  size_t forced = tec_draw_below(&self->draws, self->size);
  for (size_t i = 0; i < self->size; i++) {
    double mutant = others[0][i] + factor * (others[1][i] - others[2][i]);
    if (fabs(mutant) > 1) mutant = (parent[i] + copysign(1, mutant)) / 2;
    bool changes = tec_draw_uniform(&self->draws) < config->crossover || i == forced;
    trial[i] = changes ? mutant : parent[i];
  }
}

static void respond(void *data) {
  Trials *self = data;
  tec_draws_begin(&self->draws);
  self->out->count = self->capacity;
  if (self->population->count < self->capacity) {
    for (size_t i = 0; i < self->capacity * self->size; i++)
      self->out->rows[i] = tec_draw_signed(&self->draws);
    return;
  }
  for (size_t row = 0; row < self->capacity; row++)
    make_trial(self, row, self->out->rows + row * self->size);
}

static void build(TecInstance *instance) {
  const TecBlock *block = tec_block(instance);
  Trials *self = TEC_SELF(instance, Trials);
  *self = (Trials){tec_params(instance),          tec_input_batch(instance, 0),
                   tec_output_batch(instance, 0), tec_input_capacity(block, 0),
                   tec_input_width(block, 0),     tec_draws(instance, "trials")};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_differential_trials_block = {
    "differential_trials",
    "A rival for each member of a population, made from the differences between others.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"population", TEC_BATCH, TEC_NEEDED_NOW, "the points of `survivors`"}),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the rivals; uniform until the population is full"}),
    .check = check,
    .build = build,
};
