#include "numeric/spectrum.h"

#include <glib.h>
#include <lapack.h>
#include <math.h>
#include <string.h>

#include "numeric/vector.h"
#include "tectum/random.h"

enum { FIRST_BASIS = 24, WARM_UP = 32, WORK_PER_ROW = 40 };

double tec_spectral_radius(const double *matrix, size_t size) {
  g_autofree double *copy = g_try_new(double, (size + 2 + WORK_PER_ROW) * size);
  if (!copy || !tec_all_finite(matrix, size * size)) return NAN;
  memcpy(copy, matrix, size * size * sizeof *copy);
  double *real = copy + size * size;
  double *imaginary = real + size;
  lapack_int order = (lapack_int)size;
  lapack_int work = WORK_PER_ROW * order;
  lapack_int status = 0;
  LAPACK_dgeev("N", "N", &order, copy, &order, real, imaginary, NULL, &order, NULL, &order,
               imaginary + size, &work, &status);
  double radius = 0;
  for (size_t i = 0; i < size; i++) radius = fmax(radius, hypot(real[i], imaginary[i]));
  return status == 0 ? radius : (double)NAN;
}

// The iteration of Arnoldi (1951) on (A / scale)^power. A random matrix's eigenvalues crowd the rim
// of a disc; the power spreads their magnitudes, so that a small basis tells the largest apart.
typedef struct {
  TecLinearMap map;
  size_t stride, power, count;
  double scale;
  double *basis;    // count + 1 orthonormal rows
  double *columns;  // of the Hessenberg matrix, packed: column j has j + 2 entries
  double *spare;
} Arnoldi;

static size_t column_start(size_t column) {
  return column * (column + 3) / 2;
}

// Returns the length it had.
static double normalise(double *x, size_t count) {
  double length = sqrt(tec_dot(x, x, count));
  for (size_t i = 0; length > 0 && i < count; i++) x[i] /= length;
  return length;
}

// Replaces x by the unit vector along A^times x, and returns the logarithm of its growth.
static double multiply(const Arnoldi *self, double *x, size_t times) {
  double growth = 0;
  for (size_t i = 0; i < times; i++) {
    self->map.apply(self->map.self, x, self->spare);
    memcpy(x, self->spare, self->map.size * sizeof *x);
    growth += log(normalise(x, self->map.size) / self->scale);
  }
  return growth;
}

// False once the basis spans all that the start can reach.
static bool extend(Arnoldi *self) {
  size_t size = self->map.size;
  double *column =
      memset(self->columns + column_start(self->count), 0, (self->count + 2) * sizeof(double));
  double *next = self->basis + ++self->count * self->stride;
  memcpy(next, next - self->stride, self->stride * sizeof *next);
  double length = exp(multiply(self, next, self->power));
  for (size_t pass = 0; pass < 2; pass++) {
    for (size_t i = 0; i < self->count; i++) {
      double overlap = tec_dot(next, self->basis + i * self->stride, size);
      tec_add_scaled(next, -overlap, self->basis + i * self->stride, size);
      column[i] += length * overlap;
    }
  }
  double remainder = normalise(next, size);
  column[self->count] = length * remainder;
  return remainder > 1e-12 && self->count < size;
}

static double estimate(const Arnoldi *self) {
  size_t count = self->count;
  g_autofree double *hessenberg = g_new0(double, count *count);
  for (size_t j = 0; j < count; j++) {
    memcpy(hessenberg + j * count, self->columns + column_start(j),
           MIN(j + 2, count) * sizeof(double));
  }
  return self->scale * pow(tec_spectral_radius(hessenberg, count), 1 / (double)self->power);
}

static bool make_room(Arnoldi *self, size_t count) {
  double *basis = g_try_renew(double, self->basis, (count + 1) * self->stride);
  if (basis) self->basis = basis;
  self->columns = g_renew(double, self->columns, column_start(count));
  return basis != NULL;
}

static double iterate(Arnoldi *self) {
  if (!make_room(self, 1)) return NAN;
  tec_random_normal(tec_stream_from_seed(0), 0, 0, self->map.size,
                    memset(self->basis, 0, self->stride * sizeof(double)));
  self->scale = exp(multiply(self, self->basis, WARM_UP) / WARM_UP);
  if (!(self->scale > 0)) return self->scale;
  double previous = 0;
  for (size_t goal = FIRST_BASIS; make_room(self, goal); goal += goal / 5) {
    bool is_open = true;
    while (is_open && self->count < goal) is_open = extend(self);
    double radius = estimate(self);
    if (!is_open || !(fabs(radius - previous) > 1e-7 * radius)) return radius;
    previous = radius;
  }
  return NAN;
}

double tec_random_matrix_radius(TecLinearMap map) {
  size_t stride = tec_padded(map.size);
  Arnoldi self = {map, stride, (size_t)ceil(sqrt((double)map.size) / 3), .scale = 1,
                  .spare = g_new0(double, stride)};
  double radius = iterate(&self);
  g_free(self.basis);
  g_free(self.columns);
  g_free(self.spare);
  return radius;
}
