// The `neurons` block as planned: what the user wrote, and the programs made from it.
#pragma once

#include "blocks/signal/dynamics.h"
#include "expr/schemes.h"

typedef enum {
  TEC_CELLS_EXACT,
  TEC_CELLS_EXPONENTIAL_EULER,
  TEC_CELLS_EULER,  // from here on, in the order of tec_integrator_methods
  TEC_CELLS_RK4,
  TEC_CELLS_FIRST_ADAPTIVE,
} TecCellMethod;

// The outputs; one for each state variable follows them.
enum { TEC_CELLS_SPIKES, TEC_CELLS_ACTIVITY, TEC_CELLS_FIRST_STATE };

typedef struct {
  const TecExpr *duration;
  TecEntries hold;
} TecRefractory;

// For coefficients that differ by cell or phase: the variables that hold the matrix and its
// propagators, or 0 where an entry is not needed.
typedef struct {
  const TecProgram *fill_matrix;
  size_t *matrix, *propagators[2];  // of free cells, and of resting ones
} TecExactPlan;

typedef struct {
  int64_t count;
  TecStatements equations, reset;
  TecEntries parameters, initial, inputs, noise;
  const TecExpr *threshold;
  TecRefractory refractory;
  int method;
  double tolerance;

  TecEquations sorted;
  TecNames states;
  // The parameters, the state variables, the inputs, then arrays for the programs' own use.
  TecVariables variables;
  const TecProgram **start;  // by parameter, then by state variable; NULL for zero
  size_t first_state, first_input;
  size_t active;   // 1 for a cell that is not refractory, else 0
  size_t elapsed;  // the time since the step began, for adaptive methods
  size_t first_slope;
  TecMarks held;
  // `advance` takes a step, or for adaptive methods writes the slopes. After `test`, which may be
  // NULL, the cells with variables[level] > bound are over threshold.
  const TecProgram *advance, *test, *restart, *rest_time;
  size_t level;
  double bound;
  bool mixes;          // a cell's step reads other cells
  bool settles_early;  // no jumps reach a variable that is reset or held
  TecExactPlan exact;
} TecCellModel;

void tec_cell_model_declare(TecBlock *block);
void tec_cell_model_check(TecBlock *block);
// Adds a writable variable with one value per cell, and returns its position.
size_t tec_cell_model_add_array(const TecBlock *block, const char *name);

// slips.c. `values` are the parameter's, or NULL if they are not known before the run.
void tec_check_time_constant(const TecBlock *block, const TecEntry *parameter, const double *values,
                             size_t count);
void tec_check_threshold(const TecBlock *block);
void tec_check_decays(const TecBlock *block, const TecDynamics *dynamics);

// exact.c
void tec_plan_exact(const TecBlock *block, const TecDynamics *dynamics,
                    const TecLinearSystem *system, const TecTerm **next);
void tec_build_exact(TecInstance *instance, double *const *arrays);

// The two ways to step; `arrays` holds the memory of each variable.
void tec_build_clocked_cells(TecInstance *instance, double *const *arrays,
                             const double *rest_times);
void tec_build_adaptive_cells(TecInstance *instance, double *const *arrays,
                              const double *rest_times);

static inline TecMachine *tec_cell_machine(TecInstance *instance, const TecProgram *program,
                                           const char *purpose, double *const *arrays) {
  return program ? tec_machine(instance, program, purpose, (const double *const *)arrays, NULL)
                 : NULL;
}
