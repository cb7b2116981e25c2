// Memory traces m of a field's output f, by Euler's method (Schöner, "DFT and learning";
// Sandamirskaya 2014):
//   linear:       tau dm/dt = gate (f - m)
//   build_decay:  tau dm/dt = gate (build (f - m) f - decay m (1 - f))
#include <math.h>
#include <string.h>

#include "blocks/field/convolution.h"
#include "blocks/field/family.h"
#include "blocks/field/stability.h"
#include "tectum/neighbours.h"

enum { IN, GATE };
enum { LINEAR, BUILD_DECAY };

typedef struct {
  TecPlacement placement;
  int rule;
  double tau, build, decay, threshold;
  bool gated;
  const TecExpr *initial, *sigma;
  TecShape size;
  const TecProgram *start;
  TecConvolutionPlan smoothing;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .help = "the time constant"),
    TEC_PARAM(Config, rule, TEC_CHOICE,
              .choices = (const char *const[]){"linear", "build_decay", NULL}, .fallback = "linear",
              .help = "one rate for all sites, or one where the field is active and one elsewhere"),
    TEC_PARAM(Config, gated, TEC_FLAG, .fallback = "true",
              .help = "the linear rule pauses while no site of the input exceeds `threshold`"),
    TEC_PARAM(Config, threshold, TEC_NUMBER, .fallback = "0.5",
              .help = "for that pause; an output of 0.5 is an activation of 0"),
    TEC_PARAM(Config, build, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1",
              .help = "the relative rate of growth in build_decay"),
    TEC_PARAM(Config, decay, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.1",
              .help = "the relative rate of decay in build_decay"),
    TEC_PARAM(Config, initial, TEC_EXPRESSION, .fallback = "0", .help = "the trace at the start"),
    TEC_PARAM(Config, sigma, TEC_EXPRESSION,
              .help = "smooths the input with a normalised Gaussian of this width"),
    TEC_SIZE_PARAM(Config),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static void refuse_keys_of_other_rule(const TecBlock *block, const Config *config) {
  static const char *const KEYS[][2] = {
      [LINEAR] = {"build", "decay"}, [BUILD_DECAY] = {"gated", "threshold"}};
  for (size_t i = 0; i < TEC_COUNT(*KEYS); i++) {
    const char *key = KEYS[config->rule][i];
    if (tec_given(block, key))
      tec_block_error(block, key, "`%s` needs `rule: %s`", key,
                      config->rule == LINEAR ? "build_decay" : "linear");
  }
}

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  refuse_keys_of_other_rule(block, config);
  double rate = config->rule == LINEAR ? 1 : fmax(config->build, config->decay);
  tec_check_step(block, "tau", config->tau / rate);
  tec_declare_size(block, config->size);
  tec_set_input_shape(block, GATE, TEC_SCALAR);
}

static bool pauses(const TecBlock *block, const Config *config) {
  return config->rule == LINEAR && config->gated && !tec_input_connected(block, GATE);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TEC_EACH(sender, tec_senders(tec_block_arena(block), block, IN)) {
    if (tec_block_type(sender->block) != &tec_kernel_block || !pauses(block, config) ||
        tec_given(block, "threshold")) {
      continue;
    }
    tec_block_error(block, NULL,
                    "behind a kernel, this trace cannot tell when the field has a peak; smooth "
                    "with its `sigma` instead, connect its `gate`, or say `gated: false`");
  }
  if (config->sigma && tec_inherit_space(block))
    config->smoothing = tec_plan_smoothing(block, config->sigma, "sigma", false);
  TecShape shape = tec_input_shape(block, IN);
  config->start = tec_block_array(block, config->initial, TEC_NO_VARIABLES, &shape);
  tec_pass_shape(block);
}

typedef struct {
  const Config *config;
  const double *in, *gate;  // the gate is NULL unless it is connected
  double *trace, *smooth;
  TecConvolution *smoothing;  // NULL without `sigma`
  bool pauses;
  size_t size;
  double rate;
} Trace;

TEC_KERNEL static void learn(void *data) {
  const Trace self = *(const Trace *)data;
  const Config config = *self.config;
  double rate = self.gate ? self.rate * *self.gate : self.rate;
  if (self.pauses) {
    size_t active = 0;
    for (size_t i = 0; i < self.size; i++) active += self.in[i] > config.threshold;
    if (active == 0) return;
  }
  if (self.smoothing) tec_convolve(self.smoothing, self.in, self.smooth);
  const double *f = self.smoothing ? self.smooth : self.in;
  double *m = self.trace;
  if (config.rule == LINEAR) {
#pragma omp simd
    for (size_t i = 0; i < self.size; i++) m[i] += rate * (f[i] - m[i]);
  } else {
#pragma omp simd
    for (size_t i = 0; i < self.size; i++)
      m[i] += rate * (config.build * (f[i] - m[i]) * f[i] - config.decay * m[i] * (1 - f[i]));
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  Trace *self = TEC_SELF(instance, Trace);
  *self = (Trace){config,
                  tec_input(instance, IN),
                  tec_input_connected(block, GATE) ? tec_input(instance, GATE) : NULL,
                  tec_output(instance, 0),
                  .pauses = pauses(block, config),
                  .size = tec_output_size(block, 0),
                  .rate = tec_dt(block) / config->tau};
  if (config->sigma) {
    self->smoothing = tec_convolution_new(instance, &config->smoothing);
    self->smooth = tec_doubles(instance, self->size);
  }
  memcpy(self->trace, tec_evaluate(instance, config->start, "initial", NULL),
         self->size * sizeof(double));
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_memory_trace_block = {
    "memory_trace",
    "A slow trace of where a field was active. It survives resets, and holds while learning is "
    "off.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the field's output"},
              {"gate", TEC_SIGNAL, 0, "multiplies the rate, in place of the pause, if connected"}),
    TEC_PORTS(
        {"out", TEC_SIGNAL, TEC_STATE | TEC_KEPT,
         "the trace; it facilitates with a positive weight, and inhibits with a negative one"}),
    .declare = declare,
    .check = check,
    .build = build,
};
