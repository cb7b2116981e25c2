// The language's vocabulary: constants, units, element-wise functions and reductions.
#pragma once

#include "tectum/expr.h"

typedef struct {
  const char *name;
  double factor;
  int exponent;  // of ten, kept apart so that `9 ms` is exactly 9e-3
  int time_power;
} TecUnitName;

const TecUnitName *tec_find_unit(const char *name, size_t length);
// The value of a constant's or unit's name; false if it is neither.
bool tec_find_constant(const char *name, double *value);

// The name of k0 + k1 a + k2 b + k3 c, which users cannot write. Its call has one argument more:
// the first is an array of the four factors.
#define TEC_WEIGHTED_SUM "#sum"

typedef struct {
  double k0, k1, k2, k3;
} TecFactors;

typedef struct {
  const char *name;
  size_t arity;
  double (*scalar)(double a, double b, double c, const TecFactors *factors);
  // `out` may be one of the inputs. Inputs past the arity are not read.
  void (*vector)(size_t count, double *out, const double *a, const double *b, const double *c,
                 const TecFactors *factors);
} TecFunction;

const TecFunction *tec_find_function(const char *name, size_t arity);

typedef struct {
  const char *name;
  double (*reduce)(double *values, size_t count);  // may reorder `values`
} TecReduction;

const TecReduction *tec_find_reduction(const char *name);

// Adds the names of the element-wise functions and reductions.
void tec_function_names(TecArena *arena, TecNames *names);
bool tec_function_draws(const char *name);
// Whether the result is a bare number whatever the arguments' units.
bool tec_function_drops_unit(const char *name);
