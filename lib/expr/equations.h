// Systems of differential equations, as `ode` and its relatives take them.
#pragma once

#include "tectum/expr.h"

typedef struct {
  TecStatements definitions;  // `name = ...`, each after those it uses
  TecStatements derivatives;  // `dx/dt = ...`, as written; they name the state variables
} TecEquations;

// Fails after reporting that there are too many.
bool tec_statements_within_limit(TecDiagnostics *diagnostics, TecStatements statements);
// Sorts `statements`, which may come in any order. Fails after reporting why.
bool tec_equations_sort(TecArena *arena, TecDiagnostics *diagnostics, TecStatements statements,
                        TecEquations *equations);
// The definitions, then the derivatives: a program that writes each variable `dx/dt`.
TecStatements tec_equations_program(TecArena *arena, const TecEquations *equations);
// The names of the state variables.
TecNames tec_equations_states(TecArena *arena, const TecEquations *equations);
