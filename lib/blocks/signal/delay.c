// out(t) = in(t - time), from a ring of past inputs.
#include <string.h>

#include "blocks/signal/ports.h"

typedef struct {
  double time;
  const TecExpr *initial;
  TecShape size;
  size_t steps;
  const TecProgram *start;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, time, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .help = "a whole number of steps; by default one"),
    TEC_PARAM(Config, initial, TEC_EXPRESSION, .fallback = "0",
              .help = "the output until the first input arrives"),
    TEC_SIZE_PARAM(Config),
    {0},
};

// With no delay the block passes its input on within the step, so it breaks no loop.
static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  config->steps = 1;
  if (tec_given(block, "time")) tec_whole_steps(block, "time", config->time, &config->steps);
  if (config->steps == 0) tec_make_direct(block, 0, 0);
  tec_declare_size(block, config->size);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape shape = tec_input_shape(block, 0);
  config->start = tec_block_array(block, config->initial, TEC_NO_VARIABLES, &shape);
  tec_pass_shape(block);
}

typedef struct {
  const double *in;
  double *out, *ring;  // the ring holds the steps - 1 inputs that are still under way
  uint64_t *oldest;
  size_t size, slots;
} Delay;

static void pass(void *data) {
  const Delay *self = data;
  memcpy(self->out, self->in, self->size * sizeof(double));
}

static void turn_ring(void *data) {
  const Delay *self = data;
  double *slot = self->ring + *self->oldest * self->size;
  for (size_t i = 0; i < self->size; i++) {
    self->out[i] = slot[i];
    slot[i] = self->in[i];
  }
  if (++*self->oldest == self->slots) *self->oldest = 0;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = tec_output_size(tec_block(instance), 0);
  size_t bytes = size * sizeof(double);
  Delay *self = TEC_SELF(instance, Delay);
  *self = (Delay){tec_input(instance, 0), tec_output(instance, 0), .size = size};
  memcpy(self->out, tec_evaluate(instance, config->start, "initial", NULL), bytes);
  if (config->steps < 2) {
    tec_on(instance, config->steps ? TEC_ADVANCE : TEC_COMPUTE, pass, self);
    return;
  }
  self->slots = config->steps - 1;
  self->ring =
      tec_raw_state(instance, "ring", tec_shape_size(TEC_MATRIX(self->slots, bytes)), TEC_DYNAMIC);
  self->oldest = tec_raw_state(instance, "oldest", sizeof(uint64_t), TEC_DYNAMIC);
  for (size_t slot = 0; slot < self->slots; slot++)
    memcpy(self->ring + slot * size, self->out, bytes);
  tec_on(instance, TEC_ADVANCE, turn_ring, self);
}

const TecBlockType tec_delay_block = {
    "delay",
    "Repeats its input later. A `delay` on a connection of signals is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the signal to delay"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE | TEC_UNWATCHED, "the input as it was `time` ago"}),
    .declare = declare,
    .check = check,
    .build = build,
};
