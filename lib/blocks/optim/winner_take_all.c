#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"

typedef struct {
  double explore;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, explore, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.1",
              .tunable = true, .help = "the share of choices that are made at random"),
    {0},
};

typedef struct {
  const Config *config;
  const double *scores;
  double *out;
  size_t count;
  TecDraws draws;
} Winner;

static void respond(void *data) {
  Winner *self = data;
  size_t winner = tec_highest(self->scores, self->count);
  tec_draws_begin(&self->draws);
  if (tec_draw_uniform(&self->draws) < self->config->explore)
    winner = tec_draw_below(&self->draws, self->count);
  for (size_t i = 0; i < self->count; i++) self->out[i] = i == winner;
}

static void build(TecInstance *instance) {
  Winner *self = TEC_SELF(instance, Winner);
  *self = (Winner){tec_params(instance), tec_input(instance, 0), tec_output(instance, 0),
                   tec_input_size(tec_block(instance), 0), tec_draws(instance, "choice")};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_winner_take_all_block = {
    "winner_take_all",
    "Chooses the option with the highest score, or now and then any.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"scores", TEC_SIGNAL, TEC_NEEDED_NOW, "one for each option"}),
    TEC_PORTS({"choice", TEC_SIGNAL, TEC_DIRECT, "1 for the chosen option, 0 for the others"}),
    .check = tec_pass_shape,
    .build = build,
};
