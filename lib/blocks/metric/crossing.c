#include "blocks/metric/tally.h"

enum { UP, DOWN };

typedef struct {
  double level;
  int direction;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, level, TEC_NUMBER, .fallback = "0", .help = "the level to cross"),
    TEC_PARAM(Config, direction, TEC_CHOICE, .choices = (const char *const[]){"up", "down", NULL},
              .fallback = "up", .help = "whether the value must get above the level or below it"),
    {0},
};

typedef struct {
  const Config *config;
  TecTally *tally;
} Crossing;

static void sample(void *data, double t) {
  const Crossing *self = data;
  double excess = *self->tally->of - self->config->level;
  if (self->tally->total->count == 0 && (self->config->direction == UP ? excess > 0 : excess < 0)) {
    *self->tally->total = (TecTotal){t, .count = 1};
  }
}

static double finish(void *data) {
  return tec_tally_value(((const Crossing *)data)->tally);
}

static void build(TecInstance *instance) {
  Crossing *self = TEC_SELF(instance, Crossing);
  *self = (Crossing){tec_params(instance), tec_tally(instance, NULL, NULL)};
  tec_measure(instance, (TecMeasure){sample, finish, self, .wants_closing_sample = true});
}

const TecBlockType tec_crossing_metric = {
    "crossing",
    "The time of the first sample past a level, from the start of the run or trial. No value if "
    "there is none.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_OF_PORT),
    .check = tec_require_single_value,
    .build = build,
};
