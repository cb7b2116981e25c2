// White Gaussian noise: mean + std xi, or with `intensity` mean + intensity xi / sqrt(dt), whose
// integral over time does not depend on dt.
#include <math.h>

#include "blocks/signal/ports.h"

typedef struct {
  double mean, std, intensity;
  TecShape size;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, mean, TEC_NUMBER, .fallback = "0", .tunable = true, .help = "the mean"),
    TEC_PARAM(Config, std, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1", .tunable = true,
              .help = "the standard deviation of each sample"),
    TEC_PARAM(Config, intensity, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .tunable = true,
              .help = "in place of `std`: the deviation of its integral over one unit of time, "
                      "whatever dt is"),
    TEC_PARAM(Config, size, TEC_SHAPE, .fallback = "1", .help = "a length or a shape"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (tec_given(block, "std") && tec_given(block, "intensity")) {
    tec_block_error(block, "intensity", "give `std` or `intensity`, not both");
  }
  tec_set_output_shape(block, 0, config->size);
}

typedef struct {
  const Config *config;
  const TecClock *clock;
  TecStream stream;
  double *out;
  size_t size;
  bool by_intensity;
} Noise;

static void draw(void *data) {
  const Noise *self = data;
  const Config *config = self->config;
  double scale = self->by_intensity ? config->intensity / sqrt(self->clock->dt) : config->std;
  double mean = config->mean;
  tec_random_normal(self->stream, self->clock->steps, 0, self->size, self->out);
  for (size_t i = 0; i < self->size; i++) self->out[i] = mean + scale * self->out[i];
}

static void build(TecInstance *instance) {
  const TecBlock *block = tec_block(instance);
  Noise *self = TEC_SELF(instance, Noise);
  *self = (Noise){
      tec_params(instance),    tec_clock(instance),       tec_noise_stream(instance, "noise"),
      tec_output(instance, 0), tec_output_size(block, 0), tec_given(block, "intensity")};
  tec_on(instance, TEC_RESPOND, draw, self);
}

const TecBlockType tec_noise_block = {
    "noise",
    "White Gaussian noise, new in every step.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the noise"}),
    .declare = declare,
    .build = build,
};
