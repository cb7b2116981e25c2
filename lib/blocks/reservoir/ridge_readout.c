// A linear readout by ridge regression. It gathers sums during some phases, and is solved when the
// run leaves them.
#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/reservoir/phase_names.h"
#include "blocks/reservoir/readout.h"
#include "numeric/linalg.h"
#include "numeric/regression.h"
#include "tectum/kernel.h"

enum { PENALTY = TEC_READOUT_OWN_OUTPUT };
enum { ROWS_AT_ONCE = 256 };

typedef struct {
  TecReadoutConfig readout;
  TecNames phase;
  const TecExpr *penalty;
  bool per_sample, standardise;
  int64_t trial_rows;
  const double *penalties;
  size_t penalty_count;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, phase, TEC_WORDS, .fallback = "train",
              .help = "the phase or phases that it is fitted on; `[]` keeps saved weights"),
    TEC_PARAM(
        Config, penalty, TEC_EXPRESSION,
        .help = "a number, or a list to choose from by leave-one-out; by default a wide list"),
    TEC_PARAM(Config, per_sample, TEC_FLAG, .fallback = "false",
              .help = "the penalty weighs against the mean squared error, not the sum"),
    TEC_PARAM(Config, standardise, TEC_FLAG, .fallback = "false",
              .help = "penalises the features as if each had deviation 1 while fitting"),
    TEC_PARAM(Config, trial_rows, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "2000",
              .help = "at most this many samples, picked at random, are left out in turn"),
    TEC_READOUT_PARAMS,
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  tec_declare_readout(block);
  tec_set_output_shape(block, PENALTY, TEC_SCALAR);
  const TecProgram *program =
      config->penalty ? tec_block_array(block, config->penalty, TEC_NO_VARIABLES, NULL) : NULL;
  if (!program) return;
  config->penalties = tec_program_constant(program);
  config->penalty_count = tec_shape_size(tec_program_shape(program));
  bool is_valid = config->penalties != NULL;
  for (size_t i = 0; is_valid && i < config->penalty_count; i++) {
    double penalty = config->penalties[i];
    is_valid = isfinite(penalty) && (config->penalty_count == 1 ? penalty >= 0 : penalty > 0);
  }
  if (!is_valid)
    tec_block_error(block, "penalty", "`penalty` must be a positive number, a list of them, or 0");
}

static void check(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_check_readout(block);
  tec_check_phase_names(block, "phase", config->phase);
}

typedef struct {
  uint64_t rows, solved_rows;
  bool is_fitting, has_fitted, has_features;
} Progress;

// A row is a sample's features, its targets and a 1, so that one Gram matrix holds every sum. With
// a bias, rows are taken relative to the first, which keeps large means from costing digits.
typedef struct {
  TecReadout readout;
  const Config *config;
  size_t width, capacity;
  Progress *progress;
  double *origin, *batch, *gram, *kept, *penalty;
  TecStream stream;
} Ridge;

// Of the rows since the last solution, those that wait in the batch.
static size_t waiting_rows(const Ridge *self) {
  return (self->progress->rows - self->progress->solved_rows) % ROWS_AT_ONCE;
}

static double *present_row(const Ridge *self) {
  return self->batch + waiting_rows(self) * self->width;
}

static void take_features(void *data) {
  const Ridge *self = data;
  self->progress->has_features = self->progress->is_fitting && tec_readout_learns(&self->readout);
  if (self->progress->has_features)
    memcpy(present_row(self), self->readout.in, self->readout.features * sizeof(double));
}

// Every row has the same chance to be among those kept (Vitter 1985).
static void keep(const Ridge *self, const double *row) {
  uint64_t place = self->progress->rows;
  if (place >= self->capacity) {
    double chance = 0;
    tec_random_uniform(self->stream, place, 0, 1, &chance);
    place = (uint64_t)(chance * (double)(place + 1));
  }
  if (place < self->capacity)
    memcpy(self->kept + place * self->width, row, self->width * sizeof *row);
}

static void add_batch(const Ridge *self, size_t rows) {
  tec_gram_add(self->gram, self->width, self->batch, rows, self->width);
}

TEC_KERNEL static void finish_row(void *data) {
  const Ridge *self = data;
  if (!self->progress->has_features) return;
  double *row = present_row(self);
  size_t count = self->width - 1;
  memcpy(row + self->readout.features, self->readout.target,
         self->readout.outputs * sizeof(double));
  if (self->progress->rows == 0 && self->config->readout.bias)
    memcpy(self->origin, row, count * sizeof *row);
#pragma omp simd
  for (size_t i = 0; i < count; i++) row[i] -= self->origin[i];
  row[count] = 1;
  if (self->capacity > 0) keep(self, row);
  self->progress->rows++;
  if (waiting_rows(self) == 0) add_batch(self, ROWS_AT_ONCE);
}

static void solve(void *data) {
  const Ridge *self = data;
  const Config *config = self->config;
  const TecReadout *readout = &self->readout;
  Progress *progress = self->progress;
  if (progress->has_fitted && progress->rows == 0) {
    tec_fail(readout->instance,
             "it had no samples to fit: `washout` outlasts the phase, or `gate` "
             "stayed zero");
  }
  if (progress->rows == progress->solved_rows) return;
  add_batch(self, waiting_rows(self));
  progress->solved_rows = progress->rows;
  TecRegression problem = {readout->features,    readout->outputs,
                           self->gram,           self->origin,
                           self->kept,           MIN(progress->rows, self->capacity),
                           config->penalties,    config->penalty_count,
                           config->readout.bias, config->standardise,
                           config->per_sample};
  const char *fault = tec_regress(&problem, readout->weights.values, readout->bias, self->penalty);
  if (fault) tec_fail(readout->instance, "%s", fault);
}

static void start_phase(void *data) {
  const Ridge *self = data;
  TecInstance *instance = self->readout.instance;
  self->progress->is_fitting = tec_in_any_phase(instance, self->config->phase);
  self->progress->has_fitted |= self->progress->is_fitting && tec_learning(instance);
  if (!self->progress->is_fitting) solve(data);
}

static double *lasting_rows(TecInstance *instance, const char *name, size_t rows, size_t width) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(rows, width * sizeof(double), &bytes)) bytes = SIZE_MAX;
  return tec_raw_state(instance, name, bytes, TEC_LASTING);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Ridge *self = TEC_SELF(instance, Ridge);
  tec_build_readout(instance, &self->readout);
  if (config->phase.count == 0) return;
  self->config = config;
  self->width = self->readout.features + self->readout.outputs + 1;
  self->capacity = config->penalty_count == 1 ? 0 : (size_t)config->trial_rows;
  self->progress = tec_raw_state(instance, "progress", sizeof(Progress), TEC_LASTING);
  self->origin = lasting_rows(instance, "origin", 1, self->width);
  self->batch = lasting_rows(instance, "batch", ROWS_AT_ONCE, self->width);
  self->gram = lasting_rows(instance, "gram", self->width, self->width);
  if (self->capacity > 0) self->kept = lasting_rows(instance, "kept", self->capacity, self->width);
  self->penalty = tec_output(instance, PENALTY);
  self->stream = tec_noise_stream(instance, "kept");
  tec_on(instance, TEC_RESPOND, take_features, self);
  tec_on(instance, TEC_LEARN, finish_row, self);
  tec_on(instance, TEC_PHASE_START, start_phase, self);
  tec_on(instance, TEC_RUN_END, solve, self);
}

const TecBlockType tec_ridge_readout_block = {
    "ridge_readout",
    "A linear readout that gathers statistics in one phase, is then solved by ridge regression, "
    "and stays frozen.",
    PARAMS,
    sizeof(Config),
    TEC_READOUT_INPUTS(0),
    TEC_READOUT_OUTPUTS({"penalty", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "the penalty that it used"}),
    .declare = declare,
    .check = check,
    .build = build,
};
