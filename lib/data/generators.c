#include "data/generators.h"

#include <math.h>

void tec_generate_mackey_glass(size_t count, double *values) {
  enum { SUBSTEPS = 10, DELAY = 17 * SUBSTEPS, SETTLING = 483 * SUBSTEPS };
  double past[DELAY];
  double x = 1.2;
  for (size_t i = 0; i < DELAY; i++) past[i] = x;
  for (size_t step = 0; step < SETTLING + count * SUBSTEPS; step++) {
    if (step >= SETTLING && step % SUBSTEPS == 0) *values++ = x;
    double z = past[step % DELAY];
    double z5 = z * z * (z * z) * z;
    past[step % DELAY] = x;
    x += 0.1 * (0.2 * z / (1 + z5 * z5) - 0.1 * x);
  }
}

void tec_generate_narma10(TecStream stream, size_t count, double *rows) {
  enum { ORDER = 10 };
  tec_random_uniform(stream, 0, 0, 2 * count, rows);
  for (size_t t = 0; t < count; t++) {
    double *row = rows + 2 * t;
    row[0] /= 2;
    double recent = 0;
    for (size_t k = 1; k <= ORDER && k <= t; k++) recent += rows[2 * (t - k) + 1];
    double y = t > 0 ? row[-1] : 0;
    double early = t >= ORDER - 1 ? rows[2 * (t - (ORDER - 1))] : 0;
    row[1] = fmin(1.2, 0.3 * y + 0.05 * y * recent + 1.5 * early * row[0] + 0.1);
  }
}

void tec_generate_cylinder_bell_funnel(TecStream stream, uint64_t number, size_t class,
                                       size_t length, double *values) {
  double chance[2];
  double excess = 0;
  tec_random_uniform(tec_stream_named(stream, "extent"), number, 0, 2, chance);
  tec_random_normal(tec_stream_named(stream, "height"), number, 0, 1, &excess);
  tec_random_normal(stream, number, 0, length, values);
  // Of the original 128 steps, it starts after 16 to 32 and lasts 32 to 96.
  double start = (double)length * (1 + chance[0]) / 8;
  double span = (double)length * (1 + 2 * chance[1]) / 4;
  for (size_t t = 0; t < length; t++) {
    double progress = ((double)t - start) / span;
    double profile[] = {1, progress, 1 - progress};
    if (progress >= 0 && progress <= 1) values[t] += (6 + excess) * profile[class];
  }
}
