#include "numeric/integrator.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <string.h>

#include "numeric/vector.h"

const char *const tec_integrator_methods[] = {"euler", "rk4",   "rkf45",  "rkck", "rk8pd",
                                              "bsimp", "msbdf", "rk4imp", NULL};
enum { FIRST_STIFF_METHOD = 5, MOST_SUBSTEPS = 100000, WORK_ARRAYS = 3 };

static const char NO_STEP_SIZE[] = "the solution diverges: no step size meets the tolerance";

struct TecIntegrator {
  int method;
  size_t size;
  TecDerivative derivative;
  void *context;
  double start;  // GSL counts time from here, which keeps its precision in a long run
  double *work[WORK_ARRAYS];
  gsl_odeiv2_system system;
  gsl_odeiv2_driver *driver;
};

bool tec_method_is_stiff(int method) {
  return method >= FIRST_STIFF_METHOD;
}

static int evaluate(double t, const double *y, double *dydt, void *data) {
  TecIntegrator *self = data;
  self->derivative(self->context, self->start + t, y, dydt);
  // GSL answers a failure by trying a shorter step.
  return tec_all_finite(dydt, self->size) ? GSL_SUCCESS : GSL_FAILURE;
}

// Central differences, with steps near the cube root of the machine precision.
static int jacobian(double t, const double *y, double *dfdy, double *dfdt, void *data) {
  TecIntegrator *self = data;
  size_t size = self->size;
  double *moved = memcpy(self->work[0], y, size * sizeof *y);
  double *above = self->work[1];
  double *below = self->work[2];
  for (size_t column = 0; column <= size; column++) {
    bool is_time = column == size;
    double *variable = is_time ? &t : &moved[column];
    double centre = *variable;
    double step = is_time ? 1e-7 : 6e-6 * fmax(fabs(centre), 1e-3);
    *variable = centre + step;
    self->derivative(self->context, self->start + t, moved, above);
    *variable = centre - step;
    self->derivative(self->context, self->start + t, moved, below);
    *variable = centre;
    for (size_t row = 0; row < size; row++) {
      *(is_time ? &dfdt[row] : &dfdy[row * size + column]) = (above[row] - below[row]) / (2 * step);
    }
  }
  return GSL_SUCCESS;
}

static void free_driver(void *driver) {
  gsl_odeiv2_driver_free(driver);
}

TecIntegrator *tec_integrator_new(TecArena *arena, int method, double tolerance, size_t size,
                                  TecDerivative derivative, void *context) {
  TecIntegrator *self = TEC_NEW(arena, TecIntegrator);
  *self = (TecIntegrator){method, size, derivative, context,
                          .system = {evaluate, jacobian, size, self}};
  for (size_t i = 0; i < WORK_ARRAYS; i++) {
    self->work[i] = tec_try_alloc_lines(arena, size * sizeof(double));
    if (!self->work[i]) return NULL;
  }
  if (method <= TEC_METHOD_RK4) return self;
  const gsl_odeiv2_step_type *steppers[] = {gsl_odeiv2_step_rkf45, gsl_odeiv2_step_rkck,
                                            gsl_odeiv2_step_rk8pd, gsl_odeiv2_step_bsimp,
                                            gsl_odeiv2_step_msbdf, gsl_odeiv2_step_rk4imp};
  self->driver = gsl_odeiv2_driver_alloc_y_new(&self->system, steppers[method - TEC_METHOD_RKF45],
                                               1, tolerance, tolerance);
  if (!self->driver) return NULL;
  tec_arena_defer(arena, free_driver, self->driver);
  gsl_odeiv2_driver_set_nmax(self->driver, MOST_SUBSTEPS);
  return self;
}

static void runge_kutta(TecIntegrator *self, double t, double dt, double *y) {
  static const double NODES[] = {0, 0.5, 0.5, 1, 0};
  static const double WEIGHTS[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
  double *start = memcpy(self->work[0], y, self->size * sizeof *y);
  double *point = memcpy(self->work[1], y, self->size * sizeof *y);
  double *slope = self->work[2];
  for (size_t stage = 0; stage < TEC_COUNT(WEIGHTS); stage++) {
    self->derivative(self->context, t + NODES[stage] * dt, point, slope);
    for (size_t i = 0; i < self->size; i++) {
      y[i] += WEIGHTS[stage] * dt * slope[i];
      point[i] = start[i] + NODES[stage + 1] * dt * slope[i];
    }
  }
}

const char *tec_integrator_advance(TecIntegrator *self, double t, double dt, double *y,
                                   double *trial_step) {
  if (self->method == TEC_METHOD_EULER) {
    self->derivative(self->context, t, y, self->work[0]);
    tec_add_scaled(y, dt, self->work[0], self->size);
    return NULL;
  }
  if (self->method == TEC_METHOD_RK4) {
    runge_kutta(self, t, dt, y);
    return NULL;
  }
  // Inputs jump between steps, so no derivative or history carries over.
  gsl_odeiv2_driver_reset_hstart(self->driver, *trial_step > 0 ? *trial_step : dt);
  self->start = t;
  double elapsed = 0;
  int status = gsl_odeiv2_driver_apply(self->driver, &elapsed, dt, y);
  *trial_step = fmin(self->driver->h, dt);
  if (status == GSL_SUCCESS) return NULL;
  if (status == GSL_EMAXITER && !tec_method_is_stiff(self->method)) {
    return "one step took over 100000 substeps: the solution diverges, or the system is stiff "
           "and needs `method: bsimp`";
  }
  return NO_STEP_SIZE;
}

// Bisects a substep that starts from `before` and ends at *t in `y`, where the condition holds.
static void locate(TecIntegrator *self, double start, const double *before, double *t, double *y,
                   TecCondition condition) {
  enum { HALVINGS = 36 };
  size_t bytes = self->size * sizeof *y;
  double early = start;
  for (int i = 0; i < HALVINGS; i++) {
    double middle = (early + *t) / 2;
    double *trial = memcpy(self->work[1], before, bytes);
    int status = gsl_odeiv2_step_apply(self->driver->s, start, middle - start, trial, self->work[2],
                                       NULL, NULL, &self->system);
    if (status == GSL_SUCCESS && condition(self->context, middle, trial)) {
      *t = middle;
      memcpy(y, trial, bytes);
    } else {
      early = middle;
    }
  }
}

const char *tec_integrator_advance_until(TecIntegrator *self, double *t, double end, double *y,
                                         double *trial_step, TecCondition condition, bool *is_met) {
  gsl_odeiv2_driver *driver = self->driver;
  gsl_odeiv2_driver_reset(driver);
  self->start = 0;
  if (!(*trial_step > 0)) *trial_step = end - *t;
  *is_met = condition(self->context, *t, y);
  for (size_t substeps = 0; !*is_met && *t < end; substeps++) {
    double start = *t;
    const double *before = memcpy(self->work[0], y, self->size * sizeof *y);
    int status = gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &self->system, t, end,
                                         trial_step, y);
    if (status != GSL_SUCCESS || substeps == MOST_SUBSTEPS) return NO_STEP_SIZE;
    *is_met = condition(self->context, *t, y);
    if (*is_met) locate(self, start, before, t, y, condition);
  }
  return NULL;
}
