#include "numeric/regression.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "numeric/linalg.h"
#include "numeric/vector.h"

// The default penalties fall in half decades from the sum of the eigenvalues to 1e-12 of it.
enum { DEFAULT_PENALTIES = 25 };

static const char NO_MEMORY[] = "there is too little memory to solve the regression";

// The problem for centred and scaled features: (moments + penalty I) w = cross, for each output.
typedef struct {
  const TecRegression *given;
  size_t size, width;
  double count;
  double *means, *scales, *moments, *cross;
} Centred;

static double centred_sum(const Centred *self, size_t i, size_t j) {
  return self->given->gram[i * self->width + j] - self->count * self->means[i] * self->means[j];
}

static void centre(const Centred *self) {
  const TecRegression *given = self->given;
  size_t size = self->size;
  for (size_t i = 0; i + 1 < self->width; i++)
    self->means[i] = given->has_bias ? given->gram[(i + 1) * self->width - 1] / self->count : 0;
  for (size_t i = 0; i < size; i++) {
    // A feature that varies only in its last digits is constant, and must not be magnified.
    double deviation = sqrt(fmax(0, centred_sum(self, i, i)) / self->count);
    bool varies = deviation > 1e-12 * fabs(given->origin[i]);
    self->scales[i] = given->standardises && varies ? 1 / deviation : 1;
  }
  for (size_t i = 0; i < size; i++) {
    for (size_t j = i; j < size; j++)
      self->moments[i * size + j] = centred_sum(self, i, j) * self->scales[i] * self->scales[j];
    for (size_t k = 0; k < given->outputs; k++)
      self->cross[k * size + i] = centred_sum(self, i, size + k) * self->scales[i];
  }
}

// The kept rows and `cross`, in the basis of `rank` eigenvectors of the moments.
typedef struct {
  size_t rank;
  double *eigenvalues, *rows, *cross;
  double *inverse, *shrunk;  // room for one row each
} Rotated;

static double centred_target(const Centred *self, size_t row, size_t output) {
  return self->given->rows[row * self->width + self->size + output] -
         self->means[self->size + output];
}

static bool rotate_by_features(const Centred *self, const double *rows, double *vectors,
                               const Rotated *rotated) {
  size_t size = self->size;
  memcpy(vectors, self->moments, size * size * sizeof *vectors);
  if (!tec_symmetric_eigen(vectors, size, rotated->eigenvalues)) return false;
  tec_product_transposed(rotated->rows, rows, vectors, self->given->row_count, size, size);
  tec_product_transposed(rotated->cross, self->cross, vectors, self->given->outputs, size, size);
  return true;
}

// X X^T = U L U^T has the eigenvalues of X^T X, and the rotated rows are those of U sqrt(L).
static bool rotate_by_samples(const Centred *self, const double *rows, double *vectors,
                              const Rotated *rotated) {
  size_t count = rotated->rank;
  tec_row_products(vectors, rows, count, self->size);
  if (!tec_symmetric_eigen(vectors, count, rotated->eigenvalues)) return false;
  for (size_t row = 0; row < count; row++) {
    double *x = rotated->rows + row * count;
    for (size_t i = 0; i < count; i++)
      x[i] = vectors[i * count + row] * sqrt(fmax(0, rotated->eigenvalues[i]));
    for (size_t k = 0; k < self->given->outputs; k++)
      tec_add_scaled(rotated->cross + k * count, centred_target(self, row, k), x, count);
  }
  return true;
}

static bool rotate(const Centred *self, const Rotated *rotated) {
  const TecRegression *given = self->given;
  size_t size = self->size;
  g_autofree double *rows =
      g_try_new(double, given->row_count *size + rotated->rank * rotated->rank);
  if (!rows) return false;
  for (size_t row = 0; row < given->row_count; row++) {
    for (size_t i = 0; i < size; i++)
      rows[row * size + i] =
          (given->rows[row * self->width + i] - self->means[i]) * self->scales[i];
  }
  return (rotated->rank < size ? rotate_by_samples : rotate_by_features)(
      self, rows, rows + given->row_count * size, rotated);
}

// A sample that is left out has the residual r / (1 - h), where r is its residual in the full fit
// and h its leverage (Allen 1974).
static double left_out_error(const Centred *self, const Rotated *rotated, double penalty) {
  const TecRegression *given = self->given;
  size_t size = rotated->rank;
  for (size_t i = 0; i < size; i++)
    rotated->inverse[i] = 1 / (fmax(0, rotated->eigenvalues[i]) + penalty);
  double total = 0;
  for (size_t row = 0; row < given->row_count; row++) {
    const double *x = rotated->rows + row * size;
    for (size_t i = 0; i < size; i++) rotated->shrunk[i] = x[i] * rotated->inverse[i];
    double room = 1 - (given->has_bias ? 1 / self->count : 0) - tec_dot(x, rotated->shrunk, size);
    for (size_t k = 0; k < given->outputs; k++) {
      double residual =
          centred_target(self, row, k) - tec_dot(rotated->cross + k * size, rotated->shrunk, size);
      total += (residual / room) * (residual / room);
    }
  }
  return total;
}

static bool choose_penalty(const Centred *self, double unit, double *chosen) {
  const TecRegression *given = self->given;
  size_t size =
      (double)given->row_count == self->count ? MIN(self->size, given->row_count) : self->size;
  g_autofree double *memory = g_try_new0(double, (3 + given->row_count + given->outputs) * size);
  if (!memory) return false;
  Rotated rotated = {
      size,          memory,           memory + 3 * size, memory + (3 + given->row_count) * size,
      memory + size, memory + 2 * size};
  if (!rotate(self, &rotated)) return false;
  double trace = tec_sum(rotated.eigenvalues, size);
  double least = INFINITY;
  for (size_t i = 0; i < (given->penalties ? given->penalty_count : DEFAULT_PENALTIES); i++) {
    double penalty = given->penalties ? given->penalties[i]
                                      : (trace > 0 ? trace : 1) / unit * pow(10, -0.5 * (double)i);
    double error = left_out_error(self, &rotated, penalty * unit);
    if (i == 0 || error < least) *chosen = penalty;
    least = fmin(least, error);
  }
  return true;
}

const char *tec_regress(const TecRegression *problem, double *weights, double *bias,
                        double *penalty) {
  size_t size = problem->features;
  size_t width = size + problem->outputs + 1;
  if (!tec_all_finite(problem->gram, width * width)) return "its input or target was not finite";
  g_autofree double *memory = g_try_new0(double, width + size + size * size);
  if (!memory) return NO_MEMORY;
  Centred self = {problem,
                  size,
                  width,
                  problem->gram[width * width - 1],
                  memory,
                  memory + width,
                  memory + width + size,
                  weights};
  centre(&self);
  double unit = problem->per_sample ? self.count : 1;
  if (problem->penalty_count == 1) {
    *penalty = *problem->penalties;
  } else if (!choose_penalty(&self, unit, penalty)) {
    return NO_MEMORY;
  }
  for (size_t i = 0; i < size; i++) self.moments[i * size + i] += *penalty * unit;
  if (!tec_solve_positive(self.moments, size, weights, problem->outputs))
    return "the features depend on each other, so the fit needs a larger `penalty`";
  for (size_t k = 0; k < problem->outputs; k++) {
    double *row = weights + k * size;
    bias[k] = problem->origin[size + k] + self.means[size + k];
    for (size_t i = 0; i < size; i++) {
      row[i] *= self.scales[i];
      bias[k] -= row[i] * (problem->origin[i] + self.means[i]);
    }
  }
  return NULL;
}
