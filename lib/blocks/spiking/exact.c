// The exact step of dx/dt = A x + b with b held: x <- P x + Q b, where P = exp(A dt) and
// Q = dt phi(A dt), with phi(z) = (exp(z) - 1) / z as a series. That needs no inverse, so equal
// time constants are fine. GSL's exponential loses two digits on matrices as small as these.
#include <math.h>

#include "blocks/spiking/model.h"
#include "numeric/small.h"

enum { FREE, RESTING };
enum { SERIES_TERMS = 16 };  // enough for a norm of 1/2

// Square matrices, but for `result`, which is twice as wide.
typedef struct {
  size_t size;
  double *exponent, *phi, *product, *spare, *result;
} Workspace;

static Workspace make_workspace(TecArena *arena, size_t size) {
  size_t area = size * size;
  double *room = TEC_NEW_ARRAY(arena, double, 6 * area);
  return (Workspace){size, room, room + area, room + 2 * area, room + 3 * area, room + 4 * area};
}

// out = diagonal I + factor a b. `out` may be `a` or `b`.
static void multiply(const Workspace *work, double *out, double diagonal, double factor,
                     const double *a, const double *b) {
  size_t size = work->size;
  tec_small_product(work->spare, a, b, size, size, size);
  for (size_t k = 0; k < size * size; k++) out[k] = factor * work->spare[k];
  for (size_t i = 0; i < size; i++) out[i * size + i] += diagonal;
}

// Returns the rows of [P Q], for a system whose `held` variables stand still. The exponent is
// halved until it is small, and then phi(2z) = phi(z) (1 + z phi(z) / 2).
static const double *propagate(const Workspace *work, const double *matrix, TecMarks held,
                               double dt) {
  size_t size = work->size;
  size_t area = size * size;
  double norm = 0;
  for (size_t k = 0; k < area; k++) {
    work->exponent[k] = held & TEC_MARK(k / size) ? 0 : matrix[k] * dt;
    work->phi[k] = 0;
    norm += fabs(work->exponent[k]);
  }
  int halvings = norm > 0.5 && isfinite(norm) ? ilogb(norm) + 2 : 0;
  for (int term = SERIES_TERMS; term > 1; term--)
    multiply(work, work->phi, 1, ldexp(1.0 / term, -halvings), work->exponent, work->phi);
  for (; halvings > 0; halvings--) {
    multiply(work, work->product, 1, ldexp(0.5, -halvings), work->exponent, work->phi);
    multiply(work, work->phi, 0, 1, work->phi, work->product);
  }
  multiply(work, work->product, 1, 1, work->exponent, work->phi);
  for (size_t k = 0; k < area; k++) {
    double *entry = &work->result[k + k / size * size];
    entry[0] = work->product[k];
    entry[size] = held & TEC_MARK(k % size) ? 0 : dt * work->phi[k];
  }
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
