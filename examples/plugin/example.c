// A plugin with one block type and one objective.
//   cc -O2 -shared -fPIC example.c $(pkg-config --cflags tectum) -lm -o example.so
#include <math.h>
#include <tectum/plugin.h>

// The block: y <- y + clip(u - y, -rate dt, rate dt).

typedef struct {
  double rate;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1", .tunable = true,
              .help = "the largest change per unit of time"),
    {0},
};

static void check(TecBlock *block) {
  tec_set_output_shape(block, 0, tec_input_shape(block, 0));
}

typedef struct {
  const Config *config;
  const double *in;
  double *out;
  size_t size;
  double dt;
} Limiter;

static void advance(void *data) {
  const Limiter *self = data;
  double most = self->config->rate * self->dt;
  for (size_t i = 0; i < self->size; i++)
    self->out[i] += fmax(-most, fmin(most, self->in[i] - self->out[i]));
}

static void build(TecInstance *instance) {
  Limiter *self = TEC_SELF(instance, Limiter);
  *self = (Limiter){tec_params(instance), tec_input(instance, 0), tec_output(instance, 0),
                    tec_output_size(tec_block(instance), 0), tec_clock(instance)->dt};
  tec_on(instance, TEC_ADVANCE, advance, self);
}

static const TecBlockType SLEW_LIMIT = {
    "slew_limit",
    "Follows its input, but no faster than a given rate.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the signal to follow"}),
    // The engine resets and checkpoints an output that is marked as state.
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE, "the limited signal"}),
    .check = check,
    .build = build,
};

// The objective: Zakharov's function, whose minimum is 0 at the origin.

static double zakharov(const double *x, size_t dimensions) {
  double squares = 0;
  double ramp = 0;
  for (size_t i = 0; i < dimensions; i++) {
    squares += x[i] * x[i];
    ramp += 0.5 * (double)(i + 1) * x[i];
  }
  return squares + pow(ramp, 2) + pow(ramp, 4);
}

TEC_PLUGIN("example", .blocks = (const TecBlockType *const[]){&SLEW_LIMIT, NULL},
           .objectives = (const TecObjective[]){{"zakharov", zakharov}, {0}});
