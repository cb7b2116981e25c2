// A steerable map of gains, read and taught where two patterns p and r coincide:
//   out_k = read sum over x, s of G_k(x, s) p(x) r(s)
//   tau dG_k(x, s)/dt = gate error_k p(x) r(s)
#include <math.h>
#include <string.h>

#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { IN, STEER, READ, ERROR, GATE };
enum { OUT, GAINS };

typedef struct {
  double tau, initial, negligible;
  int64_t outputs;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .tunable = true, .help = "the time in which a gain changes by error * p * r"),
    TEC_PARAM(Config, initial, TEC_NUMBER, .fallback = "0", .help = "every gain at the start"),
    TEC_PARAM(Config, outputs, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "how many maps stand side by side, each with its own error"),
    TEC_PARAM(Config, negligible, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "saves time: sites of `in`, and gates, up to this size count as zero"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_set_input_shape(block, READ, TEC_SCALAR);
  tec_set_input_shape(block, GATE, TEC_SCALAR);
  tec_set_input_shape(block, ERROR, TEC_VECTOR(config->outputs));
  tec_set_output_shape(block, OUT, TEC_VECTOR(config->outputs));
}

static void check(TecBlock *block) {
  TecShape gains = {
      3, {tec_output_size(block, OUT), tec_input_size(block, IN), tec_input_size(block, STEER)}};
  tec_set_output_shape(block, GAINS, gains);
}

typedef struct {
  const Config *config;
  const double *in, *steer, *error;
  const double *read, *gate;  // NULL unless connected
  double *out, *gains;
  double *p, *r;  // the inputs as they were at the start of the step
  size_t outputs, rows, columns;
  double dt;
} GainMap;

TEC_INLINE bool matters(const GainMap *self, double value) {
  return !(fabs(value) <= self->config->negligible);
}

TEC_KERNEL static void compute(void *data) {
  const GainMap *self = data;
  memcpy(self->p, self->in, self->rows * sizeof(double));
  memcpy(self->r, self->steer, self->columns * sizeof(double));
  double read = self->read ? *self->read : 1;
  for (size_t k = 0; k < self->outputs; k++) {
    double sum = 0;
    for (size_t x = 0; matters(self, read) && x < self->rows; x++) {
      const double *row = self->gains + (k * self->rows + x) * self->columns;
      if (matters(self, self->p[x]))
        sum += self->p[x] * tec_dot_inline(row, self->r, self->columns);
    }
    self->out[k] = read * sum;
  }
}

static void learn(void *data) {
  const GainMap *self = data;
  double gate = self->gate ? *self->gate : 1;
  for (size_t k = 0; matters(self, gate) && k < self->outputs; k++) {
    double change = self->dt / self->config->tau * gate * self->error[k];
    for (size_t x = 0; x < self->rows; x++) {
      double *row = self->gains + (k * self->rows + x) * self->columns;
      if (matters(self, self->p[x]))
        tec_add_scaled(row, change * self->p[x], self->r, self->columns);
    }
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  size_t rows = tec_input_size(block, IN);
  size_t columns = tec_input_size(block, STEER);
  GainMap *self = TEC_SELF(instance, GainMap);
  *self = (GainMap){config,
                    tec_input(instance, IN),
                    tec_input(instance, STEER),
                    tec_input(instance, ERROR),
                    tec_input_connected(block, READ) ? tec_input(instance, READ) : NULL,
                    tec_input_connected(block, GATE) ? tec_input(instance, GATE) : NULL,
                    tec_output(instance, OUT),
                    tec_output(instance, GAINS),
                    tec_doubles(instance, rows),
                    tec_doubles(instance, columns),
                    tec_output_size(block, OUT),
                    rows,
                    columns,
                    tec_dt(block)};
  for (size_t i = 0; i < tec_output_size(block, GAINS); i++) self->gains[i] = config->initial;
  tec_on(instance, TEC_COMPUTE, compute, self);
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_gain_map_block = {
    "gain_map",
    "A learned gain for each pair of sites of two patterns, such as a target and the gaze.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern p"},
              {"steer", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern r"},
              {"read", TEC_SIGNAL, TEC_DIRECT, "multiplies the output, if connected"},
              {"error", TEC_SIGNAL, TEC_BROADCAST, "how much too small each output was"},
              {"gate", TEC_SIGNAL, 0, "multiplies the rate of learning, if connected"}),
    // Watching millions of gains would cost more than using them, and a bad one shows in `out`.
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the gains, weighted by p and r"},
              {"gains", TEC_SIGNAL, TEC_STATE | TEC_KEPT | TEC_UNWATCHED,
               "outputs x sites of p x sites of r"}),
    .declare = declare,
    .check = check,
    .build = build,
};
