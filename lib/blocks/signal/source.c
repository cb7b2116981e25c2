// A signal given as an expression of time, as pieces, or as a table of samples.
#include <string.h>

#include "blocks/signal/ports.h"

typedef struct {
  const TecExpr *value, *samples;
  TecTimeline piecewise;
  double hold;
  TecShape size;
  const TecProgram **programs;  // one, or one per piece
  size_t hold_steps;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, value, TEC_EXPRESSION, .tunable = true,
              .help = "a constant, or an expression of `t`"),
    TEC_PARAM(
        Config, piecewise, TEC_TIMELINE,
        .help = "`time: value` pairs; each holds from its time on, and zero before the first"),
    TEC_PARAM(Config, samples, TEC_EXPRESSION, .help = "one row per step; the last row stays"),
    TEC_PARAM(Config, hold, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .help = "how long each row of `samples` lasts; by default one step"),
    TEC_PARAM(Config, size, TEC_SHAPE, .help = "a length or shape to broadcast the value to"),
    {0},
};

static void declare_samples(TecBlock *block, Config *config) {
  config->programs[0] = tec_block_array(block, config->samples, TEC_NO_VARIABLES, NULL);
  config->hold_steps = 1;
  if (config->hold > 0) tec_whole_steps(block, "hold", config->hold, &config->hold_steps);
  if (!config->programs[0]) return;
  TecShape table = tec_program_shape(config->programs[0]);
  TecShape row = {.rank = table.rank ? table.rank - 1 : 0};
  memcpy(row.axes, table.axes + 1, row.rank * sizeof(size_t));
  if (config->size.rank > 0 && !tec_shape_fits(config->size, row)) {
    tec_block_error(block, "size", "each row of `samples` has %s",
                    tec_shape_text(tec_block_arena(block), row));
  }
  tec_set_output_shape(block, 0, config->size.rank > 0 ? config->size : row);
}

// Without `size`, the largest piece gives the shape.
static void declare_pieces(TecBlock *block, Config *config, TecTimeline pieces) {
  TecShape shape = config->size;
  for (size_t i = 0; config->size.rank == 0 && i < pieces.count; i++) {
    const TecProgram *program =
        tec_block_formula(block, pieces.items[i].value, TEC_NO_VARIABLES, NULL);
    if (!program) return;
    if (tec_shape_size(tec_program_shape(program)) > tec_shape_size(shape))
      shape = tec_program_shape(program);
  }
  for (size_t i = 0; i < pieces.count; i++) {
    config->programs[i] = tec_block_formula(block, pieces.items[i].value, TEC_NO_VARIABLES, &shape);
  }
  tec_set_output_shape(block, 0, shape);
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  config->programs =
      TEC_NEW_ARRAY(tec_block_arena(block), const TecProgram *, config->piecewise.count + 1);
  if ((config->value != NULL) + (config->samples != NULL) + (config->piecewise.count > 0) != 1) {
    tec_block_error(block, NULL,
                    "a source needs exactly one of `value`, `piecewise` and `samples`");
  } else if (config->hold > 0 && !config->samples) {
    tec_block_error(block, "hold", "`hold` goes with `samples`");
  } else if (config->samples) {
    declare_samples(block, config);
  } else {
    declare_pieces(
        block, config,
        config->value ? (TecTimeline){&(TecMoment){0, config->value}, 1} : config->piecewise);
  }
}

typedef struct {
  const Config *config;
  const TecClock *clock;
  double *out;
  size_t size, rows;
  const double *table;
  TecMachine **pieces;
} Source;

static void play_samples(void *data) {
  const Source *self = data;
  size_t row = self->clock->steps / self->config->hold_steps;
  memcpy(self->out, self->table + (row < self->rows ? row : self->rows - 1) * self->size,
         self->size * sizeof(double));
}

static void play_piece(void *data) {
  const Source *self = data;
  // A piece that starts on a step must not slip to the next through rounding.
  double t = self->clock->t + 1e-9 * self->clock->dt;
  size_t begun = 0;
  for (size_t end = self->config->piecewise.count; begun < end;) {
    size_t middle = (begun + end) / 2;
    if (self->config->piecewise.items[middle].time <= t) {
      begun = middle + 1;
    } else {
      end = middle;
    }
  }
  if (begun > 0) tec_machine_run(self->pieces[begun - 1]);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  double *out = tec_output(instance, 0);
  if (config->value) {
    tec_schedule_formula(instance, config->programs[0], "value", NULL, out);
    return;
  }
  Source *self = TEC_SELF(instance, Source);
  *self =
      (Source){config, tec_clock(instance), out, .size = tec_output_size(tec_block(instance), 0)};
  if (config->samples) {
    self->table = tec_program_constant(config->programs[0]);
    if (!self->table) self->table = tec_evaluate(instance, config->programs[0], "samples", NULL);
    self->rows = tec_shape_size(tec_program_shape(config->programs[0])) / self->size;
    tec_on(instance, TEC_COMPUTE, play_samples, self);
    return;
  }
  self->pieces = tec_buffer(instance, config->piecewise.count, sizeof(TecMachine *));
  bool draws = false;
  for (size_t i = 0; i < config->piecewise.count; i++) {
    self->pieces[i] = tec_machine(instance, config->programs[i], "value", NULL, out);
    draws |= tec_program_draws(config->programs[i]);
  }
  tec_on(instance, draws ? TEC_RESPOND : TEC_COMPUTE, play_piece, self);
}

const TecBlockType tec_source_block = {
    "source",
    "A signal given as a constant, an expression of time, pieces, or a table of samples.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the value at the start of the step"}),
    .declare = declare,
    .build = build,
};
