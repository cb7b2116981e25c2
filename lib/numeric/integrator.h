// Steps dy/dt = f(t, y) with GSL's adaptive steppers, or with the textbook fixed-step methods.
#pragma once

#include <stdbool.h>

#include "tectum/arena.h"

// Method names, NULL-terminated. The first two take one fixed step.
extern const char *const tec_integrator_methods[];
enum { TEC_METHOD_EULER, TEC_METHOD_RK4, TEC_METHOD_RKF45 };

// Stiff methods factor a dense Jacobian, which limits the size of the system.
enum { TEC_MOST_STIFF_STATES = 1000 };
bool tec_method_is_stiff(int method);

typedef void (*TecDerivative)(void *context, double t, const double *y, double *dydt);
typedef struct TecIntegrator TecIntegrator;

// Owned by the arena; NULL if memory runs out. `tolerance` is both absolute and relative.
TecIntegrator *tec_integrator_new(TecArena *arena, int method, double tolerance, size_t size,
                                  TecDerivative derivative, void *context);
// Takes y from t to t + dt. `trial_step` carries the step size between calls, and starts as 0.
// Returns NULL, or why it failed.
const char *tec_integrator_advance(TecIntegrator *self, double t, double dt, double *y,
                                   double *trial_step);

typedef bool (*TecCondition)(void *context, double t, const double *y);

// For explicit adaptive methods. Takes y from *t to `end`, or to the first moment at which
// `condition` holds; then sets *t, and `is_met`. Otherwise as tec_integrator_advance.
const char *tec_integrator_advance_until(TecIntegrator *self, double *t, double end, double *y,
                                         double *trial_step, TecCondition condition, bool *is_met);
