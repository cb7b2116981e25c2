#include "blocks/optim/operators.h"

enum { POINTS, VALUES, BEST, CENTRE, CHOICE };

typedef struct {
  int64_t dimensions, capacity;
  TecEntries operators;
  const TecOperator **chosen;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_CAPACITY_PARAM(Config),
    TEC_PARAM(Config, operators, TEC_ENTRIES, .required = true,
              .help = "a list from levy, differential, swarm, spiral, random, walk, gravitational, "
                      "firefly, central_force, crossover, mutation, annealing and tabu"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  if (!tec_check_names(block, "operators", config->operators)) return;
  TecNames names = {0};
  for (const TecOperator *each = tec_operators; each->name; each++)
    TEC_APPEND(arena, names, each->name);
  config->chosen = TEC_NEW_ARRAY(arena, const TecOperator *, config->operators.count);
  for (size_t i = 0; i < config->operators.count; i++) {
    const char *name = config->operators.items[i].name;
    if (tec_names_find(names, name) < 0) {
      tec_block_error(block, "operators", "unknown operator `%s`%s", name,
                      tec_suggest(arena, name, names));
      return;
    }
    config->chosen[i] = &tec_operators[tec_names_find(names, name)];
  }
  tec_set_input_shape(block, BEST, TEC_VECTOR(config->dimensions));
  tec_set_input_shape(block, CENTRE, TEC_VECTOR(config->dimensions));
  tec_set_input_shape(block, CHOICE, TEC_VECTOR(config->operators.count));
  tec_declare_batch(block, 0, config->capacity, config->dimensions);
}

static void check(TecBlock *block) {
  tec_check_evaluated(block, POINTS, tec_input_size(block, BEST));
}

typedef struct {
  const Config *config;
  const double *choice;
  TecBatch *out;
  double *calls, *velocities;
  TecOperands operands;
} Heuristics;

static void respond(void *data) {
  Heuristics *self = data;
  TecOperands *in = &self->operands;
  size_t count = self->out->count = (size_t)self->config->capacity;
  tec_draws_begin(&in->draws);
  if (in->points->count == 0) {
    for (size_t i = 0; i < count * in->size; i++) self->out->rows[i] = tec_draw_signed(&in->draws);
    return;
  }
  size_t choice = tec_highest(self->choice, self->config->operators.count);
  const TecOperator *chosen = self->config->chosen[choice];
  in->calls = self->calls[choice]++;
  for (size_t row = 0; row < count; row++) {
    in->velocity = self->velocities + row * in->size;
    chosen->make(in, self->out->rows + row * in->size);
  }
  if (chosen->finish) chosen->finish(in);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = (size_t)config->dimensions;
  Heuristics *self = TEC_SELF(instance, Heuristics);
  *self =
      (Heuristics){config,
                   tec_input(instance, CHOICE),
                   tec_output_batch(instance, 0),
                   tec_state(instance, "calls", config->operators.count, TEC_DYNAMIC),
                   tec_state(instance, "velocities", (size_t)config->capacity * size, TEC_DYNAMIC),
                   {tec_input_batch(instance, POINTS), tec_input_batch(instance, VALUES),
                    tec_input(instance, BEST), tec_input(instance, CENTRE), size,
                    .visited = tec_state(instance, "visited", TEC_TABU_LENGTH * size, TEC_DYNAMIC),
                    .spare = tec_doubles(instance, size), .draws = tec_draws(instance, "points")}};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_heuristics_block = {
    "heuristics",
    "Makes points by one of the classical operators, from a memory of good ones.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"points", TEC_BATCH, TEC_NEEDED_NOW, "an `elite_memory`'s points"},
              {"values", TEC_BATCH, TEC_NEEDED_NOW, "their values"},
              {"best", TEC_SIGNAL, TEC_NEEDED_NOW, "its best point"},
              {"centre", TEC_SIGNAL, TEC_NEEDED_NOW, "its centre"},
              {"choice", TEC_SIGNAL, TEC_DIRECT,
               "a number for each operator; the first with the highest is used"}),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the points; uniform while the memory is empty"}),
    .declare = declare,
    .check = check,
    .build = build,
};
