#include "blocks/optim/quadratic.h"

#include <math.h>
#include <string.h>

#include "numeric/linalg.h"
#include "numeric/small.h"
#include "numeric/vector.h"

enum { ROWS_AT_ONCE = 64 };

// The end of the coordinates that coordinate i is multiplied with, from i on.
static size_t partners_end(size_t size, size_t i) {
  return size > TEC_MOST_COUPLED_DIMENSIONS ? i + 1 : size;
}

TecQuadratic *tec_quadratic_new(TecInstance *instance, size_t size) {
  size_t terms = 1 + size;
  for (size_t i = 0; i < size; i++) terms += partners_end(size, i) - i;
  size_t row_bytes = (terms + 1) * sizeof(double);
  TecQuadratic *self = TEC_SELF(instance, TecQuadratic);
  *self = (TecQuadratic){size,
                         terms,
                         tec_raw_state(instance, "tally", sizeof *self->tally, TEC_DYNAMIC),
                         tec_raw_state(instance, "rows", ROWS_AT_ONCE * row_bytes, TEC_DYNAMIC),
                         tec_raw_state(instance, "gram", (terms + 1) * row_bytes, TEC_DYNAMIC),
                         tec_doubles(instance, terms * terms),
                         tec_doubles(instance, terms),
                         tec_doubles(instance, size * size)};
  return self;
}

static void flush(const TecQuadratic *self) {
  if (self->tally->pending > 0)
    tec_gram_add(self->gram, self->terms + 1, self->rows, self->tally->pending, self->terms + 1);
  self->tally->pending = 0;
}

TEC_KERNEL void tec_quadratic_add(const TecQuadratic *self, const double *x, double value) {
  if (!isfinite(value)) return;
  if (self->tally->samples++ == 0) self->tally->level = value;
  double *term = self->rows + self->tally->pending++ * (self->terms + 1);
  *term++ = 1;
  for (size_t i = 0; i < self->size; i++) *term++ = x[i];
  for (size_t i = 0; i < self->size; i++) {
    for (size_t j = i; j < partners_end(self->size, i); j++) *term++ = x[i] * x[j];
  }
  *term = value - self->tally->level;
  if (self->tally->pending == ROWS_AT_ONCE) flush(self);
}

void tec_quadratic_clear(const TecQuadratic *self) {
  memset(self->tally, 0, sizeof *self->tally);
  memset(self->gram, 0, (self->terms + 1) * (self->terms + 1) * sizeof(double));
}

// Returns the residual, or NaN if the points do not determine the coefficients.
static double solve(const TecQuadratic *self) {
  size_t terms = self->terms;
  const double *moments = self->gram + terms;
  flush(self);
  for (size_t i = 0; i < terms; i++) {
    memcpy(self->system + i * terms, self->gram + i * (terms + 1), terms * sizeof(double));
    self->coefficients[i] = moments[i * (terms + 1)];
  }
  if (!tec_solve_positive(self->system, terms, self->coefficients, 1)) return NAN;
  double squares = moments[terms * (terms + 1)];
  for (size_t i = 0; i < terms; i++) squares -= self->coefficients[i] * moments[i * (terms + 1)];
  return sqrt(fabs(squares) / (double)(self->tally->samples - terms));
}

TecQuadraticFit tec_quadratic_minimise(const TecQuadratic *self, double *minimiser) {
  size_t size = self->size;
  TecQuadraticFit fit = {0, solve(self)};
  if (!isfinite(fit.residual)) return fit;
  double *slope = self->coefficients + 1;
  const double *product = slope + size;
  memset(self->hessian, 0, size * size * sizeof(double));
  for (size_t i = 0; i < size; i++) {
    for (size_t j = i; j < partners_end(size, i); j++)
      self->hessian[i * size + j] = *product++ * (i == j ? 2 : 1);
  }
  memcpy(self->system, self->hessian, size * size * sizeof(double));
  if (!tec_solve_positive(self->system, size, slope, 1) || !tec_all_finite(slope, size)) return fit;
  for (size_t i = 0; i < size; i++) minimiser[i] = -slope[i];
  fit.curvature = tec_small_cholesky(self->hessian, size);
  return fit;
}
