// The exact step of dx/dt = A x + b with b held: x <- P x + Q b, where [P Q/dt] is the top of
// exp([A dt, I; 0, 0]) (Van Loan 1978). This needs no inverse, so equal time constants are fine.
#include <gsl/gsl_linalg.h>
#include <string.h>

#include "blocks/spiking/model.h"
#include "numeric/vector.h"

enum { FREE, RESTING };

// Square matrices of twice the system's size.
typedef struct {
  size_t size;
  double *exponent, *result;
} Workspace;

static Workspace make_workspace(TecArena *arena, size_t size) {
  return (Workspace){size, TEC_NEW_ARRAY(arena, double, 4 * size * size),
                     TEC_NEW_ARRAY(arena, double, 4 * size * size)};
}

// Returns the rows of [P Q], for a system whose `held` variables stand still.
static const double *propagate(const Workspace *work, const double *matrix, TecMarks held,
                               double dt) {
  size_t size = work->size;
  size_t width = 2 * size;
  for (size_t i = 0; i < size; i++) {
    bool moves = !(held & TEC_MARK(i));
    for (size_t k = 0; k < size; k++)
      work->exponent[i * width + k] = moves ? matrix[i * size + k] * dt : 0;
    work->exponent[i * width + size + i] = moves;
  }
  gsl_matrix_view exponent = gsl_matrix_view_array(work->exponent, width, width);
  gsl_matrix_view result = gsl_matrix_view_array(work->result, width, width);
  if (tec_all_finite(work->exponent, width * width)) {
    gsl_linalg_exponential_ss(&exponent.matrix, &result.matrix, GSL_PREC_DOUBLE);
  } else {
    gsl_matrix_set_all(&result.matrix, GSL_NAN);
  }
  gsl_matrix_view integral = gsl_matrix_submatrix(&result.matrix, 0, size, size, size);
  gsl_matrix_scale(&integral.matrix, dt);
  return work->result;
}

static size_t add_array(const TecBlock *block) {
  const TecCellModel *model = tec_config(block);
  return tec_cell_model_add_array(
      block, tec_format(tec_block_arena(block), "#exact%zu", model->variables.count));
}

// The matrix as numbers; or NULL, after planning the program that computes it for each cell.
static const double *plan_matrix(const TecBlock *block, const TecDynamics *dynamics,
                                 const TecLinearSystem *system) {
  TecCellModel *model = tec_config(block);
  size_t entries = dynamics->count * dynamics->count;
  double *numbers = TEC_NEW_ARRAY(dynamics->arena, double, entries);
  bool is_constant = true;
  for (size_t k = 0; k < entries; k++) {
    numbers[k] = system->matrix[k]->constant;
    is_constant &= tec_term_is_number(system->matrix[k]);
  }
  if (is_constant) return numbers;
  TecAssignments assignments = {0};
  model->exact.matrix = TEC_NEW_ARRAY(dynamics->arena, size_t, entries);
  for (size_t k = 0; k < entries; k++) {
    if (tec_term_is_zero(system->matrix[k])) continue;
    size_t array = model->exact.matrix[k] = add_array(block);
    TEC_APPEND(dynamics->arena, assignments,
               (TecAssignment){model->variables.items[array].name, system->matrix[k]});
  }
  model->exact.fill_matrix = tec_block_statements(
      block, tec_algebra_statements(dynamics->algebra, assignments), model->variables, NULL);
  return NULL;
}

// One row of P x + Q b. Its factors are `numbers`, or else new arrays, noted in `arrays`.
static const TecTerm *plan_row(const TecBlock *block, const TecDynamics *dynamics,
                               const TecLinearSystem *system, TecMarks reach, const double *numbers,
                               size_t *arrays) {
  const TecCellModel *model = tec_config(block);
  TecAlgebra *algebra = dynamics->algebra;
  size_t size = dynamics->count;
  const TecTerm *sum = tec_term_number(algebra, 0);
  for (size_t k = 0; k < 2 * size; k++) {
    const TecTerm *value = k < size ? dynamics->states[k] : system->drive[k - size];
    if (!(reach & TEC_MARK(k % size)) || tec_term_is_zero(value)) continue;
    if (!numbers) {
      arrays[k] = add_array(block);
      const char *name = model->variables.items[arrays[k]].name;
      value = tec_term_multiply(algebra, tec_term_variable(algebra, name, 0), value);
    }
    sum = tec_term_add(algebra, sum, numbers ? numbers[k] : 1, value);
  }
  return sum;
}

// A variable that a held one drives has a second formula, for while the cell rests.
void tec_plan_exact(const TecBlock *block, const TecDynamics *dynamics,
                    const TecLinearSystem *system, const TecTerm **next) {
  TecCellModel *model = tec_config(block);
  size_t size = dynamics->count;
  const double *matrix = plan_matrix(block, dynamics, system);
  Workspace work = make_workspace(dynamics->arena, size);
  TecMarks *reach = TEC_NEW_ARRAY(dynamics->arena, TecMarks, size);
  const TecTerm *active =
      tec_term_variable(dynamics->algebra, model->variables.items[model->active].name, 0);
  for (int mode = FREE; mode <= RESTING; mode++) {
    TecMarks held = mode == RESTING ? model->held : 0;
    const double *numbers = matrix ? propagate(&work, matrix, held, dynamics->dt) : NULL;
    size_t *arrays = model->exact.propagators[mode] =
        TEC_NEW_ARRAY(dynamics->arena, size_t, 2 * size * size);
    tec_dynamics_reach(dynamics, held, reach);
    for (size_t i = 0; i < size; i++) {
      if (mode == RESTING && (held & TEC_MARK(i) || !(reach[i] & held))) continue;
      const TecTerm *row = plan_row(block, dynamics, system, reach[i],
                                    numbers ? numbers + 2 * size * i : NULL, arrays + 2 * size * i);
      next[i] = mode == FREE ? row
                             : tec_term_call(dynamics->algebra, "if",
                                             (const TecTerm *[]){active, next[i], row}, 3);
    }
  }
}

typedef struct {
  const TecCellModel *model;
  double *const *arrays;
  TecMachine *fill_matrix;
  Workspace work[2];
  double *matrix;  // that `work` holds the propagators of
  double dt;
} Tuner;

static void tune(void *data) {
  const Tuner *self = data;
  const TecExactPlan *plan = &self->model->exact;
  size_t entries = self->model->states.count * self->model->states.count;
  tec_machine_run(self->fill_matrix);
  for (int64_t cell = 0; cell < self->model->count; cell++) {
    bool is_new = false;
    for (size_t k = 0; k < entries; k++) {
      double entry = plan->matrix[k] ? self->arrays[plan->matrix[k]][cell] : 0;
      is_new |= entry != self->matrix[k];
      self->matrix[k] = entry;
    }
    for (int mode = FREE; mode <= (self->model->held ? RESTING : FREE); mode++) {
      if (is_new || cell == 0)
        propagate(&self->work[mode], self->matrix, mode == RESTING ? self->model->held : 0,
                  self->dt);
      for (size_t k = 0; k < 2 * entries; k++) {
        size_t array = plan->propagators[mode][k];
        if (array) self->arrays[array][cell] = self->work[mode].result[k];
      }
    }
  }
}

void tec_build_exact(TecInstance *instance, double *const *arrays) {
  const TecCellModel *model = tec_params(instance);
  if (!model->exact.fill_matrix) return;
  TecArena *arena = tec_run_arena(instance);
  size_t size = model->states.count;
  Tuner *self = TEC_SELF(instance, Tuner);
  *self = (Tuner){model,
                  arrays,
                  tec_cell_machine(instance, model->exact.fill_matrix, "matrix", arrays),
                  {make_workspace(arena, size), make_workspace(arena, size)},
                  tec_doubles(instance, size * size),
                  tec_clock(instance)->dt};
  tec_on(instance, TEC_TUNE, tune, self);
}
