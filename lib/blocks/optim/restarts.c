// Divides a search into episodes. A new one starts from the first of these that applies:
//   a critic's guess, if it has moved and the last episode did not start from it;
//   the best point, if no episode found it or has started from it;
//   a random point, with a larger population each time (Auger and Hansen 2005).
// Within an episode, a local critic may move the search and narrow it, with the first population.
#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"

enum { LOWEST, RANGE, RADIUS, NARROWEST, GO, BEST_VALUE, HAS_GUESS, ZOOM, FOCUS, BEST, GUESS };
enum { COUNT, RESTART, START_RADIUS, POPULATION, WAITING, ENDED, MOVED, START };

typedef struct {
  int64_t dimensions, population, capacity;
  double leap, growth, radius, tolerance, hopeless;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, population, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "the points in a generation, at first"),
    TEC_PARAM(Config, capacity, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "the largest population"),
    TEC_PARAM(Config, leap, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "2",
              .help = "the factor by which the second random start enlarges the population"),
    TEC_PARAM(Config, growth, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "2",
              .help = "the same for each later one"),
    TEC_PARAM(Config, radius, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.4",
              .help = "the radius of a random start"),
    TEC_PARAM(
        Config, tolerance, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1e-10",
        .help = "an episode ends at this range of values; relative, if all ranges are below 1"),
    TEC_PARAM(Config, hopeless, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "or at a range of this times its distance from the best value"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->population < 4 || config->population > config->capacity)
    tec_block_error(block, "population", "`population` must be from 4 to `capacity`");
  tec_single_inputs(block, LOWEST, ZOOM);
  for (size_t port = FOCUS; port <= GUESS; port++)
    tec_set_input_shape(block, port, TEC_VECTOR(config->dimensions));
  tec_single_outputs(block, COUNT, MOVED);
  tec_set_output_shape(block, START, TEC_VECTOR(config->dimensions));
}

typedef struct {
  double episode_best, best_value;
  double explored;  // the lowest value that an episode has found or started from
  double widest_range, radius;
  size_t random_starts, idle_generations;
  size_t blind_starts;  // random ones that met no finite value; they do not enlarge the population
  bool followed_guess, is_blind;
} History;

typedef struct {
  const Config *config;
  const double *in[GUESS + 1];
  double *out[START + 1];
  History *history;
  double *last_guess;
  TecDraws draws;
} Restarts;

static bool guess_is_new(const Restarts *self) {
  if (*self->in[HAS_GUESS] == 0 || self->history->followed_guess) return false;
  double squares = 0;
  for (int64_t i = 0; i < self->config->dimensions; i++)
    squares += pow(self->in[GUESS][i] - self->last_guess[i], 2);
  return sqrt(squares / (double)self->config->dimensions) > 0.005;
}

static void begin_episode(Restarts *self) {
  const Config *config = self->config;
  History *history = self->history;
  double *start = self->out[START];
  size_t bytes = (size_t)config->dimensions * sizeof(double);
  *self->out[POPULATION] = (double)config->population;
  history->blind_starts += history->is_blind;
  history->is_blind = false;
  history->followed_guess = guess_is_new(self);
  if (history->followed_guess) {
    memcpy(start, memcpy(self->last_guess, self->in[GUESS], bytes), bytes);
    *self->out[START_RADIUS] = 0.02;
  } else if (history->random_starts > 0 && *self->in[BEST_VALUE] < history->explored) {
    memcpy(start, self->in[BEST], bytes);
    history->explored = *self->in[BEST_VALUE];
    *self->out[START_RADIUS] = 0.01;
  } else {
    tec_draws_begin(&self->draws);
    for (int64_t i = 0; i < config->dimensions; i++) start[i] = 0.8 * tec_draw_signed(&self->draws);
    double earlier = (double)(history->random_starts++ - history->blind_starts);
    history->is_blind = true;
    double factor = earlier > 0 ? fmax(config->leap * pow(config->growth, earlier - 1), 1) : 1;
    *self->out[POPULATION] =
        floor(fmin(factor * (double)config->population, (double)config->capacity));
    *self->out[START_RADIUS] = config->radius;
  }
  history->episode_best = INFINITY;
  history->idle_generations = 0;
}

static void zoom_in(const Restarts *self) {
  memcpy(self->out[START], self->in[FOCUS], (size_t)self->config->dimensions * sizeof(double));
  *self->out[START_RADIUS] = self->history->radius * *self->in[ZOOM];
  *self->out[POPULATION] = (double)self->config->population;
}

static void respond(void *data) {
  Restarts *self = data;
  bool goes = *self->in[GO] != 0;
  self->history->best_value = *self->in[BEST_VALUE];
  *self->out[RESTART] = goes && *self->out[WAITING] != 0;
  *self->out[MOVED] = *self->out[RESTART] != 0 || (goes && *self->in[ZOOM] > 0);
  if (*self->out[RESTART] != 0) {
    begin_episode(self);
  } else if (*self->out[MOVED] != 0) {
    zoom_in(self);
  }
  *self->out[COUNT] = goes ? *self->out[POPULATION] : 0;
}

static bool episode_is_over(const Restarts *self) {
  const Config *config = self->config;
  History *history = self->history;
  double lowest = *self->in[LOWEST];
  double range = *self->in[RANGE];
  history->idle_generations = lowest < history->episode_best ? 0 : history->idle_generations + 1;
  history->episode_best = tec_min(lowest, history->episode_best);
  history->is_blind &= lowest == INFINITY;
  history->explored = tec_min(lowest, history->explored);
  if (isfinite(range)) history->widest_range = tec_max(range, history->widest_range);
  double behind = history->episode_best - tec_min(history->best_value, history->explored);
  double patience = 20 + 90 * (double)config->dimensions / *self->out[POPULATION];
  return range <= config->tolerance * tec_min(1, history->widest_range) ||
         range < config->hopeless * behind || *self->in[RADIUS] < 1e-13 ||
         *self->in[NARROWEST] < 1e-14 || (double)history->idle_generations >= patience;
}

static void advance(void *data) {
  const Restarts *self = data;
  bool has_generation = *self->out[COUNT] > 0 && !isnan(*self->in[LOWEST]);
  self->history->radius = *self->in[RADIUS];
  *self->out[ENDED] = has_generation && episode_is_over(self);
  if (*self->out[COUNT] > 0) *self->out[WAITING] = *self->out[ENDED];
}

static void build(TecInstance *instance) {
  static const double FALLBACKS[GUESS + 1] = {
      [RADIUS] = 1, [NARROWEST] = 1, [GO] = 1, [BEST_VALUE] = INFINITY};
  Restarts *self = TEC_SELF(instance, Restarts);
  self->config = tec_params(instance);
  for (size_t i = 0; i <= GUESS; i++) self->in[i] = tec_input_or(instance, i, FALLBACKS[i]);
  for (size_t i = 0; i <= START; i++) self->out[i] = tec_output(instance, i);
  self->history = tec_raw_state(instance, "history", sizeof(History), TEC_DYNAMIC);
  self->history->explored = INFINITY;
  self->last_guess = tec_state(instance, "guess", (size_t)self->config->dimensions, TEC_DYNAMIC);
  self->last_guess[0] = 2;  // outside the box, so that any guess is new
  self->draws = tec_draws(instance, "start");
  *self->out[WAITING] = 1;
  tec_on(instance, TEC_RESPOND, respond, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_restarts_block = {
    "restarts",
    "Ends an episode of search when it converges or stalls, and chooses where the next starts.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(
        {"lowest", TEC_SIGNAL, TEC_REQUIRED, "the generation's lowest value; NaN for none"},
        {"range", TEC_SIGNAL, TEC_REQUIRED, "the range of its values"},
        {"radius", TEC_SIGNAL, 0, "the radius; an episode ends below 1e-13"},
        {"narrowest", TEC_SIGNAL, 0, "the smallest variance; an episode ends below 1e-14"},
        {"go", TEC_SIGNAL, TEC_DIRECT, "whether this step has a generation; by default all do"},
        {"best_value", TEC_SIGNAL, TEC_DIRECT, "the lowest value from any source"},
        {"has_guess", TEC_SIGNAL, TEC_DIRECT, "whether `guess` is valid"},
        {"zoom", TEC_SIGNAL, TEC_DIRECT, "above 0, a factor by which to narrow the search"},
        {"focus", TEC_SIGNAL, TEC_DIRECT, "the point to narrow it on"},
        {"best", TEC_SIGNAL, TEC_DIRECT, "the point that gave `best_value`"},
        {"guess", TEC_SIGNAL, TEC_DIRECT, "where a critic expects the minimum"}),
    TEC_PORTS({"count", TEC_SIGNAL, TEC_DIRECT, "the points to draw in this step"},
              {"restart", TEC_SIGNAL, TEC_DIRECT, "1 in an episode's first step"},
              {"start_radius", TEC_SIGNAL, TEC_DIRECT, "the radius to take when `moved`"},
              {"population", TEC_SIGNAL, TEC_DIRECT, "the episode's points per generation"},
              {"waiting", TEC_SIGNAL, TEC_STATE, "1 between episodes"},
              {"ended", TEC_SIGNAL, TEC_STATE, "1 in the step after an episode's last"},
              {"moved", TEC_SIGNAL, TEC_DIRECT, "1 at a restart or a zoom"},
              {"start", TEC_SIGNAL, TEC_DIRECT, "the centre to take when `moved`"}),
    .declare = declare,
    .build = build,
};
