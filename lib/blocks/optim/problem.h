// The functions that an `objective` can evaluate.
#pragma once

#include "numeric/vecmath.h"
#include "tectum/instance.h"

typedef struct {
  // Writes a value for each of `count` points, and returns how many it managed.
  size_t (*evaluate)(void *self, const double *points, size_t count, double *values);
  void *self;
  double minimum;
} TecProblem;

enum { TEC_BBOB_FUNCTIONS = 24, TEC_MOST_BBOB_INSTANCES = 200000 };

extern const char *const tec_named_functions[];

// The minimum, 0, lies at `shift`. `function` is a position in tec_named_functions.
TecProblem tec_named_problem(TecInstance *instance, int function, const double *shift, bool rotate,
                             size_t capacity, size_t dimensions);
TecProblem tec_bbob_problem(TecInstance *instance, int function, int64_t number, size_t dimensions);
// Starts `command` in a shell. It is ended with the run.
TecProblem tec_program_problem(TecInstance *instance, const char *name, const char *command,
                               double timeout, size_t dimensions);

// sin(pi x)^2, or (1 - cos(2 pi x)) / 2, which keeps its digits near whole numbers.
TEC_INLINE double tec_ripple(double x) {
  double angle = M_PI * tec_min(0.5, fabs(x - ((x + TEC_ROUNDER) - TEC_ROUNDER)));
  double z = angle * angle;
  double z2 = z * z;
  double z4 = z2 * z2;
  double low = (-1.0 / 6 + z * (1.0 / 120)) + z2 * (-1.0 / 5040 + z * (1.0 / 362880));
  double middle = (-1.0 / 39916800 + z * (1.0 / 6227020800)) +
                  z2 * (-1.0 / 1307674368000 + z * (1.0 / 355687428096000));
  double sine = angle + angle * z * (low + z4 * (middle - z4 * (1.0 / 121645100408832000.0)));
  return sine * sine;
}

static inline double tec_square(double x) {
  return x * x;
}

// One term of Rosenbrock's valley, which is 0 at (1, 1).
static inline double tec_valley(double x, double next) {
  return 100 * tec_square(x * x - next) + tec_square(x - 1);
}
