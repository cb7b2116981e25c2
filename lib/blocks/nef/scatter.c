// Up to a few dimensions, the additive recurrence R_d (Roberts 2018) from a random start, mapped to
// directions through the normal quantile function. In more it is no better than plain draws.
#include "blocks/nef/scatter.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "numeric/vector.h"

enum { MOST_EVEN_DIMENSIONS = 6 };

static void scatter_on_line(double offset, size_t count, bool on_surface, double *points) {
  for (size_t i = 0; i < count; i++) {
    double side = (i % 2 == 0) == (offset < 0.5) ? 1 : -1;
    points[i] = on_surface ? side : 2 * ((double)i + offset) / (double)count - 1;
  }
}

// Powers of 1/phi, where phi^(count + 1) = phi + 1.
static void recurrence_steps(size_t count, double *steps) {
  double phi = 2;
  for (int i = 0; i < 60; i++) phi = pow(1 + phi, 1 / (double)(count + 1));
  for (size_t k = 0; k < count; k++) steps[k] = pow(phi, -(double)(k + 1));
}

static double next_fraction(double *position, double step) {
  *position += step;
  *position -= floor(*position);
  return fmax(*position, 0x1p-53);
}

void tec_scatter(TecStream stream, size_t count, size_t dimensions, bool on_surface,
                 double *points) {
  double position[MOST_EVEN_DIMENSIONS + 1];
  double steps[MOST_EVEN_DIMENSIONS + 1] = {0};
  tec_random_uniform(stream, 0, 0, MOST_EVEN_DIMENSIONS + 1, position);
  if (dimensions == 1) {
    scatter_on_line(position[0], count, on_surface, points);
    return;
  }
  size_t even = dimensions <= MOST_EVEN_DIMENSIONS ? dimensions : 0;
  if (!even) tec_random_normal(stream, 1, 0, count * dimensions, points);
  recurrence_steps(even + !on_surface, steps);
  for (size_t i = 0; i < count; i++) {
    double *point = points + i * dimensions;
    for (size_t k = 0; k < even; k++)
      point[k] = gsl_cdf_ugaussian_Pinv(next_fraction(&position[k], steps[k]));
    double radius =
        on_surface ? 1 : pow(next_fraction(&position[even], steps[even]), 1 / (double)dimensions);
    double scale = radius / sqrt(tec_dot(point, point, dimensions));
    for (size_t k = 0; k < dimensions; k++) point[k] *= scale;
  }
}
