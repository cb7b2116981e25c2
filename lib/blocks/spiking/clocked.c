// Steps cells on the grid of dt. They go a shard at a time, so that the update, the threshold and
// the reset all find a shard in the first-level cache. Resting cells are few: all cells are
// updated alike, and then the held variables of the resting ones are put back.
#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/spiking/activity.h"
#include "blocks/spiking/model.h"
#include "expr/parts.h"
#include "tectum/kernel.h"

enum { SHARD = 1024, SCAN = 64, CACHE_LINE = 64 };

typedef struct {
  uint32_t cell, steps_left;
} Resting;

// A variable, and its value for each entry of the resting list.
typedef struct {
  double *values, *kept;
} Held;

// One thread's shards, and the spikes that it found in this step.
typedef struct {
  _Alignas(CACHE_LINE) size_t first_shard;
  size_t end_shard;
  TecMachine *advance, *test, *restart;
  uint32_t *spikes;
  uint32_t spike_count;
} Task;

typedef struct {
  TecInstance *instance;
  const TecCellModel *model;
  size_t count, task_count, held_count;
  Task *tasks;
  const double *level;
  double *active;
  Held *held;
  uint32_t *rest_steps;     // by cell, after the step of the spike
  Resting *resting;         // each shard's list starts at its first cell
  uint32_t *resting_count;  // by shard
  TecSpikes *spikes;
} Cells;

// Lists the cells in [first, end) that are over threshold and not resting.
TEC_KERNEL static uint32_t find_spikes(const Cells *self, size_t first, size_t end,
                                       uint32_t *spikes) {
  const double *level = self->level;
  double bound = self->model->bound;
  uint32_t count = 0;
  for (; first < end; first += SCAN) {
    size_t length = MIN(end - first, SCAN);
    uint64_t any = length < SCAN;
    if (!any) {
      for (size_t i = 0; i < SCAN; i++) any |= level[first + i] > bound ? UINT64_MAX : 0;
    }
    if (!any) continue;
    uint64_t over = 0;
    for (uint64_t i = 0; i < length; i++) over |= (uint64_t)(level[first + i] > bound) << i;
    for (; over; over &= over - 1) {
      size_t cell = first + (size_t)__builtin_ctzll(over);
      spikes[count] = (uint32_t)cell;
      count += self->active[cell] != 0;
    }
  }
  return count;
}

static void hold_resting(const Cells *self, size_t shard) {
  size_t first = shard * SHARD;
  size_t end = first + self->resting_count[shard];
  Resting *resting = self->resting;
  for (size_t k = 0; k < self->held_count; k++) {
    const Held held = self->held[k];
    for (size_t i = first; i < end; i++) held.values[resting[i].cell] = held.kept[i];
  }
  for (size_t i = end; i-- > first;) {
    if (--resting[i].steps_left > 0) continue;
    self->active[resting[i].cell] = 1;
    resting[i] = resting[--end];
    for (size_t k = 0; k < self->held_count; k++) self->held[k].kept[i] = self->held[k].kept[end];
  }
  self->resting_count[shard] = (uint32_t)(end - first);
}

static void restart_cells(const Cells *self, const Task *task, const uint32_t *cells,
                          size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t cell = cells[i];
    tec_machine_run_part(task->restart, self->count, cell, 1);
    if (!self->resting || self->rest_steps[cell] == 0) continue;
    size_t shard = cell / SHARD;
    size_t slot = shard * SHARD + self->resting_count[shard]++;
    self->resting[slot] = (Resting){cell, self->rest_steps[cell]};
    self->active[cell] = 0;
    for (size_t k = 0; k < self->held_count; k++)
      self->held[k].kept[slot] = self->held[k].values[cell];
  }
}

static void update(const Cells *self, const Task *task, size_t first, size_t count) {
  tec_machine_run_part(task->advance, self->count, first, count);
  if (task->test) tec_machine_run_part(task->test, self->count, first, count);
}

static void advance_task(void *data, size_t index) {
  const Cells *self = data;
  Task *task = &self->tasks[index];
  if (self->model->mixes) update(self, task, 0, self->count);
  task->spike_count = 0;
  for (size_t shard = task->first_shard; shard < task->end_shard; shard++) {
    size_t first = shard * SHARD;
    size_t end = MIN(first + SHARD, self->count);
    if (!self->model->mixes) update(self, task, first, end - first);
    if (!self->model->threshold) continue;
    uint32_t *spikes = task->spikes + task->spike_count;
    uint32_t count = find_spikes(self, first, end, spikes);
    task->spike_count += count;
    if (!self->model->settles_early) continue;
    if (self->resting) hold_resting(self, shard);
    restart_cells(self, task, spikes, count);
  }
}

// The first task writes straight to the output.
static void advance(void *data) {
  Cells *self = data;
  tec_parallel(self->instance, self->task_count, advance_task, self);
  self->spikes->count = self->tasks->spike_count;
  for (const Task *task = self->tasks + 1; task < self->tasks + self->task_count; task++) {
    memcpy(self->spikes->cells + self->spikes->count, task->spikes,
           task->spike_count * sizeof(uint32_t));
    self->spikes->count += task->spike_count;
  }
}

static void settle_task(void *data, size_t index) {
  const Cells *self = data;
  const Task *task = &self->tasks[index];
  for (size_t shard = task->first_shard; self->resting && shard < task->end_shard; shard++)
    hold_resting(self, shard);
  restart_cells(self, task, task->spikes, task->spike_count);
}

static void settle(void *data) {
  Cells *self = data;
  tec_parallel(self->instance, self->task_count, settle_task, self);
}

// A cell that fired in step k can fire again in the first step that ends a whole period after k.
static void build_resting(Cells *self, double *const *arrays, const double *times, size_t shards) {
  TecInstance *instance = self->instance;
  const TecCellModel *model = self->model;
  self->rest_steps = tec_buffer(instance, self->count, sizeof(uint32_t));
  for (size_t cell = 0; cell < self->count; cell++) {
    double steps = ceil(times[cell] / tec_clock(instance)->dt * (1 - 1e-12));
    self->rest_steps[cell] = (uint32_t)fmin(fmax(steps - 1, 0), UINT32_MAX);
  }
  self->resting = tec_raw_state(instance, "resting", self->count * sizeof(Resting), TEC_DYNAMIC);
  self->resting_count =
      tec_raw_state(instance, "resting_count", shards * sizeof(uint32_t), TEC_DYNAMIC);
  self->held = tec_buffer(instance, model->states.count, sizeof(Held));
  for (size_t i = 0; i < model->states.count; i++) {
    if (!(model->held & TEC_MARK(i))) continue;
    const char *name = tec_format(tec_run_arena(instance), "held %s", model->states.items[i]);
    self->held[self->held_count++] =
        (Held){arrays[model->first_state + i],
               tec_raw_state(instance, name, self->count * sizeof(double), TEC_DYNAMIC)};
  }
}

void tec_build_clocked_cells(TecInstance *instance, double *const *arrays,
                             const double *rest_times) {
  const TecCellModel *model = tec_params(instance);
  size_t count = (size_t)model->count;
  size_t shards = (count + SHARD - 1) / SHARD;
  size_t tasks = model->mixes ? 1 : tec_cell_tasks(instance, count);
  Cells *self = TEC_SELF(instance, Cells);
  *self = (Cells){instance,
                  model,
                  count,
                  tasks,
                  .tasks = tec_buffer(instance, tasks, sizeof(Task)),
                  .level = arrays[model->level],
                  .active = arrays[model->active],
                  .spikes = tec_output_spikes(instance, TEC_CELLS_SPIKES)};
  for (size_t i = 0; i < tasks; i++) {
    Task *task = &self->tasks[i];
    *task = (Task){shards * i / tasks, shards * (i + 1) / tasks,
                   tec_cell_machine(instance, model->advance, "noise", arrays),
                   tec_cell_machine(instance, model->test, "threshold", arrays),
                   .restart = tec_cell_machine(instance, model->restart, "reset", arrays)};
    size_t cells = (task->end_shard - task->first_shard) * SHARD;
    task->spikes = i == 0 ? self->spikes->cells : tec_buffer(instance, cells, sizeof(uint32_t));
  }
  if (rest_times) build_resting(self, arrays, rest_times, shards);
  tec_build_exact(instance, arrays);
  tec_on(instance, TEC_ADVANCE, advance, self);
  if (!model->settles_early) tec_on(instance, TEC_RESET, settle, self);
}
