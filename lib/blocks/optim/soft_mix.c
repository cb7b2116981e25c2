// The second option's share is drawn from Beta(c p, c (1 - p)), where c is the concentration and
// p = logistic((second score - first) / temperature), within [least, 1 - least].
#include <gsl/gsl_randist.h>

#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"
#include "numeric/vecmath.h"

enum { CHOICE, SHARES };

typedef struct {
  double temperature, least, concentration;
  int64_t draws;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, temperature, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.35",
              .tunable = true, .help = "the difference of scores that multiplies the odds by e"),
    TEC_PARAM(Config, least, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.1",
              .help = "the lowest mean share of an option"),
    TEC_PARAM(Config, concentration, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "6",
              .help = "how closely the draws keep to their mean"),
    TEC_PARAM(Config, draws, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "how many shares to draw in a step"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->least > 0.5) tec_block_error(block, "least", "`least` cannot be above 0.5");
  tec_set_input_shape(block, 0, TEC_VECTOR(2));
  tec_set_output_shape(block, CHOICE, TEC_VECTOR(2));
  tec_set_output_shape(block, SHARES, TEC_VECTOR(config->draws));
}

typedef struct {
  const Config *config;
  const double *scores;
  double *choice, *shares;
  TecDraws draws;
} Mix;

static double next_uniform(void *draws) {
  return tec_draw_uniform(draws);
}

static unsigned long next_word(void *draws) {
  return (unsigned long)(tec_draw_uniform(draws) * 0x1p32);
}

static void respond(void *data) {
  static const gsl_rng_type DRAWS = {"draws", UINT32_MAX, .get = next_word,
                                     .get_double = next_uniform};
  Mix *self = data;
  const Config *config = self->config;
  double mean = tec_sigmoid((self->scores[1] - self->scores[0]) / config->temperature);
  mean = 0.5 + tec_clip(mean - 0.5, 0.5 - config->least);
  tec_draws_begin(&self->draws);
  double sum = 0;
  for (int64_t i = 0; i < config->draws; i++) {
    sum += self->shares[i] =
        gsl_ran_beta(&(gsl_rng){&DRAWS, &self->draws}, config->concentration * mean,
                     config->concentration * (1 - mean));
  }
  self->choice[1] = sum / (double)config->draws;
  self->choice[0] = 1 - self->choice[1];
}

static void build(TecInstance *instance) {
  Mix *self = TEC_SELF(instance, Mix);
  *self = (Mix){tec_params(instance), tec_input(instance, 0), tec_output(instance, CHOICE),
                tec_output(instance, SHARES), tec_draws(instance, "shares")};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_soft_mix_block = {
    "soft_mix",
    "Shares a step between two options, at random but in favour of the higher score.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"scores", TEC_SIGNAL, TEC_NEEDED_NOW, "one for each of the two options"}),
    TEC_PORTS({"choice", TEC_SIGNAL, TEC_DIRECT, "each option's share, averaged over the draws"},
              {"shares", TEC_SIGNAL, TEC_DIRECT, "the second option's share in each draw"}),
    .declare = declare,
    .build = build,
};
