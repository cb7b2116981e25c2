#include <gsl/gsl_sort.h>

#include "blocks/optim/bbob.h"
#include "numeric/small.h"

enum { MODULUS = 2147483647, SHUFFLED = 32, SECOND_SEED = 1000000 };

// Park and Miller's generator behind a shuffle table.
static double *uniforms(TecInstance *instance, size_t count, int64_t seed) {
  int64_t table[SHUFFLED];
  for (int k = 39; k >= 0; k--) {
    seed = 16807 * seed % MODULUS;
    if (k < SHUFFLED) table[k] = seed;
  }
  double *values = tec_doubles(instance, count);
  int64_t drawn = table[0];
  for (size_t i = 0; i < count; i++) {
    seed = 16807 * seed % MODULUS;
    int64_t *slot = &table[drawn / 67108865];
    drawn = *slot;
    *slot = seed;
    values[i] = drawn ? (double)drawn / MODULUS : 1e-99;
  }
  return values;
}

static double *normals(TecInstance *instance, size_t count, int64_t seed) {
  double *values = uniforms(instance, 2 * count, seed);
  for (size_t i = 0; i < count; i++)
    values[i] = sqrt(-2 * log(values[i])) * cos(2 * M_PI * values[count + i]);
  return values;
}

static double *rotation(TecInstance *instance, size_t size, int64_t seed) {
  double *matrix = normals(instance, size * size, seed);
  tec_orthonormalise_rows(matrix, size, size);
  return matrix;
}

// The indices that sort `count` uniform numbers.
static size_t *permutation(TecInstance *instance, size_t count, int64_t seed) {
  size_t *order = tec_buffer(instance, count, sizeof *order);
  gsl_sort_index(order, uniforms(instance, count, seed), 1, count);
  return order;
}

static void place_optimum(TecInstance *instance, TecBbob *self, int64_t seed) {
  int function = self->function;
  double *at = self->optimum =
      function == 24 ? normals(instance, self->size, seed)
                     : uniforms(instance, self->size, seed + (function == 12 ? SECOND_SEED : 0));
  for (size_t i = 0; i < self->size; i++) {
    if (function == 20 || function == 24) {
      at[i] = at[i] < (function == 20 ? 0.5 : 0) ? -1 : 1;
      continue;
    }
    at[i] = 8 * floor(1e4 * at[i]) / 1e4 - 4;
    if (at[i] == 0) at[i] = -1e-5;
    if (function == 4 && i % 2 == 0) at[i] = fabs(at[i]);
    if (function == 5) at[i] = copysign(5, at[i]);
    if (function == 8) at[i] *= 0.75;
  }
}

static void place_peaks(TecInstance *instance, TecBbob *self, int64_t seed) {
  bool many = self->function == 21;
  size_t size = self->size;
  size_t count = self->peaks = many ? 101 : 21;
  double width = many ? 10 : 9.8;
  double *centres = uniforms(instance, count * size, seed);
  for (size_t i = 0; i < count * size; i++)
    centres[i] = (width * centres[i] - width / 2) * (i < size ? 0.8 : 1);
  self->centres = tec_doubles(instance, count * size);
  tec_small_product(self->centres, centres, self->q, count, size, size);
  self->axes = tec_doubles(instance, count * size);
  self->heights = tec_doubles(instance, count);
  const size_t *order = permutation(instance, count - 1, seed);
  for (size_t k = 0; k < count; k++) {
    double condition = many ? sqrt(1000) : 1000;
    if (k > 0) condition = pow(1000, (double)order[k - 1] / (double)(count - 2));
    self->heights[k] = log(k == 0 ? 10 : 1.1 + 8 * (double)(k - 1) / (double)(count - 2));
    const size_t *axes = permutation(instance, size, seed + 1000 * (int64_t)k);
    for (size_t i = 0; i < size; i++)
      self->axes[k * size + i] = pow(condition, self->ramp[axes[i]] - 0.5) / (2 * (double)size);
  }
}

static double condition_of(int function) {
  if (function == 16) return 0.01;
  if (function == 18) return 1000;
  return function == 5 || function == 23 || function == 24 ? 100 : 10;
}

TecBbob *tec_bbob_new(TecInstance *instance, int function, int64_t number, size_t size) {
  // Functions 4 and 18 are variations of the one before, and share its constants.
  int64_t seed = function - (function == 4 || function == 18) + 10000 * number;
  double ratio = *normals(instance, 1, seed) / *normals(instance, 1, seed + 1);
  TecBbob *self = TEC_SELF(instance, TecBbob);
  *self = (TecBbob){function,
                    size,
                    fmin(1000, fmax(-1000, floor(1e4 * ratio + 0.5) / 100)),
                    .r = rotation(instance, size, seed + SECOND_SEED),
                    .q = rotation(instance, size, seed),
                    .ramp = tec_doubles(instance, size),
                    .stretch = tec_doubles(instance, size),
                    .weights = tec_doubles(instance, size),
                    .z = tec_doubles(instance, size),
                    .spare = tec_doubles(instance, size)};
  for (size_t i = 0; i < size; i++) {
    self->ramp[i] = (double)i / (double)(size - 1);
    self->stretch[i] = pow(condition_of(function), self->ramp[i] / 2);
    self->weights[i] = pow(function == 7 ? 100 : 1e6, self->ramp[i]);
  }
  place_optimum(instance, self, seed);
  if (function == 21 || function == 22) place_peaks(instance, self, seed);
  return self;
}
