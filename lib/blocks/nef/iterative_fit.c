// Conjugate gradients on the normal equations, one system for each output. Each round computes the
// rates afresh. Tuning curves are smooth, so the rates S at a sample of the points stand in well
// for all: the preconditioner is the inverse of (m/s) S^T S + penalty I, by the Woodbury identity.
#include <glib.h>
#include <string.h>

#include "blocks/nef/fit.h"
#include "numeric/linalg.h"
#include "numeric/vector.h"

enum { ROWS_AT_ONCE = 8, NEURONS_PER_SAMPLE = 5 };
// A little more than it takes, for one dimension and for more.
enum { ROUNDS_ON_LINE = 12, ROUNDS_IN_SPACE = 24 };
// The error of the decoded function falls to a millionth of the function.
#define SQUARED_TOLERANCE 1e-12

// Matrices of outputs x neurons are not padded.
typedef struct {
  const TecDecoderFit *fit;
  size_t neurons, stride, samples;
  double penalty;
  double *rates, *sampled, *factor, *coefficients;
  double *residual, *direction, *image;
  double *initial, *energy;  // by output: residual . preconditioned residual
} Descent;

// How many rounds cost as much as the direct solution, counted in its multiplications.
static size_t affordable_rounds(const TecDecoderFit *fit) {
  size_t neurons = fit->population->neurons;
  size_t direct = neurons / 2 + neurons / 6 * neurons / fit->count;
  return direct / (24 + 2 * fit->population->dimensions + 4 * fit->outputs);
}

static bool sample_rates(const Descent *self) {
  const TecDecoderFit *fit = self->fit;
  const TecPopulation *population = fit->population;
  double *chances = self->coefficients;
  tec_random_uniform(tec_stream_from_seed(0), 0, 0, self->samples, chances);
  for (size_t i = 0; i < self->samples; i++) {
    size_t point = (size_t)(((double)i + chances[i]) * (double)fit->count) / self->samples;
    population->rates(population, fit->points + MIN(point, fit->count - 1) * population->dimensions,
                      1, self->rates);
    memcpy(self->sampled + i * self->neurons, self->rates, self->neurons * sizeof(double));
  }
  tec_row_products(self->factor, self->sampled, self->samples, self->neurons);
  for (size_t i = 0; i < self->samples; i++)
    self->factor[i * self->samples + i] +=
        self->penalty * (double)self->samples / (double)fit->count;
  return tec_factor_positive(self->factor, self->samples);
}

// Turns each direction towards its preconditioned residual. Returns whether all have converged.
static bool turn(const Descent *self, bool is_first) {
  size_t outputs = self->fit->outputs;
  size_t neurons = self->neurons;
  tec_product_transposed(self->coefficients, self->residual, self->sampled, outputs, neurons,
                         self->samples);
  tec_solve_factored(self->factor, self->samples, self->coefficients, outputs);
  tec_matrix_product(self->image, self->coefficients, self->sampled, outputs, self->samples,
                     neurons);
  bool has_converged = true;
  for (size_t k = 0; k < outputs; k++) {
    const double *residual = self->residual + k * neurons;
    double *turned = self->image + k * neurons;
    double *direction = self->direction + k * neurons;
    for (size_t i = 0; i < neurons; i++) turned[i] = residual[i] - turned[i];
    double energy = tec_dot(residual, turned, neurons);
    if (self->energy[k] > 0) tec_add_scaled(turned, energy / self->energy[k], direction, neurons);
    memcpy(direction, turned, neurons * sizeof *direction);
    if (is_first) self->initial[k] = energy;
    self->energy[k] = energy;
    has_converged &= energy <= SQUARED_TOLERANCE * self->initial[k];
  }
  return has_converged;
}

// image = direction (A^T A + penalty I)
static void multiply(const Descent *self) {
  const TecDecoderFit *fit = self->fit;
  const TecPopulation *population = fit->population;
  size_t neurons = self->neurons;
  for (size_t i = 0; i < fit->outputs * neurons; i++)
    self->image[i] = self->penalty * self->direction[i];
  for (size_t first = 0; first < fit->count; first += ROWS_AT_ONCE) {
    size_t rows = MIN(fit->count - first, ROWS_AT_ONCE);
    population->rates(population, fit->points + first * population->dimensions, rows, self->rates);
    for (size_t k = 0; k < fit->outputs; k++) {
      double decoded[ROWS_AT_ONCE];
      tec_matrix_vector(decoded, self->rates, rows, neurons, self->stride,
                        self->direction + k * neurons);
      for (size_t row = 0; row < rows; row++)
        tec_add_scaled(self->image + k * neurons, decoded[row], self->rates + row * self->stride,
                       neurons);
    }
  }
}

static void descend(const Descent *self, double *decoders) {
  multiply(self);
  for (size_t k = 0, at = 0; k < self->fit->outputs; k++, at += self->neurons) {
    if (!(self->energy[k] > 0)) continue;
    double step = self->energy[k] / tec_dot(self->direction + at, self->image + at, self->neurons);
    tec_add_scaled(decoders + at, step, self->direction + at, self->neurons);
    tec_add_scaled(self->residual + at, -step, self->image + at, self->neurons);
  }
}

static void allocate(Descent *self) {
  size_t outputs = self->fit->outputs;
  size_t all = outputs * self->neurons;
  const struct {
    double **array;
    size_t count;
  } parts[] = {{&self->rates, ROWS_AT_ONCE * self->stride},
               {&self->sampled, self->samples * self->neurons},
               {&self->factor, self->samples * self->samples},
               {&self->coefficients, outputs * self->samples},
               {&self->residual, all},
               {&self->direction, all},
               {&self->image, all},
               {&self->initial, outputs},
               {&self->energy, outputs}};
  size_t total = 0;
  for (size_t i = 0; i < TEC_COUNT(parts); i++) total += parts[i].count;
  double *memory = tec_scratch(self->fit->instance, total);
  for (size_t i = 0; i < TEC_COUNT(parts); memory += parts[i++].count) *parts[i].array = memory;
}

bool tec_fit_decoders_iteratively(const TecDecoderFit *fit, double *decoders) {
  size_t rounds = affordable_rounds(fit);
  size_t needed = fit->population->dimensions == 1 ? ROUNDS_ON_LINE : ROUNDS_IN_SPACE;
  if (rounds < needed || fit->regularisation == 0) return false;
  size_t neurons = fit->population->neurons;
  Descent self = {fit, neurons, tec_padded(neurons),
                  .samples = MIN(fit->count, neurons / NEURONS_PER_SAMPLE)};
  allocate(&self);
  self.penalty = tec_gather_rates(fit, self.rates, ROWS_AT_ONCE, self.residual, NULL);
  if (!sample_rates(&self)) return false;
  for (size_t round = 0; round < rounds; round++) {
    if (turn(&self, round == 0)) return true;
    descend(&self, decoders);
  }
  memset(decoders, 0, fit->outputs * neurons * sizeof *decoders);
  return false;
}
