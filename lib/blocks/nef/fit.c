#include "blocks/nef/fit.h"

#include <glib.h>

#include "numeric/gram.h"
#include "numeric/linalg.h"
#include "numeric/vector.h"

enum { ROWS_AT_ONCE = 256 };

TEC_KERNEL static double highest(double peak, const double *rates, size_t rows, size_t neurons) {
  for (size_t row = 0; row < rows; row++, rates += tec_padded(neurons)) {
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < neurons; i++) peak = tec_max(rates[i], peak);
  }
  return peak;
}

double tec_gather_rates(const TecDecoderFit *fit, double *rates, size_t rows_at_once, double *cross,
                        double *gram) {
  const TecPopulation *population = fit->population;
  size_t neurons = population->neurons;
  double peak = 0;
  for (size_t first = 0; first < fit->count; first += rows_at_once) {
    size_t rows = MIN(fit->count - first, rows_at_once);
    population->rates(population, fit->points + first * population->dimensions, rows, rates);
    peak = highest(peak, rates, rows, neurons);
    if (gram) tec_padded_gram_add(gram, neurons, rates, rows);
    for (size_t row = 0; row < rows; row++) {
      tec_add_outer(cross, fit->outputs, neurons, neurons, 1,
                    fit->targets + (first + row) * fit->outputs, rates + row * tec_padded(neurons));
    }
  }
  double sigma = fit->regularisation * peak;
  return (double)fit->count * sigma * sigma;
}

bool tec_fit_decoders(const TecDecoderFit *fit, double *decoders) {
  size_t neurons = fit->population->neurons;
  size_t stride = tec_padded(neurons);
  double *rates = tec_scratch(fit->instance, (ROWS_AT_ONCE + neurons) * stride);
  double *gram = rates + ROWS_AT_ONCE * stride;
  double penalty = tec_gather_rates(fit, rates, ROWS_AT_ONCE, decoders, gram);
  for (size_t i = 0; i < neurons; i++) gram[i * neurons + i] += penalty;
  return tec_solve_positive(gram, neurons, decoders, fit->outputs);
}
