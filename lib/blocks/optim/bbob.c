// The 24 functions. Each passes z = x - optimum through a chain of transformations, then measures
// it.
#include "blocks/optim/bbob.h"

#include "numeric/small.h"
#include "numeric/vector.h"

#define EACH_AXIS(i) for (size_t i = 0; (i) < self->size; (i)++)

static double oscillate(double value) {
  if (value == 0) return 0;
  double h = log(fabs(value));
  double waves = value > 0 ? sin(10 * h) + sin(7.9 * h) : sin(5.5 * h) + sin(3.1 * h);
  return value * exp(0.049 * waves);
}

// R and Q rotate, L stretches, o adds oscillations, and a and A are the mild and strong asymmetry.
static void transform(const TecBbob *self, const char *chain) {
  double *z = self->z;
  for (; *chain; chain++) {
    if (*chain == 'R' || *chain == 'Q') {
      tec_small_product(self->spare, z, *chain == 'R' ? self->r : self->q, 1, self->size,
                        self->size);
      memcpy(z, self->spare, self->size * sizeof *z);
    } else if (*chain == 'L') {
      EACH_AXIS(i) z[i] *= self->stretch[i];
    } else if (*chain == 'o') {
      EACH_AXIS(i) z[i] = oscillate(z[i]);
    } else {
      double skew = *chain == 'a' ? 0.2 : 0.5;
      EACH_AXIS(i) z[i] = z[i] > 0 ? pow(z[i], 1 + skew * self->ramp[i] * sqrt(z[i])) : z[i];
    }
  }
}

static double squares_from(const TecBbob *self, size_t first) {
  return tec_dot(self->z + first, self->z + first, self->size - first);
}

static double ripples(const TecBbob *self) {
  double sum = 0;
  EACH_AXIS(i) sum += tec_ripple(self->z[i]);
  return 20 * sum;
}

static double sphere(const TecBbob *self) {
  return squares_from(self, 0);
}

static double ellipsoid(const TecBbob *self) {
  double sum = 0;
  EACH_AXIS(i) sum += self->weights[i] * tec_square(self->z[i]);
  return sum;
}

static double rastrigin(const TecBbob *self) {
  return ripples(self) + sphere(self);
}

static double skew_rastrigin(const TecBbob *self) {
  EACH_AXIS(i) self->z[i] *= i % 2 == 0 && self->z[i] > 0 ? 10 : 1;
  return rastrigin(self);
}

static double slope(const TecBbob *self) {
  double sum = 0;
  EACH_AXIS(i) sum += fmax(0, self->optimum[i] > 0 ? -self->z[i] : self->z[i]);
  return sum;
}

static double sector(const TecBbob *self) {
  EACH_AXIS(i) self->z[i] *= self->z[i] * self->optimum[i] > 0 ? 100 : 1;
  return pow(oscillate(sphere(self)), 0.9);
}

static double steps(const TecBbob *self) {
  double *z = self->z;
  double first = fabs(z[0]);
  EACH_AXIS(i) z[i] = fabs(z[i]) > 0.5 ? floor(z[i] + 0.5) : floor(10 * z[i] + 0.5) / 10;
  transform(self, "R");
  return 0.1 * fmax(first / 1e4, ellipsoid(self));
}

static double valley_term(const TecBbob *self, size_t i) {
  double scale = fmax(1, sqrt((double)self->size) / 8);
  double offset = self->function == 8 ? 1 : 0.5;
  return tec_valley(scale * self->z[i] + offset, scale * self->z[i + 1] + offset);
}

static double rosenbrock(const TecBbob *self) {
  double sum = 0;
  for (size_t i = 0; i + 1 < self->size; i++) sum += valley_term(self, i);
  return sum;
}

static double discus(const TecBbob *self) {
  return 1e6 * tec_square(self->z[0]) + squares_from(self, 1);
}

static double cigar(const TecBbob *self) {
  return tec_square(self->z[0]) + 1e6 * squares_from(self, 1);
}

static double ridge(const TecBbob *self) {
  return tec_square(self->z[0]) + 100 * sqrt(squares_from(self, 1));
}

static double powers(const TecBbob *self) {
  double sum = 0;
  EACH_AXIS(i) sum += pow(fabs(self->z[i]), 2 + 4 * self->ramp[i]);
  return sqrt(sum);
}

// As 3^k is odd, cos(2 pi 3^k (z + 1/2)) - cos(pi 3^k) = 2 sin(pi 3^k z)^2.
TEC_KERNEL static double weierstrass(const TecBbob *self) {
  double sum = 0;
  double frequency = 1;
  for (unsigned k = 0; k < 12; k++) {
#pragma omp simd
    for (size_t i = 0; i < tec_padded(self->size); i++)
      self->spare[i] = tec_ripple(frequency * self->z[i]);
    sum += tec_sum(self->spare, self->size) * 2 / (1U << k);
    frequency *= 3;
  }
  return 10 * pow(sum / (double)self->size, 3);
}

static double schaffer(const TecBbob *self) {
  double sum = 0;
  for (size_t i = 0; i + 1 < self->size; i++) {
    double radius = sqrt(tec_square(self->z[i]) + tec_square(self->z[i + 1]));
    sum += sqrt(radius) * (1 + tec_ripple(50 * M_1_PI * pow(radius, 0.2)));
  }
  return tec_square(sum / (double)(self->size - 1));
}

static double griewank_rosenbrock(const TecBbob *self) {
  double sum = 0;
  for (size_t i = 0; i + 1 < self->size; i++) {
    double term = valley_term(self, i);
    sum += term / 4000 - cos(term);
  }
  return 10 + 10 * sum / (double)(self->size - 1);
}

static double schwefel(const TecBbob *self) {
  const double peak = 4.2096874637;
  double outside = 0;
  double waves = 0;
  double before = 0;
  EACH_AXIS(i) {
    double offset = 2 * self->optimum[i] * self->z[i] - peak;
    double z = 100 * (self->stretch[i] * (offset + 0.25 * before) + peak);
    outside += tec_square(fmax(0, fabs(z) - 500));
    waves += z * sin(sqrt(fabs(z)));
    before = offset;
  }
  return 0.01 * (outside + 418.9828872724339 - waves / (double)self->size);
}

static double gallagher(const TecBbob *self) {
  double highest = -INFINITY;
  for (size_t k = 0; k < self->peaks; k++) {
    const double *centre = self->centres + k * self->size;
    double height = self->heights[k];
    EACH_AXIS(i) height -= self->axes[k * self->size + i] * tec_square(self->z[i] - centre[i]);
    highest = tec_max(height, highest);
  }
  return tec_square(oscillate(10 - exp(highest)));
}

TEC_KERNEL static double katsuura(const TecBbob *self) {
  double size = (double)self->size;
  double logarithm = 0;
  EACH_AXIS(i) {
    double sum = 0;
    for (unsigned j = 1; j <= 32; j++) {
      double power = (double)((uint64_t)1 << j);
      sum += fabs(power * self->z[i] - rint(power * self->z[i])) / power;
    }
    logarithm += log1p((double)(i + 1) * sum);
  }
  return 10 / (size * size) * expm1(logarithm * 10 / pow(size, 1.2));
}

static double lunacek(const TecBbob *self) {
  double size = (double)self->size;
  double depth = 1 - 1 / (2 * sqrt(size + 20) - 8.2);
  double apart = 2.5 + sqrt(5.25 / depth);
  double other = 0;
  EACH_AXIS(i) {
    self->z[i] = 2 * self->optimum[i] * self->z[i] - 2.5;
    other += tec_square(self->z[i] + apart);
  }
  double funnels = fmin(sphere(self), size + depth * other);
  transform(self, "QLR");
  return funnels + ripples(self);
}

static const struct {
  const char *chain;
  double (*measure)(const TecBbob *self);
  double penalty;  // for leaving [-5, 5]
  bool unshifted;
} FUNCTIONS[TEC_BBOB_FUNCTIONS + 1] = {
    [1] = {"", sphere},
    [2] = {"o", ellipsoid},
    [3] = {"oaL", rastrigin},
    [4] = {"oL", skew_rastrigin, 100},
    [5] = {"L", slope},
    [6] = {"QLR", sector},
    [7] = {"QL", steps, 1},
    [8] = {"", rosenbrock},
    [9] = {"Q", rosenbrock, .unshifted = true},
    [10] = {"Ro", ellipsoid},
    [11] = {"Ro", discus},
    [12] = {"RAR", cigar},
    [13] = {"QLR", ridge},
    [14] = {"R", powers},
    [15] = {"RoaQLR", rastrigin},
    [16] = {"RoQLR", weierstrass, 10},
    [17] = {"RAQL", schaffer, 10},
    [18] = {"RAQL", schaffer, 10},
    [19] = {"Q", griewank_rosenbrock, .unshifted = true},
    [20] = {"", schwefel, .unshifted = true},
    [21] = {"Q", gallagher, 1, true},
    [22] = {"Q", gallagher, 1, true},
    [23] = {"QLR", katsuura, 1},
    [24] = {"", lunacek, 1e4, true},
};

static size_t evaluate(void *data, const double *points, size_t count, double *values) {
  const TecBbob *self = data;
  __auto_type function = &FUNCTIONS[self->function];
  double penalty = function->penalty / (self->function == 16 ? (double)self->size : 1);
  for (size_t row = 0; row < count; row++) {
    const double *x = points + row * self->size;
    double outside = 0;
    EACH_AXIS(i) {
      self->z[i] = x[i] - (function->unshifted ? 0 : self->optimum[i]);
      outside += tec_square(tec_max(0, fabs(x[i]) - 5));
    }
    transform(self, function->chain);
    values[row] = function->measure(self) + penalty * outside + self->minimum;
  }
  return count;
}

TecProblem tec_bbob_problem(TecInstance *instance, int function, int64_t number,
                            size_t dimensions) {
  TecBbob *self = tec_bbob_new(instance, function, number, dimensions);
  return (TecProblem){evaluate, self, self->minimum};
}
