#include "expr/schemes.h"

#include <math.h>

void tec_dynamics_bind(const TecDynamics *dynamics, const TecTerm *const *values) {
  TecAlgebra *algebra = dynamics->algebra;
  for (size_t i = 0; i < dynamics->count; i++)
    tec_algebra_bind(algebra, dynamics->equations->derivatives.items[i].derived, values[i]);
  TEC_EACH(definition, dynamics->equations->definitions)
    tec_algebra_bind(algebra, definition->target, tec_term_read(algebra, definition->value));
}

static const TecTerm **slopes_at(const TecDynamics *dynamics, const TecTerm *const *values) {
  const TecTerm **slopes = TEC_NEW_ARRAY(dynamics->arena, const TecTerm *, dynamics->count);
  tec_dynamics_bind(dynamics, values);
  for (size_t i = 0; i < dynamics->count; i++)
    slopes[i] = tec_term_read(dynamics->algebra, dynamics->equations->derivatives.items[i].value);
  return slopes;
}

TecDynamics tec_dynamics(TecArena *arena, TecAlgebra *algebra, const TecEquations *equations,
                         double dt) {
  size_t count = equations->derivatives.count;
  TecDynamics dynamics = {arena, algebra, equations,
                          count, dt,      .states = TEC_NEW_ARRAY(arena, const TecTerm *, count)};
  for (size_t i = 0; i < count; i++) {
    dynamics.states[i] =
        tec_term_variable(algebra, equations->derivatives.items[i].derived, TEC_MARK(i));
  }
  tec_algebra_bind(algebra, "dt", tec_term_number(algebra, dt));
  dynamics.slopes = slopes_at(&dynamics, dynamics.states);
  return dynamics;
}

void tec_scheme_euler(const TecDynamics *dynamics, const TecTerm **next) {
  for (size_t i = 0; i < dynamics->count; i++)
    next[i] =
        tec_term_add(dynamics->algebra, dynamics->states[i], dynamics->dt, dynamics->slopes[i]);
}

// Moves the clock's times on by `offset`, unless a variable has taken their name.
static void shift_time(TecAlgebra *algebra, const char *name, double offset) {
  const TecTerm *time = tec_term_variable(algebra, name, TEC_MARK_CLOCK);
  if (time->marks != TEC_MARK_CLOCK) return;
  tec_algebra_bind(algebra, name, tec_term_add(algebra, time, offset, tec_term_number(algebra, 1)));
}

void tec_scheme_rk4(const TecDynamics *dynamics, TecMarks gated, const TecTerm *gate,
                    const TecTerm **next) {
  static const double NEXT_NODES[] = {0.5, 0.5, 1, 0};
  static const double WEIGHTS[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
  TecAlgebra *algebra = dynamics->algebra;
  const TecTerm **point = TEC_NEW_ARRAY(dynamics->arena, const TecTerm *, dynamics->count);
  for (size_t i = 0; i < dynamics->count; i++) next[i] = point[i] = dynamics->states[i];
  for (size_t stage = 0; stage < TEC_COUNT(WEIGHTS); stage++) {
    const TecTerm **slopes = slopes_at(dynamics, point);
    double offset = NEXT_NODES[stage] * dynamics->dt;
    for (size_t i = 0; i < dynamics->count; i++) {
      if (gated & TEC_MARK(i)) slopes[i] = tec_term_multiply(algebra, gate, slopes[i]);
      next[i] = tec_term_add(algebra, next[i], WEIGHTS[stage] * dynamics->dt, slopes[i]);
      point[i] = tec_term_add(algebra, dynamics->states[i], offset, slopes[i]);
    }
    shift_time(algebra, "t", offset);
    shift_time(algebra, "phase.t", offset);
  }
  tec_dynamics_bind(dynamics, dynamics->states);
}

// With dx/dt = a x + b, x += dt exprel(a dt) dx/dt, which also holds where a is 0.
const TecStatement *tec_scheme_exponential_euler(const TecDynamics *dynamics,
                                                 const TecTerm **next) {
  TecAlgebra *algebra = dynamics->algebra;
  for (size_t i = 0; i < dynamics->count; i++) {
    TecLine line = tec_term_split(algebra, dynamics->slopes[i], TEC_MARK(i));
    if (!line.slope) return &dynamics->equations->derivatives.items[i];
    const TecTerm *exponent =
        tec_term_multiply(algebra, tec_term_number(algebra, dynamics->dt), line.slope);
    const TecTerm *move = tec_term_multiply(algebra, tec_term_call(algebra, "exprel", &exponent, 1),
                                            dynamics->slopes[i]);
    next[i] = tec_term_add(algebra, dynamics->states[i], dynamics->dt, move);
  }
  return NULL;
}

// Fills one row, and returns why it cannot be.
static const char *linear_row(const TecDynamics *dynamics, const TecTerm *slope,
                              const TecTerm **row, const TecTerm **drive) {
  if (slope->marks & TEC_MARK_CLOCK) return "depends on the time";
  *drive = slope;
  for (size_t k = 0; k < dynamics->count; k++) {
    TecLine line = tec_term_split(dynamics->algebra, *drive, TEC_MARK(k));
    if (!line.slope || line.slope->marks & (TEC_MARK(TEC_OWN_MARKS) - 1)) return "is not linear";
    if (line.slope->marks & TEC_MARK_INPUT) return "multiplies a variable by an input";
    row[k] = line.slope;
    *drive = line.rest;
  }
  return NULL;
}

TecLinearSystem tec_linear_system(const TecDynamics *dynamics) {
  size_t count = dynamics->count;
  TecLinearSystem system = {TEC_NEW_ARRAY(dynamics->arena, const TecTerm *, count *count),
                            .drive = TEC_NEW_ARRAY(dynamics->arena, const TecTerm *, count)};
  for (size_t i = 0; i < count && !system.reason; i++) {
    system.reason =
        linear_row(dynamics, dynamics->slopes[i], system.matrix + i * count, &system.drive[i]);
    if (system.reason) system.misfit = &dynamics->equations->derivatives.items[i];
  }
  return system;
}

// Warshall's transitive closure.
void tec_dynamics_reach(const TecDynamics *dynamics, TecMarks held, TecMarks *reach) {
  for (size_t i = 0; i < dynamics->count; i++)
    reach[i] = TEC_MARK(i) | (held & TEC_MARK(i) ? 0 : dynamics->slopes[i]->marks);
  for (size_t via = 0; via < dynamics->count; via++) {
    for (size_t i = 0; i < dynamics->count; i++) {
      if (reach[i] & TEC_MARK(via)) reach[i] |= reach[via];
    }
  }
}
