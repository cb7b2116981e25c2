#include "expr/functions.h"

#include <glib.h>
#include <string.h>

#include "numeric/elementary.h"
#include "numeric/statistics.h"
#include "numeric/vector.h"

const TecUnitName *tec_find_unit(const char *name, size_t length) {
  static const TecUnitName UNITS[] = {
      {"s", 1, 0, 1},    {"ms", 1, -3, 1}, {"us", 1, -6, 1},  {"µs", 1, -6, 1},
      {"min", 60, 0, 1}, {"Hz", 1, 0, -1}, {"kHz", 1, 3, -1},
  };
  for (size_t i = 0; i < TEC_COUNT(UNITS); i++) {
    if (strlen(UNITS[i].name) == length && memcmp(UNITS[i].name, name, length) == 0) {
      return &UNITS[i];
    }
  }
  return NULL;
}

bool tec_find_constant(const char *name, double *value) {
  static const struct {
    const char *name;
    double value;
  } CONSTANTS[] = {{"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}, {"true", 1}, {"false", 0}};
  for (size_t i = 0; i < TEC_COUNT(CONSTANTS); i++) {
    if (g_ascii_strcasecmp(CONSTANTS[i].name, name) != 0) continue;
    *value = CONSTANTS[i].value;
    return true;
  }
  return false;
}

bool tec_expr_is_constant_name(const char *name) {
  double value = 0;
  return tec_find_constant(name, &value);
}

// Identifier, name, arity, and the result in terms of a, b, c and the factors f.
#define ELEMENTWISE(X)                                        \
  X(copy, "+", 1, a)                                          \
  X(negate, "-", 1, -a)                                       \
  X(add, "+", 2, a + b)                                       \
  X(subtract, "-", 2, a - b)                                  \
  X(multiply, "*", 2, (a) * (b))                              \
  X(divide, "/", 2, a / b)                                    \
  X(power, "^", 2, pow(a, b))                                 \
  X(modulo, "%", 2, a - floor(a / b) * b)                     \
  X(less, "<", 2, a < b ? 1 : 0)                              \
  X(less_equal, "<=", 2, a <= b ? 1 : 0)                      \
  X(greater, ">", 2, a > b ? 1 : 0)                           \
  X(greater_equal, ">=", 2, a >= b ? 1 : 0)                   \
  X(equal, "==", 2, a == b ? 1 : 0)                           \
  X(unequal, "!=", 2, a != b ? 1 : 0)                         \
  X(both, "and", 2, a != 0 && b != 0 ? 1 : 0)                 \
  X(either, "or", 2, a != 0 || b != 0 ? 1 : 0)                \
  X(invert, "not", 1, a == 0 ? 1 : 0)                         \
  X(choose, "if", 3, a != 0 ? b : c)                          \
  X(least, "min", 2, a != a ? a : tec_min(a, b))              \
  X(most, "max", 2, a != a ? a : tec_max(a, b))               \
  X(clip, "clip", 3, tec_min(c, tec_max(b, a)))               \
  X(relu, "relu", 1, tec_max(0, a))                           \
  X(abs, "abs", 1, fabs(a))                                   \
  X(sign, "sign", 1, a > 0 ? 1 : (a < 0 ? -1 : a))            \
  X(floor, "floor", 1, floor(a))                              \
  X(ceil, "ceil", 1, ceil(a))                                 \
  X(round, "round", 1, nearbyint(a))                          \
  X(isnan, "isnan", 1, a != a ? 1 : 0)                        \
  X(sqrt, "sqrt", 1, sqrt(a))                                 \
  X(exp, "exp", 1, tec_exp(a))                                \
  X(expm1, "expm1", 1, tec_expm1(a))                          \
  X(exprel, "exprel", 1, a == 0 ? 1 : tec_expm1(a) / a)       \
  X(log1p, "log1p", 1, log1p(a))                              \
  X(log2, "log2", 1, log2(a))                                 \
  X(log10, "log10", 1, log10(a))                              \
  X(tan, "tan", 1, tan(a))                                    \
  X(asin, "asin", 1, asin(a))                                 \
  X(acos, "acos", 1, acos(a))                                 \
  X(atan, "atan", 1, atan(a))                                 \
  X(atan2, "atan2", 2, atan2(a, b))                           \
  X(hypot, "hypot", 2, hypot(a, b))                           \
  X(sinh, "sinh", 1, sinh(a))                                 \
  X(cosh, "cosh", 1, cosh(a))                                 \
  X(tanh, "tanh", 1, tec_tanh(a))                             \
  X(sigmoid, "sigmoid", 1, tec_sigmoid(a))                    \
  X(erf, "erf", 1, erf(a))                                    \
  X(sum1, TEC_WEIGHTED_SUM, 1, f->k0 + f->k1 * a)             \
  X(sum2, TEC_WEIGHTED_SUM, 2, f->k0 + f->k1 * a + f->k2 * b) \
  X(sum3, TEC_WEIGHTED_SUM, 3, (f->k0 + f->k1 * a) + (f->k2 * b + f->k3 * c))

#define DEFINE(id, name, arity, result)                                                           \
  TEC_INLINE double scalar_##id(double a, G_GNUC_UNUSED double b, G_GNUC_UNUSED double c,         \
                                G_GNUC_UNUSED const TecFactors *f) {                              \
    return result;                                                                                \
  }                                                                                               \
  TEC_KERNEL static void vector_##id(size_t count, double *out, const double *a, const double *b, \
                                     const double *c, const TecFactors *factors) {                \
    const TecFactors f = *factors;                                                                \
    _Pragma("omp simd") for (size_t i = 0; i < count; i++) {                                      \
      out[i] = scalar_##id(a[i], (arity) > 1 ? b[i] : 0, (arity) > 2 ? c[i] : 0, &f);             \
    }                                                                                             \
  }
ELEMENTWISE(DEFINE)

// Name, whether `a` is ordinary, and the result then. The C library takes all other arguments, and
// single values.
#define PARTLY_VECTORISED(X)                       \
  X(log, tec_suits_log, tec_log(a[i]))             \
  X(sin, tec_suits_sine, tec_turned_sine(a[i], 0)) \
  X(cos, tec_suits_sine, tec_turned_sine(a[i], 1))

#define DEFINE_PARTLY(id, suits, result)                                                           \
  static double scalar_##id(double a, G_GNUC_UNUSED double b, G_GNUC_UNUSED double c,              \
                            G_GNUC_UNUSED const TecFactors *f) {                                   \
    return id(a);                                                                                  \
  }                                                                                                \
  TEC_KERNEL static void vector_##id(size_t count, double *out, const double *a,                   \
                                     G_GNUC_UNUSED const double *b, G_GNUC_UNUSED const double *c, \
                                     G_GNUC_UNUSED const TecFactors *f) {                          \
    uint64_t unusual = 0;                                                                          \
    for (size_t i = 0; i < count; i++) unusual |= (uint64_t)!suits(a[i]);                          \
    if (unusual) {                                                                                 \
      for (size_t i = 0; i < count; i++) out[i] = suits(a[i]) ? (result) : id(a[i]);               \
    } else {                                                                                       \
      _Pragma("omp simd") for (size_t i = 0; i < count; i++) out[i] = result;                      \
    }                                                                                              \
  }
PARTLY_VECTORISED(DEFINE_PARTLY)

#define UNARY_ROW(id, suits, result) {#id, 1, scalar_##id, vector_##id},
#define ROW(id, name, arity, result) {name, arity, scalar_##id, vector_##id},
static const TecFunction FUNCTIONS[] = {ELEMENTWISE(ROW) PARTLY_VECTORISED(UNARY_ROW)};

const TecFunction *tec_find_function(const char *name, size_t arity) {
  for (size_t i = 0; i < TEC_COUNT(FUNCTIONS); i++) {
    if (FUNCTIONS[i].arity == arity && strcmp(FUNCTIONS[i].name, name) == 0) return &FUNCTIONS[i];
  }
  return NULL;
}

// Position of the largest `sign` * value: the first of equals, or the first NaN.
static size_t extreme(const double *values, size_t count, double sign) {
  size_t best = 0;
  for (size_t i = 0; i < count; i++) {
    if (isnan(values[i])) return i;
    if (sign * values[i] > sign * values[best]) best = i;
  }
  return best;
}

static double product(const double *values, size_t count) {
  double result = 1;
  for (size_t i = 0; i < count; i++) result *= values[i];
  return result;
}

static size_t nonzero(const double *values, size_t count) {
  size_t found = 0;
  for (size_t i = 0; i < count; i++) found += values[i] != 0;
  return found;
}

// Name, and the result in terms of x and n.
#define REDUCTIONS(X)                  \
  X(sum, tec_sum(x, n))                \
  X(mean, tec_mean(x, n))              \
  X(median, tec_median(x, n))          \
  X(std, tec_deviation(x, n))          \
  X(var, tec_variance(x, n))           \
  X(min, x[extreme(x, n, -1)])         \
  X(max, x[extreme(x, n, 1)])          \
  X(argmin, (double)extreme(x, n, -1)) \
  X(argmax, (double)extreme(x, n, 1))  \
  X(prod, product(x, n))               \
  X(norm, sqrt(tec_dot(x, x, n)))      \
  X(any, nonzero(x, n) > 0)            \
  X(all, nonzero(x, n) == n)

#define DEFINE_REDUCTION(id, result)               \
  static double reduce_##id(double *x, size_t n) { \
    return result;                                 \
  }
REDUCTIONS(DEFINE_REDUCTION)  // NOLINT(readability-non-const-parameter)

#define REDUCTION_ROW(id, result) {#id, reduce_##id},
static const TecReduction REDUCERS[] = {REDUCTIONS(REDUCTION_ROW)};

const TecReduction *tec_find_reduction(const char *name) {
  for (size_t i = 0; i < TEC_COUNT(REDUCERS); i++) {
    if (strcmp(REDUCERS[i].name, name) == 0) return &REDUCERS[i];
  }
  return NULL;
}

void tec_function_names(TecArena *arena, TecNames *names) {
  for (size_t i = 0; i < TEC_COUNT(FUNCTIONS); i++) {
    if (g_ascii_isalpha(FUNCTIONS[i].name[0])) TEC_APPEND(arena, *names, FUNCTIONS[i].name);
  }
  for (size_t i = 0; i < TEC_COUNT(REDUCERS); i++) TEC_APPEND(arena, *names, REDUCERS[i].name);
}

bool tec_function_draws(const char *name) {
  static const char *const DRAWS[] = {"uniform", "normal", "exponential",
                                      "randint", "choice", NULL};
  return g_strv_contains(DRAWS, name);
}

bool tec_function_drops_unit(const char *name) {
  static const char *const BARE[] = {"<",   "<=",   ">",    ">=",     "==",     "!=",  "and", "or",
                                     "not", "size", "sign", "argmin", "argmax", "any", "all", NULL};
  return g_strv_contains(BARE, name);
}
