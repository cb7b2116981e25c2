// Steps each cell alone with an adaptive method. The crossing of the threshold is located inside
// the step, and the reset and the refractory period start from that moment.
#include <math.h>

#include "blocks/spiking/model.h"
#include "expr/parts.h"
#include "numeric/integrator.h"

typedef struct {
  TecInstance *instance;
  const TecCellModel *model;
  const TecClock *clock;
  double *const *arrays, *const *states;
  TecMachine *derive, *test, *restart;
  TecIntegrator *integrator;
  const double *rest_times;
  double *rest_left, *trial_steps, *spike_times;
  double *ended;  // each cell's state at the end of the step, before any jumps
  TecSpikes *spikes;
  size_t count, size;
  size_t cell;  // that is being solved
} Cells;

static void show(const Cells *self, double elapsed, const double *y) {
  self->arrays[self->model->elapsed][self->cell] = elapsed;
  for (size_t i = 0; i < self->size; i++) self->states[i][self->cell] = y[i];
}

static void collect(const Cells *self, double *const *arrays, double *values) {
  for (size_t i = 0; i < self->size; i++) values[i] = arrays[i][self->cell];
}

static void derive(void *data, double elapsed, const double *y, double *slopes) {
  const Cells *self = data;
  show(self, elapsed, y);
  tec_machine_run_part(self->derive, self->count, self->cell, 1);
  collect(self, self->arrays + self->model->first_slope, slopes);
}

static bool fires(void *data, double elapsed, const double *y) {
  const Cells *self = data;
  const TecCellModel *model = self->model;
  if (!model->threshold || self->arrays[model->active][self->cell] == 0) return false;
  show(self, elapsed, y);
  if (self->test) tec_machine_run_part(self->test, self->count, self->cell, 1);
  return self->arrays[model->level][self->cell] > model->bound;
}

static void fire(const Cells *self, double elapsed, double *y) {
  size_t cell = self->cell;
  self->spikes->cells[self->spikes->count++] = (uint32_t)cell;
  self->spike_times[cell] = self->clock->t + elapsed;
  self->rest_left[cell] = self->rest_times ? self->rest_times[cell] : 0;
  show(self, elapsed, y);
  tec_machine_run_part(self->restart, self->count, cell, 1);
  collect(self, self->states, y);
}

// Returns NULL, or why it failed.
static const char *advance_cell(Cells *self) {
  size_t cell = self->cell;
  double dt = self->clock->dt;
  double rounding = 1e-9 * dt;
  double *y = self->ended + cell * self->size;
  double *rest = &self->rest_left[cell];
  bool has_fired = false;
  collect(self, self->states, y);
  for (double elapsed = 0; elapsed < dt;) {
    bool rests = *rest > rounding;
    double start = elapsed;
    double end = rests && elapsed + *rest < dt - rounding ? elapsed + *rest : dt;
    self->arrays[self->model->active][cell] = !rests;
    bool crossed = false;
    const char *problem = tec_integrator_advance_until(self->integrator, &elapsed, end, y,
                                                       &self->trial_steps[cell], fires, &crossed);
    if (problem) return problem;
    if (rests) *rest -= elapsed - start;
    if (crossed && has_fired)
      return "it fires twice in one step; shorten `dt`, or add a `refractory` period";
    if (crossed) fire(self, elapsed, y);
    has_fired |= crossed;
  }
  show(self, dt, y);
  return NULL;
}

static void advance(void *data) {
  Cells *self = data;
  self->spikes->count = 0;
  for (self->cell = 0; self->cell < self->count; self->cell++) {
    const char *problem = advance_cell(self);
    if (!problem) continue;
    tec_fail(self->instance, "cell %zu: %s", self->cell, problem);
    return;
  }
}

static void undo_jumps_of_resting_cells(void *data) {
  const Cells *self = data;
  for (size_t cell = 0; cell < self->count; cell++) {
    for (size_t i = 0; self->rest_left[cell] > 1e-9 * self->clock->dt && i < self->size; i++) {
      if (self->model->held & TEC_MARK(i))
        self->states[i][cell] = self->ended[cell * self->size + i];
    }
  }
}

void tec_build_adaptive_cells(TecInstance *instance, double *const *arrays,
                              const double *rest_times) {
  const TecCellModel *model = tec_params(instance);
  size_t count = (size_t)model->count;
  size_t size = model->states.count;
  Cells *self = TEC_SELF(instance, Cells);
  *self = (Cells){instance,
                  model,
                  tec_clock(instance),
                  arrays,
                  arrays + model->first_state,
                  tec_cell_machine(instance, model->advance, "slopes", arrays),
                  tec_cell_machine(instance, model->test, "threshold", arrays),
                  tec_cell_machine(instance, model->restart, "reset", arrays),
                  tec_integrator_new(tec_run_arena(instance), model->method - TEC_CELLS_EULER,
                                     model->tolerance, size, derive, self),
                  rest_times,
                  tec_raw_state(instance, "rest_left", count * sizeof(double), TEC_DYNAMIC),
                  tec_raw_state(instance, "trial_steps", count * sizeof(double), TEC_DYNAMIC),
                  tec_output(instance, TEC_CELLS_FIRST_STATE + size),
                  tec_doubles(instance, count * size),
                  tec_output_spikes(instance, TEC_CELLS_SPIKES),
                  count,
                  .size = size};
  if (!self->integrator) tec_fail(instance, "there is not enough memory for the integrator");
  tec_on(instance, TEC_ADVANCE, advance, self);
  if (!model->settles_early) tec_on(instance, TEC_RESET, undo_jumps_of_resting_cells, self);
}
