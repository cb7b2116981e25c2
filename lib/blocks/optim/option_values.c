// Temporal-difference values of a search's options (Sutton and Barto 2018, chapter 12):
//   error = reward + discount max V - choice . V,  trace = discount lambda trace + choice,
//   V += step error trace, within [0.1, 5].
#include "blocks/optim/batch.h"
#include "numeric/vector.h"

enum { CHOICE, REWARD };
enum { CONSTANT, DECAYING, CONSERVATIVE, ADAPTIVE };
enum { RECENT_ERRORS = 10 };

typedef struct {
  int64_t options;
  double rate, discount, lambda;
  int schedule;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, options, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many there are to choose from"),
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.4", .tunable = true,
              .help = "the learning rate"),
    TEC_PARAM(Config, discount, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.99",
              .help = "the worth of the next step's value"),
    TEC_PARAM(Config, lambda, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0",
              .help = "how long a choice stays eligible; 0 is TD(0)"),
    TEC_PARAM(
        Config, schedule, TEC_CHOICE,
        .choices = (const char *const[]){"constant", "decaying", "conservative", "adaptive", NULL},
        .fallback = "constant",
        .help = "the step: `rate`; times 0.9 each step; halved, with changes capped at "
                "0.04 (V + 1); or over 1 + the mean size of the last ten errors"),
    {0},
};

static void declare(TecBlock *block) {
  TecShape each = TEC_VECTOR(((const Config *)tec_config(block))->options);
  tec_set_input_shape(block, CHOICE, each);
  tec_single_inputs(block, REWARD, REWARD);
  tec_set_output_shape(block, 0, each);
}

typedef struct {
  size_t steps;
  double errors[RECENT_ERRORS];
} History;

typedef struct {
  const Config *config;
  const double *choice, *reward;
  double *values, *traces;
  History *history;
} Values;

static double step_size(const Values *self, double error) {
  History *history = self->history;
  size_t step = history->steps++;
  history->errors[step % RECENT_ERRORS] = fabs(error);
  double rate = self->config->rate;
  switch (self->config->schedule) {
    case DECAYING:
      return rate * pow(0.9, (double)step);
    case CONSERVATIVE:
      return rate / 2;
    case ADAPTIVE:
      return rate /
             (1 + tec_sum(history->errors, RECENT_ERRORS) / fmin((double)step + 1, RECENT_ERRORS));
    default:
      return rate;
  }
}

static void learn(void *data) {
  const Values *self = data;
  const Config *config = self->config;
  size_t count = (size_t)config->options;
  double highest = 0;
  for (size_t i = 0; i < count; i++) highest = tec_max(self->values[i], highest);
  double error =
      *self->reward + config->discount * highest - tec_dot(self->choice, self->values, count);
  double step = step_size(self, error);
  for (size_t i = 0; i < count; i++) {
    self->traces[i] = config->discount * config->lambda * self->traces[i] + self->choice[i];
    double cap = config->schedule == CONSERVATIVE ? 0.04 * (self->values[i] + 1) : INFINITY;
    double value = self->values[i] + tec_clip(step * error * self->traces[i], cap);
    self->values[i] = tec_min(tec_max(value, 0.1), 5);
  }
}

static void build(TecInstance *instance) {
  size_t count = tec_output_size(tec_block(instance), 0);
  Values *self = TEC_SELF(instance, Values);
  *self = (Values){tec_params(instance),
                   tec_input(instance, CHOICE),
                   tec_input(instance, REWARD),
                   tec_output(instance, 0),
                   tec_state(instance, "traces", count, TEC_DYNAMIC),
                   tec_raw_state(instance, "history", sizeof(History), TEC_DYNAMIC)};
  for (size_t i = 0; i < count; i++) self->values[i] = 0.5;
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_option_values_block = {
    "option_values",
    "Learns by TD(0) or TD(lambda) what each option of a search is worth.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"choice", TEC_SIGNAL, TEC_REQUIRED, "each option's share of this step"},
              {"reward", TEC_SIGNAL, TEC_REQUIRED, "what the step earned"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "the values V, at first 0.5"}),
    .declare = declare,
    .build = build,
};
