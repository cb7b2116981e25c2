// Band-limited noise: the harmonics of 1 / period within the band, with Gaussian coefficients,
// scaled so that each channel has exactly the wanted root mean square over a period.
#include <math.h>

#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { MOST_HARMONICS = 1 << 20, FRESH_EVERY = 64 };

typedef struct {
  double high, low, period, rms;
  TecShape size;
  size_t first, harmonics;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, high, TEC_NUMBER, .unit = TEC_RATE, .range = TEC_POSITIVE, .required = true,
              .help = "the highest frequency"),
    TEC_PARAM(Config, low, TEC_NUMBER, .unit = TEC_RATE, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "the lowest frequency"),
    TEC_PARAM(Config, period, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .help = "the time after which the signal repeats"),
    TEC_PARAM(Config, rms, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.5",
              .tunable = true, .help = "the root mean square"),
    TEC_PARAM(Config, size, TEC_SHAPE, .fallback = "1", .help = "a length or a shape"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  double first = fmax(ceil(config->low * config->period - 1e-9), 1);
  double last = floor(config->high * config->period + 1e-9);
  if (config->high * tec_dt(block) >= 0.5) {
    tec_block_error(block, "high", "`high` must be below half the sampling rate, %g",
                    0.5 / tec_dt(block));
  } else if (last < first) {
    tec_block_error(block, "period",
                    "no multiple of 1/`period` lies in the band; lengthen the period");
  } else if (last > MOST_HARMONICS) {
    tec_block_error(block, "period", "`high` times `period` is past the limit of %d",
                    MOST_HARMONICS);
  } else {
    config->first = (size_t)first;
    config->harmonics = (size_t)(last - first) + 1;
  }
  tec_set_output_shape(block, 0, config->size);
}

typedef struct {
  const Config *config;
  const TecClock *clock;
  double *coefficients;  // per channel: of the cosines, then of the sines
  double *waves, *out;
  size_t size;
} BandNoise;

// waves[i] = waves[i - span] turned by `span` harmonics, doubling the part that is known.
TEC_KERNEL static void fill_waves(double *cosines, double *sines, size_t count, double first_angle,
                                  double angle) {
  cosines[0] = cos(first_angle);
  sines[0] = sin(first_angle);
  double turn_cos = cos(angle);
  double turn_sin = sin(angle);
  for (size_t span = 1; span < count; span *= 2) {
    if (span >= FRESH_EVERY) {
      turn_cos = cos((double)span * angle);
      turn_sin = sin((double)span * angle);
    }
    size_t end = 2 * span < count ? 2 * span : count;
#pragma omp simd
    for (size_t i = span; i < end; i++) {
      cosines[i] = cosines[i - span] * turn_cos - sines[i - span] * turn_sin;
      sines[i] = sines[i - span] * turn_cos + cosines[i - span] * turn_sin;
    }
    double doubled = 2 * turn_sin * turn_cos;
    turn_cos = turn_cos * turn_cos - turn_sin * turn_sin;
    turn_sin = doubled;
  }
}

static void compute(void *data) {
  const BandNoise *self = data;
  const Config *config = self->config;
  size_t count = config->harmonics;
  double angle = 2 * M_PI * fmod(self->clock->t / config->period, 1);
  fill_waves(self->waves, self->waves + count, count, (double)config->first * angle, angle);
  tec_matrix_vector(self->out, self->coefficients, self->size, 2 * count, 2 * count, self->waves);
  for (size_t i = 0; i < self->size; i++) self->out[i] *= config->rms;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = tec_output_size(tec_block(instance), 0);
  size_t width = 2 * config->harmonics;
  BandNoise *self = TEC_SELF(instance, BandNoise);
  *self = (BandNoise){config,
                      tec_clock(instance),
                      tec_doubles(instance, size * width),
                      tec_doubles(instance, width),
                      tec_output(instance, 0),
                      size};
  for (size_t channel = 0; channel < size; channel++) {
    double *row = self->coefficients + channel * width;
    tec_random_normal(tec_noise_stream(instance, "coefficients"), channel, 0, width, row);
    double scale = sqrt(2 / tec_dot(row, row, width));
    for (size_t i = 0; i < width; i++) row[i] *= scale;
  }
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_band_noise_block = {
    "band_noise",
    "Smooth periodic noise with equal power at every frequency of a band.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the signal, whose mean is zero"}),
    .declare = declare,
    .build = build,
};
