// Long jumps are worth trying from a polished point, and for longer once they have paid off.
// The value V rises to 1 when an episode ends with a new best point, and to `doubt` after any
// other. Each broad candidate multiplies it by exp(-1 / (d (patience + encouragement min(wins,
// 3)))). A win, which is an improvement between episodes, takes it halfway back to 1.
#include "blocks/optim/batch.h"

enum { ENDED, BEST_VALUE, WAITING, COUNT, IMPROVED };
enum { MOST_WINS = 3 };

typedef struct {
  int64_t dimensions;
  double patience, encouragement, doubt;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, patience, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "50",
              .help = "the candidates per dimension over which the value falls by a factor of e"),
    TEC_PARAM(Config, encouragement, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "80",
              .help = "what each of the first three wins adds to that"),
    TEC_PARAM(Config, doubt, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.35",
              .help = "the value after an episode that found nothing better"),
    {0},
};

static void declare(TecBlock *block) {
  tec_single_inputs(block, ENDED, IMPROVED);
  tec_single_outputs(block, 0, 0);
}

typedef struct {
  double value, wins, last_best;
} History;

typedef struct {
  const Config *config;
  const double *in[IMPROVED + 1];
  double *out;
  History *history;
} Value;

static void respond(void *data) {
  const Value *self = data;
  History *history = self->history;
  double best = *self->in[BEST_VALUE];
  // Before the first finite value there is no point to jump from.
  if (*self->in[ENDED] != 0 && best < INFINITY) {
    bool is_new = best + 1e-10 * fabs(best) < history->last_best;
    history->last_best = best;
    history->value = tec_max(history->value, is_new ? 1 : self->config->doubt);
  }
  *self->out = history->value;
}

static void advance(void *data) {
  const Value *self = data;
  const Config *config = self->config;
  History *history = self->history;
  if (*self->in[COUNT] == 0) return;
  double patience = config->patience + config->encouragement * tec_min(history->wins, MOST_WINS);
  history->value *= exp(-*self->in[COUNT] / ((double)config->dimensions * patience));
  if (*self->in[IMPROVED] == 0 || *self->in[WAITING] == 0) return;
  history->wins++;
  history->value = (history->value + 1) / 2;
}

static void build(TecInstance *instance) {
  Value *self = TEC_SELF(instance, Value);
  self->config = tec_params(instance);
  for (size_t i = 0; i <= IMPROVED; i++) self->in[i] = tec_input(instance, i);
  self->out = tec_output(instance, 0);
  self->history = tec_raw_state(instance, "history", sizeof(History), TEC_DYNAMIC);
  self->history->last_best = INFINITY;
  tec_on(instance, TEC_RESPOND, respond, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_broad_value_block = {
    "broad_value",
    "What long jumps from the best point are worth at present, from 0 to 1.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"ended", TEC_SIGNAL, TEC_NEEDED_NOW, "as `restarts` gives it"},
              {"best_value", TEC_SIGNAL, TEC_NEEDED_NOW, "the lowest value so far"},
              {"waiting", TEC_SIGNAL, TEC_REQUIRED, "as `restarts` gives it"},
              {"count", TEC_SIGNAL, TEC_REQUIRED, "the jumps tried in this step"},
              {"improved", TEC_SIGNAL, TEC_REQUIRED, "whether one of them beat `best_value`"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the value"}),
    .declare = declare,
    .build = build,
};
