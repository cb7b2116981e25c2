// Statistics of each element over the steps since the last reset, this one included.
#include <string.h>

#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

enum { MEAN, MAX, MIN, LAST };

typedef struct {
  TEC_LIST(int) statistics;
} Config;

static const TecParam STATISTIC[] = {
    {"statistic", .kind = TEC_CHOICE, .required = true,
     .choices = (const char *const[]){"mean", "max", "min", "last", NULL}, .help = "what to keep"},
    {0},
};

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, statistics, TEC_GROUPS, .fields = STATISTIC, .size = sizeof(int),
              .fallback = "mean", .help = "one or a list; their values follow each other"),
    {0},
};

static void check(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->statistics.count == 0) {
    tec_block_error(block, "statistics", "this list is empty");
    return;
  }
  tec_set_output_shape(block, 0, TEC_VECTOR(config->statistics.count * tec_input_size(block, 0)));
}

typedef struct {
  const Config *config;
  const double *in;
  double *out, *steps;
  size_t size;
} Pool;

TEC_KERNEL static void respond(void *data) {
  const Pool *self = data;
  const double *in = self->in;
  double *out = self->out;
  size_t size = self->size;
  double share = 1 / ++*self->steps;
  TEC_EACH(statistic, self->config->statistics) {
    if (*statistic == LAST || *self->steps == 1) {
      memcpy(out, in, size * sizeof *out);
    } else if (*statistic == MEAN) {
#pragma omp simd
      for (size_t i = 0; i < size; i++) out[i] += share * (in[i] - out[i]);
    } else {
      double sign = *statistic == MAX ? 1 : -1;
#pragma omp simd
      for (size_t i = 0; i < size; i++) out[i] = sign * tec_max(sign * out[i], sign * in[i]);
    }
    out += size;
  }
}

static void build(TecInstance *instance) {
  Pool *self = TEC_SELF(instance, Pool);
  *self =
      (Pool){tec_params(instance), tec_input(instance, 0), tec_output(instance, 0),
             tec_state(instance, "steps", 1, TEC_DYNAMIC), tec_input_size(tec_block(instance), 0)};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_pool_block = {
    "pool",
    "Each element's mean, maximum, minimum or last value since the block was reset: features of an "
    "episode of any length.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "what to summarise"}),
    TEC_PORTS(
        {"out", TEC_SIGNAL, TEC_DIRECT | TEC_STATE, "the statistics, with this step's input"}),
    .check = check,
    .build = build,
};
