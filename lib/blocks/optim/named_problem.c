// The usual test functions of z = R (x - shift). Each has the minimum 0 at z = 0.
#include "blocks/optim/problem.h"
#include "numeric/small.h"
#include "numeric/vector.h"

enum { SPHERE, ELLIPSOID, CIGAR, DISCUS, RASTRIGIN, ROSENBROCK, ACKLEY, GRIEWANK };

const char *const tec_named_functions[] = {"sphere", "ellipsoid", "cigar",
                                           "discus", "rastrigin", "rosenbrock",
                                           "ackley", "griewank",  NULL};

typedef struct {
  int function;
  size_t dimensions;
  const double *shift;
  double *rotation;  // NULL for none
  double *weights;   // of each coordinate's term
  double *moved, *turned, *terms;
} Named;

static double rosenbrock(const double *z, size_t count) {
  double sum = 0;
  for (size_t i = 0; i + 1 < count; i++) sum += tec_valley(z[i] + 1, z[i + 1] + 1);
  return sum;
}

static double ackley(const double *z, size_t count) {
  double ripples = 0;
  for (size_t i = 0; i < count; i++) ripples += tec_ripple(z[i]);
  return -20 * expm1(-0.2 * sqrt(tec_dot(z, z, count) / (double)count)) -
         M_E * expm1(-2 * ripples / (double)count);
}

static double griewank(const double *z, size_t count) {
  double product = 1;
  for (size_t i = 0; i < count; i++) product *= cos(z[i] / sqrt((double)i + 1));
  return 1 - product + tec_dot(z, z, count) / 4000;
}

// A weighted sum with one term for each coordinate, taken over the whole batch at once.
TEC_KERNEL static void sum_terms(const Named *self, const double *z, size_t count, double *values) {
  size_t size = self->dimensions;
  size_t total = tec_padded(count * size);
  double *terms = self->terms;
  bool has_ripples = self->function == RASTRIGIN;
#pragma omp simd
  for (size_t i = 0; i < total; i++) terms[i] = z[i] * z[i];
#pragma omp simd
  for (size_t i = 0; i < (has_ripples ? total : 0); i++) terms[i] += 20 * tec_ripple(z[i]);
  for (size_t row = 0; row < count; row++)
    values[row] = tec_dot_inline(terms + row * size, self->weights, size);
}

static size_t evaluate(void *data, const double *points, size_t count, double *values) {
  static double (*const COUPLED[])(const double *, size_t) = {
      [ROSENBROCK] = rosenbrock, [ACKLEY] = ackley, [GRIEWANK] = griewank};
  const Named *self = data;
  size_t size = self->dimensions;
  for (size_t row = 0; row < count; row++) {
    for (size_t i = 0; i < size; i++)
      self->moved[row * size + i] = points[row * size + i] - self->shift[i];
  }
  if (self->rotation)
    tec_small_product(self->turned, self->moved, self->rotation, count, size, size);
  const double *z = self->rotation ? self->turned : self->moved;
  if (COUPLED[self->function]) {
    for (size_t row = 0; row < count; row++)
      values[row] = COUPLED[self->function](z + row * size, size);
  } else {
    sum_terms(self, z, count, values);
  }
  return count;
}

static double weight(int function, size_t i, size_t count) {
  if (function == ELLIPSOID && i > 0) return pow(1e6, (double)i / (double)(count - 1));
  return (function == CIGAR && i > 0) || (function == DISCUS && i == 0) ? 1e6 : 1;
}

TecProblem tec_named_problem(TecInstance *instance, int function, const double *shift, bool rotate,
                             size_t capacity, size_t dimensions) {
  Named *self = TEC_SELF(instance, Named);
  *self = (Named){function,
                  dimensions,
                  shift,
                  .weights = tec_doubles(instance, dimensions),
                  .moved = tec_doubles(instance, capacity * dimensions),
                  .terms = tec_doubles(instance, capacity * dimensions)};
  for (size_t i = 0; i < dimensions; i++) self->weights[i] = weight(function, i, dimensions);
  if (rotate) {
    self->turned = tec_doubles(instance, capacity * dimensions);
    self->rotation = tec_doubles(instance, dimensions * dimensions);
    tec_random_normal(tec_stream(instance, "rotation"), 0, 0, dimensions * dimensions,
                      self->rotation);
    tec_orthonormalise_rows(self->rotation, dimensions, dimensions);
  }
  return (TecProblem){evaluate, self, 0};
}
