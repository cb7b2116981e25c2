// One step of dx/dt = f(x) as formulas for the new state, by several methods.
#pragma once

#include "expr/algebra.h"
#include "expr/equations.h"

// The state variable at position i has the mark TEC_MARK(i).
typedef struct {
  TecArena *arena;
  TecAlgebra *algebra;
  const TecEquations *equations;
  size_t count;
  double dt;
  const TecTerm **states, **slopes;
} TecDynamics;

// Binds the state variables and the definitions. All other names must be bound before.
TecDynamics tec_dynamics(TecArena *arena, TecAlgebra *algebra, const TecEquations *equations,
                         double dt);
// Makes the state variables stand for `values`, and the definitions follow them.
void tec_dynamics_bind(const TecDynamics *dynamics, const TecTerm *const *values);

// Each fills `next`, by state variable.
void tec_scheme_euler(const TecDynamics *dynamics, const TecTerm **next);
// The slopes of the variables marked in `gated` are multiplied by `gate`.
void tec_scheme_rk4(const TecDynamics *dynamics, TecMarks gated, const TecTerm *gate,
                    const TecTerm **next);
// Returns the first equation that is not linear in its own variable, or NULL.
const TecStatement *tec_scheme_exponential_euler(const TecDynamics *dynamics, const TecTerm **next);

// dx/dt = matrix x + drive, where the matrix is constant and the drive is so within a step.
typedef struct {
  const TecTerm **matrix, **drive;
  const TecStatement *misfit;  // an equation that is not of this form, or NULL
  const char *reason;
} TecLinearSystem;

TecLinearSystem tec_linear_system(const TecDynamics *dynamics);
// Fills, by state variable, the marks of those whose slopes affect it, itself included. The
// variables in `held` stand still.
void tec_dynamics_reach(const TecDynamics *dynamics, TecMarks held, TecMarks *reach);
