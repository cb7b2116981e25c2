// e = actual - target, shown in the next step. It is the only way from the target into the
// network, so it is exactly zero unless the network is being taught.
#include <string.h>

#include "blocks/reservoir/phase_names.h"
#include "blocks/signal/ports.h"

enum { ACTUAL, TARGET };
enum { ERROR, ON };

typedef struct {
  TecNames phase;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, phase, TEC_WORDS, .fallback = "train",
              .help = "the only phases in which it gives an error, and only if learning is on"),
    {0},
};

// The error may feed back into `actual`, so the target alone gives the shape.
static void declare(TecBlock *block) {
  tec_set_input_shape(block, ACTUAL, TEC_SCALAR);
  tec_set_output_shape(block, ON, TEC_SCALAR);
}

static void check(TecBlock *block) {
  tec_check_phase_names(block, "phase", ((const Config *)tec_config(block))->phase);
  tec_set_input_shape(block, ACTUAL, tec_input_shape(block, TARGET));
  tec_set_output_shape(block, ERROR, tec_input_shape(block, TARGET));
}

typedef struct {
  const TecInstance *instance;
  const double *actual, *target;
  double *error, *on;
  size_t size;
} Comparator;

static void switch_by_phase(void *data) {
  const Comparator *self = data;
  const Config *config = tec_params(self->instance);
  *self->on = tec_in_any_phase(self->instance, config->phase) && tec_learning(self->instance);
  if (*self->on == 0) memset(self->error, 0, self->size * sizeof(double));
}

static void compare(void *data) {
  const Comparator *self = data;
  if (*self->on == 0) return;
  for (size_t i = 0; i < self->size; i++) self->error[i] = self->actual[i] - self->target[i];
}

static void build(TecInstance *instance) {
  Comparator *self = TEC_SELF(instance, Comparator);
  *self = (Comparator){instance,
                       tec_input(instance, ACTUAL),
                       tec_input(instance, TARGET),
                       tec_output(instance, ERROR),
                       tec_output(instance, ON),
                       tec_output_size(tec_block(instance), ERROR)};
  tec_on(instance, TEC_PHASE_START, switch_by_phase, self);
  tec_on(instance, TEC_ADVANCE, compare, self);
}

const TecBlockType tec_comparator_block = {
    "comparator",
    "The error of the step before while a network is taught, and zero at all other times.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"actual", TEC_SIGNAL, TEC_REQUIRED, "the network's output"},
              {"target", TEC_SIGNAL, TEC_REQUIRED, "what it should be"}),
    TEC_PORTS({"error", TEC_SIGNAL, TEC_STATE, "actual minus target"},
              {"on", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "1 while the network is taught, else 0"}),
    .declare = declare,
    .check = check,
    .build = build,
};
