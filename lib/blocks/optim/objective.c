// Evaluates candidates within a budget, and keeps the best.
#include "blocks/optim/batch.h"
#include "blocks/optim/problem.h"
#include "tectum/plugin.h"
#include "tectum/progress.h"

enum { VALUES, BEST, GAP, EVALUATIONS, REACHED, DONE, BEST_X, PROGRESS };

typedef struct {
  int64_t function, instance;
} Bbob;

typedef struct {
  const TecExpr *value, *shift, *bounds;
  int function;
  bool rotate;
  Bbob bbob;
  const char *program, *plugin;
  double timeout, minimum, target;
  int64_t dimensions, budget;
  const TecProgram *formula, *place;
  const double *limits;
  const TecObjective *compiled;
} Config;

static const TecParam BBOB[] = {
    TEC_PARAM(Bbob, function, TEC_INTEGER, .required = true, .help = "from 1 to 24"),
    TEC_PARAM(Bbob, instance, TEC_INTEGER, .range = TEC_POSITIVE,
              .help = "picks the shift and the rotations; by default the seed + 1"),
    {0},
};

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, value, TEC_EXPRESSION, .help = "an expression of the vector `x`"),
    TEC_PARAM(Config, function, TEC_CHOICE, .choices = tec_named_functions,
              .help = "a named function, whose minimum is 0"),
    TEC_PARAM(Config, shift, TEC_EXPRESSION, .fallback = "0",
              .help = "where a named function's minimum lies, such as `uniform(-4, 4)`"),
    TEC_PARAM(Config, rotate, TEC_FLAG, .fallback = "false",
              .help = "turns a named function about its minimum, at random for each seed"),
    TEC_PARAM(Config, bbob, TEC_GROUP, .fields = BBOB, .help = "a noiseless BBOB function"),
    TEC_PARAM(Config, program, TEC_TEXT,
              .help = "the NAME of a program given as `--objective NAME=COMMAND`"),
    TEC_PARAM(Config, plugin, TEC_TEXT,
              .help = "the name of an objective in a library given as `--plugin FILE`"),
    TEC_PARAM(Config, timeout, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "60",
              .help = "the seconds that the program may take for one point"),
    TEC_PARAM(
        Config, minimum, TEC_NUMBER, .fallback = "0",
        .help = "the lowest value of `value`, `program` or `plugin`, from which `gap` is measured"),
    TEC_PARAM(Config, dimensions, TEC_INTEGER, .range = TEC_POSITIVE,
              .help = "the number of variables; by default that of the candidates"),
    TEC_PARAM(Config, bounds, TEC_EXPRESSION,
              .help = "[low, high], or a pair for each variable; candidates are clipped to them"),
    TEC_PARAM(Config, budget, TEC_INTEGER, .range = TEC_POSITIVE,
              .help = "the most evaluations; by default there is no limit"),
    TEC_PARAM(Config, target, TEC_NUMBER, .help = "a gap at which the search is done"),
    {0},
};

static void check_kind(const TecBlock *block) {
  int kinds = tec_given(block, "value") + tec_given(block, "function") + tec_given(block, "bbob") +
              tec_given(block, "program") + tec_given(block, "plugin");
  if (kinds != 1) {
    tec_block_error(
        block, NULL,
        "an objective needs exactly one of `value`, `function`, `bbob`, `program` and `plugin`");
    return;
  }
  static const char *const NEEDS[][2] = {
      {"shift", "function"}, {"rotate", "function"}, {"timeout", "program"}};
  for (size_t i = 0; i < TEC_COUNT(NEEDS); i++) {
    const char *const *keys = NEEDS[i];
    if (!tec_given(block, keys[0]) || tec_given(block, keys[1])) continue;
    tec_block_error(block, keys[0], "`%s` applies only with `%s`", keys[0], keys[1]);
  }
  if (tec_given(block, "minimum") && (tec_given(block, "function") || tec_given(block, "bbob")))
    tec_block_error(block, "minimum", "`minimum` applies only with `value`, `program` or `plugin`");
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  check_kind(block);
  if (tec_given(block, "bbob") &&
      (config->bbob.function < 1 || config->bbob.function > TEC_BBOB_FUNCTIONS ||
       config->bbob.instance > TEC_MOST_BBOB_INSTANCES)) {
    tec_block_error(block, "bbob", "BBOB has the functions 1 to %d and the instances 1 to %d",
                    TEC_BBOB_FUNCTIONS, TEC_MOST_BBOB_INSTANCES);
  }
  if (config->program) tec_require_program(block, config->program);
  if (config->plugin) config->compiled = tec_find_objective(block, "plugin", config->plugin);
  tec_single_outputs(block, BEST, DONE);
  if (config->dimensions) tec_set_output_shape(block, BEST_X, TEC_VECTOR(config->dimensions));
  tec_set_output_shape(block, PROGRESS, TEC_VECTOR(sizeof(TecProgress) / sizeof(double)));
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (!config->dimensions) config->dimensions = (int64_t)tec_input_width(block, 0);
  size_t size = (size_t)config->dimensions;
  if (!tec_check_dimensions(block, config->dimensions) ||
      !tec_check_width(block, 0, "candidates", size)) {
    return;
  }
  TecShape point = TEC_VECTOR(size);
  bool is_valley = tec_given(block, "function") &&
                   strcmp(tec_named_functions[config->function], "rosenbrock") == 0;
  if (size < 2 && (config->bbob.function || is_valley))
    tec_block_error(block, "dimensions", "this function needs at least 2 dimensions");
  if (tec_output_used(block, DONE) && !config->budget && !tec_given(block, "target"))
    tec_block_error(block, NULL, "`done` never holds without a `budget` or a `target`");
  if (config->value) {
    TecVariables x = {&(TecVariable){"x", .shape = point}, 1};
    config->formula = tec_block_array(block, config->value, x, &TEC_SCALAR);
  }
  if (config->bounds) config->limits = tec_read_bounds(block, config->bounds, size);
  config->place = tec_block_array(block, config->shift, TEC_NO_VARIABLES, &point);
  tec_set_output_shape(block, VALUES, TEC_MATRIX(tec_input_capacity(block, 0), 1));
  tec_set_output_shape(block, BEST_X, point);
}

typedef struct {
  TecMachine *machine;
  size_t size;
  double *x, result;
  uint64_t *calls;  // so that a noisy expression draws anew for each point
} Formula;

static size_t evaluate_formula(void *data, const double *points, size_t count, double *values) {
  Formula *self = data;
  for (size_t row = 0; row < count; row++, ++*self->calls) {
    memcpy(self->x, points + row * self->size, self->size * sizeof(double));
    tec_machine_run(self->machine);
    values[row] = self->result;
  }
  return count;
}

static size_t evaluate_plugin(void *data, const double *points, size_t count, double *values) {
  const Config *config = data;
  size_t size = (size_t)config->dimensions;
  for (size_t row = 0; row < count; row++)
    values[row] = config->compiled->value(points + row * size, size);
  return count;
}

static int64_t bbob_instance(const TecInstance *instance) {
  const Bbob *bbob = &((const Config *)tec_params(instance))->bbob;
  if (bbob->instance || !bbob->function) return bbob->instance;
  return (int64_t)(tec_seed(instance) % TEC_MOST_BBOB_INSTANCES) + 1;
}

static TecProblem make_problem(TecInstance *instance, size_t capacity, size_t size) {
  const Config *config = tec_params(instance);
  if (config->bbob.function)
    return tec_bbob_problem(instance, (int)config->bbob.function, bbob_instance(instance), size);
  if (config->compiled) return (TecProblem){evaluate_plugin, (void *)config, config->minimum};
  if (config->program) {
    TecProblem problem =
        tec_program_problem(instance, config->program,
                            tec_program_command(instance, config->program), config->timeout, size);
    problem.minimum = config->minimum;
    return problem;
  }
  if (!config->formula) {
    return tec_named_problem(instance, config->function,
                             tec_evaluate(instance, config->place, "shift", NULL), config->rotate,
                             capacity, size);
  }
  Formula *self = TEC_SELF(instance, Formula);
  *self = (Formula){.size = size,
                    .x = tec_doubles(instance, size),
                    .calls = tec_raw_state(instance, "calls", sizeof(uint64_t), TEC_LASTING)};
  self->machine = tec_array_machine(instance, config->formula, "value", (const double *[]){self->x},
                                    &self->result, self->calls);
  return (TecProblem){evaluate_formula, self, config->minimum};
}

typedef struct {
  size_t targets, milestones;
} Passed;

typedef struct {
  const TecBatch *candidates;
  TecBatch *values;
  size_t size;
  TecProblem problem;
  const double *limits;
  double *points;  // as evaluated
  double budget, target;
  double *best, *gap, *evaluations, *reached, *done, *best_x;
  TecProgress *progress;
  Passed *passed;
  double targets[TEC_TARGETS], milestones[TEC_MILESTONES];
} Objective;

static void respond(void *data) {
  const Objective *self = data;
  size_t count = *self->done != 0
                     ? 0
                     : tec_row_count(self->budget - *self->evaluations, self->candidates->count);
  memcpy(self->points, self->candidates->rows, count * self->size * sizeof(double));
  for (size_t i = 0; self->limits && i < count * self->size; i++) {
    const double *pair = self->limits + 2 * (i % self->size);
    self->points[i] = tec_min(pair[1], tec_max(pair[0], self->points[i]));
  }
  self->values->count =
      self->problem.evaluate(self->problem.self, self->points, count, self->values->rows);
}

static void note_best(const Objective *self, size_t row) {
  TecProgress *progress = self->progress;
  *self->best = self->values->rows[row];
  *self->gap = progress->gap = *self->best - progress->minimum;
  memcpy(self->best_x, self->points + row * self->size, self->size * sizeof(double));
  size_t *next = &self->passed->targets;
  for (; *next < TEC_TARGETS && progress->gap <= self->targets[*next]; ++*next) {
    progress->hits[*next] = progress->evaluations;
    progress->gaps_at_hits[*next] = progress->gap;
  }
  *self->reached = (double)*next / TEC_TARGETS;
}

static void advance(void *data) {
  const Objective *self = data;
  TecProgress *progress = self->progress;
  size_t *next = &self->passed->milestones;
  for (size_t row = 0; row < self->values->count; row++) {
    progress->evaluations++;
    if (self->values->rows[row] < *self->best) note_best(self, row);
    if (*next < TEC_MILESTONES && progress->evaluations == self->milestones[*next])
      progress->gaps_at_milestones[(*next)++] = progress->gap;
  }
  *self->evaluations = progress->evaluations;
  *self->done = progress->evaluations >= self->budget || progress->gap <= self->target;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = (size_t)config->dimensions;
  size_t capacity = tec_input_capacity(tec_block(instance), 0);
  Objective *self = TEC_SELF(instance, Objective);
  *self = (Objective){tec_input_batch(instance, 0),
                      tec_output_batch(instance, VALUES),
                      size,
                      make_problem(instance, capacity, size),
                      config->limits,
                      tec_doubles(instance, capacity * size),
                      config->budget ? (double)config->budget : INFINITY,
                      tec_given(tec_block(instance), "target") ? config->target : NAN,
                      tec_output(instance, BEST),
                      tec_output(instance, GAP),
                      tec_output(instance, EVALUATIONS),
                      tec_output(instance, REACHED),
                      tec_output(instance, DONE),
                      tec_output(instance, BEST_X),
                      (TecProgress *)tec_output(instance, PROGRESS),
                      .passed = tec_raw_state(instance, "passed", sizeof(Passed), TEC_DYNAMIC)};
  *self->best = *self->gap = INFINITY;
  for (size_t i = 0; i < size; i++) self->best_x[i] = NAN;
  *self->progress = (TecProgress){(double)config->bbob.function, (double)bbob_instance(instance),
                                  (double)size, self->problem.minimum, .gap = INFINITY};
  for (size_t i = 0; i < TEC_TARGETS; i++) self->targets[i] = tec_target(i);
  for (size_t i = 0; i < TEC_MILESTONES; i++) self->milestones[i] = tec_milestone(i);
  tec_on(instance, TEC_RESPOND, respond, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

enum { RECORD = TEC_STATE | TEC_UNWATCHED, STORED = RECORD | TEC_RESULT };

const TecBlockType tec_objective_block = {
    "objective",
    "A function to minimise: an expression, a named function, a BBOB function, a program or a "
    "plugin's.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"candidates", TEC_BATCH, TEC_NEEDED_NOW, "the points to evaluate"}),
    TEC_PORTS({"values", TEC_BATCH, TEC_DIRECT, "one for each candidate that the budget covers"},
              {"best", TEC_SIGNAL, STORED, "the lowest value so far; infinite before the first"},
              {"gap", TEC_SIGNAL, RECORD, "`best` less the function's minimum"},
              {"evaluations", TEC_SIGNAL, RECORD, "how many points have been evaluated"},
              {"reached", TEC_SIGNAL, RECORD, "the share of 51 gaps, from 100 to 1e-8, reached"},
              {"done", TEC_SIGNAL, RECORD, "1 once the budget is spent or the target reached"},
              {"best_x", TEC_SIGNAL, STORED, "the point that gave `best`"},
              {"progress", TEC_SIGNAL, STORED, "what `tectum runtimes` and `tectum coco` read"}),
    .declare = declare,
    .check = check,
    .build = build,
};
