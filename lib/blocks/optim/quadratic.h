// A least-squares fit of c + g . x + x^T H x / 2, from sums that do not grow with the points.
#pragma once

#include "tectum/instance.h"

// In more dimensions than this, H is diagonal.
enum { TEC_MOST_COUPLED_DIMENSIONS = 20 };

typedef struct {
  size_t size, terms;
  struct {
    size_t samples, pending;
    double level;  // the first value, which is taken off all to keep their digits
  } * tally;
  // State. A row holds a point's terms and then its value; `gram` sums the rows' outer products.
  double *rows, *gram;
  double *system, *coefficients, *hessian;
} TecQuadratic;

typedef struct {
  double curvature;  // roughly H's least eigenvalue; 0 if there is no minimum
  double residual;   // the deviation of the values from the fit
} TecQuadraticFit;

TecQuadratic *tec_quadratic_new(TecInstance *instance, size_t size);
// Leaves out a value that is not finite.
void tec_quadratic_add(const TecQuadratic *self, const double *x, double value);
void tec_quadratic_clear(const TecQuadratic *self);
// Needs more points than terms. Writes the minimiser, if there is one.
TecQuadraticFit tec_quadratic_minimise(const TecQuadratic *self, double *minimiser);
