#include "blocks/control/echo.h"

#include <string.h>

#include "numeric/spectrum.h"
#include "numeric/vecmath.h"

enum { MOST_UNITS = 2000, SETTLING_STEPS = 500 };

void tec_echo_check(const TecBlock *block, TecEchoConfig *config, size_t states) {
  if (config->units > MOST_UNITS) {
    tec_block_error(block, "units", "this is past the limit of %d units", MOST_UNITS);
    return;
  }
  config->encoder_program =
      tec_optional_array(block, config->encoder, TEC_MATRIX(config->units, states));
  config->recurrent_program =
      tec_optional_array(block, config->recurrent, TEC_MATRIX(config->units, config->units));
}

TEC_KERNEL const double *tec_echo_step(const TecEcho *echo, const double *x) {
  const TecEcho self = *echo;
  tec_tall_apply(&self.recurrent, self.z, self.bias, self.features);
  tec_tall_apply(&self.encoder, x, self.features, self.features);
#pragma omp simd
  for (size_t i = 0; i < self.encoder.stride; i++) {
    self.z[i] = tec_tanh(self.features[i]);
    self.features[i] = self.z[i] - self.rest[i];
  }
  return self.features;
}

static void apply(const void *matrix, const double *x, double *y) {
  tec_tall_apply(matrix, x, NULL, y);
}

static TecTall recurrent_weights(TecInstance *instance, const TecEchoConfig *config) {
  size_t units = (size_t)config->units;
  if (config->recurrent_program) {
    return tec_tall(instance, units, units, 1,
                    tec_evaluate(instance, config->recurrent_program, "recurrent", NULL));
  }
  TecTall matrix =
      tec_tall_given_or_drawn(instance, NULL, "recurrent", TEC_MATRIX(units, units), 1);
  double radius = tec_random_matrix_radius((TecLinearMap){apply, &matrix, units});
  for (size_t i = 0; i < units * matrix.stride; i++) matrix.values[i] *= config->radius / radius;
  return matrix;
}

TecEcho tec_echo(TecInstance *instance, const TecEchoConfig *config, size_t states) {
  size_t units = (size_t)config->units;
  TecEcho echo = {
      .encoder = tec_tall_given_or_drawn(instance, config->encoder_program, "encoder",
                                         TEC_MATRIX(units, states), config->scale),
      .recurrent = recurrent_weights(instance, config),
      .bias = tec_doubles(instance, units),
      .rest = tec_doubles(instance, units),
      .z = tec_raw_state(instance, "z", tec_padded(units) * sizeof(double), TEC_DYNAMIC),
      .features = tec_doubles(instance, units),
  };
  if (config->bias == 0) return echo;
  tec_random_normal(tec_stream(instance, "bias"), 0, 0, units, echo.bias);
  for (size_t i = 0; i < units; i++) echo.bias[i] *= config->bias;
  const double *origin = tec_doubles(instance, states);
  for (int step = 0; step < SETTLING_STEPS; step++) tec_echo_step(&echo, origin);
  memcpy(echo.rest, echo.z, units * sizeof(double));
  return echo;
}
