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

enum { ROW = 2 * TEC_LANES, SHARD = 64 * ROW, CACHE_LINE = 64 };

// A shard's resting cells, in a ring, in the order in which they wake. All counts wrap around.
typedef struct {
  _Alignas(CACHE_LINE) uint32_t step;
  uint32_t first, end;
} Queue;

typedef struct {
  uint32_t cell, wakes;
} Resting;

// A variable, and its value for each place in the rings.
typedef struct {
  double *values, *kept;
} Held;

// One thread's shards, and the spikes that it found in this step, in rising order.
typedef struct {
  _Alignas(CACHE_LINE) size_t first_shard;
  size_t end_shard;
  TecMachine *advance, *test, *restart;
  uint32_t *room, *spikes;  // `spikes` points into `room`
  size_t spike_count;
} Task;

typedef struct {
  TecInstance *instance;
  const TecCellModel *model;
  const TecClock *clock;
  size_t count, task_count, held_count;
  Task *tasks;
  const double *level;
  double *active;  // NULL unless a program reads it
  bool *is_resting;
  Held *held;
  uint32_t *rest_steps;  // after the step of the spike
  size_t rest_stride;    // 0 if all cells have the same
  Queue *queues;         // by shard; NULL without a refractory period
  Resting *resting;      // each shard's ring starts at its first cell
  TecSpikes *spikes;
} Cells;

// Bit r tells whether any of the values [r ROW, (r + 1) ROW) is over the bound.
TEC_INLINE uint64_t rows_over(const double *values, size_t rows, double bound) {
  uint64_t lanes[TEC_LANES] = {0};
  for (size_t row = 0; row < rows; row++) {
    const double *pair = values + row * ROW;
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++)
      lanes[lane] |= (uint64_t)(tec_max(pair[lane], pair[lane + TEC_LANES]) > bound) << row;
  }
  uint64_t any = 0;
  for (size_t lane = 0; lane < TEC_LANES; lane++) any |= lanes[lane];
  return any;
}

TEC_INLINE uint32_t list_spikes(const Cells *self, size_t first, size_t length, uint32_t *spikes) {
  const double *level = self->level + first;
  double bound = self->model->bound;
  uint64_t over = 0;
#pragma GCC unroll 1
  for (uint64_t i = 0; i < length; i++) over |= (uint64_t)(level[i] > bound) << i;
  uint32_t count = 0;
  for (; over; over &= over - 1) {
    size_t cell = first + (size_t)__builtin_ctzll(over);
    spikes[count] = (uint32_t)cell;
    count += !self->is_resting[cell];
  }
  return count;
}

// Lists the cells of a shard that are over threshold and not resting.
TEC_KERNEL static uint32_t find_spikes(const Cells *self, size_t first, size_t end,
                                       uint32_t *spikes) {
  size_t rows = (end - first) / ROW;
  uint32_t count = 0;
  for (uint64_t over = rows_over(self->level + first, rows, self->model->bound); over;
       over &= over - 1)
    count += list_spikes(self, first + ROW * (size_t)__builtin_ctzll(over), ROW, spikes + count);
  if (first + rows * ROW < end)
    count += list_spikes(self, first + rows * ROW, (end - first) % ROW, spikes + count);
  return count;
}

static void set_resting(const Cells *self, size_t cell, bool rests) {
  self->is_resting[cell] = rests;
  if (self->active) self->active[cell] = !rests;
}

static void hold_resting(const Cells *self, size_t shard) {
  Queue queue = self->queues[shard];
  const Resting *ring = self->resting + shard * SHARD;
  for (size_t k = 0; k < self->held_count; k++) {
    double *values = self->held[k].values;
    const double *kept = self->held[k].kept + shard * SHARD;
    for (uint32_t i = queue.first; i != queue.end; i++)
      values[ring[i % SHARD].cell] = kept[i % SHARD];
  }
  for (queue.step++; queue.first != queue.end && ring[queue.first % SHARD].wakes == queue.step;
       queue.first++)
    set_resting(self, ring[queue.first % SHARD].cell, false);
  self->queues[shard] = queue;
}

static void start_resting(const Cells *self, uint32_t cell, uint32_t steps) {
  Queue *queue = &self->queues[cell / SHARD];
  size_t ring = (size_t)(cell / SHARD) * SHARD;
  size_t place = ring + queue->end % SHARD;
  for (uint32_t i = queue->end++; i != queue->first; i--) {
    size_t before = ring + (i - 1) % SHARD;
    if (self->resting[before].wakes - queue->step <= steps) break;
    self->resting[place] = self->resting[before];
    for (size_t k = 0; k < self->held_count; k++)
      self->held[k].kept[place] = self->held[k].kept[before];
    place = before;
  }
  self->resting[place] = (Resting){cell, queue->step + steps};
  for (size_t k = 0; k < self->held_count; k++)
    self->held[k].kept[place] = self->held[k].values[cell];
  set_resting(self, cell, true);
}

static void restart_cells(const Cells *self, const Task *task, const uint32_t *cells,
                          size_t count) {
  for (size_t i = 0; i < count; i++) {
    tec_machine_run_part(task->restart, self->count, cells[i], 1);
    uint32_t steps = self->queues ? self->rest_steps[cells[i] * self->rest_stride] : 0;
    if (steps > 0) start_resting(self, cells[i], steps);
  }
}

static void update(const Cells *self, const Task *task, size_t first, size_t count) {
  tec_machine_run_part(task->advance, self->count, first, count);
  if (task->test) tec_machine_run_part(task->test, self->count, first, count);
}

static uint32_t advance_shard(const Cells *self, const Task *task, size_t shard, uint32_t *spikes) {
  size_t first = shard * SHARD;
  size_t end = MIN(first + SHARD, self->count);
  if (!self->model->mixes) update(self, task, first, end - first);
  if (!self->model->threshold) return 0;
  uint32_t count = find_spikes(self, first, end, spikes);
  if (self->model->settles_early) {
    if (self->queues) hold_resting(self, shard);
    restart_cells(self, task, spikes, count);
  }
  return count;
}

// Every other step runs backwards, and so starts with the shards that are still in the cache.
static void advance_task(void *data, size_t index) {
  const Cells *self = data;
  Task *task = &self->tasks[index];
  if (self->model->mixes) update(self, task, 0, self->count);
  size_t shards = task->end_shard - task->first_shard;
  bool backwards = self->clock->steps % 2;
  task->spikes = task->room + (backwards ? shards * SHARD : 0);
  task->spike_count = 0;
  for (size_t i = 0; i < shards; i++) {
    uint32_t found[SHARD];
    size_t count = advance_shard(
        self, task, backwards ? task->end_shard - 1 - i : task->first_shard + i, found);
    if (backwards) task->spikes -= count;
    if (count > 0)
      memcpy(task->spikes + (backwards ? 0 : task->spike_count), found, count * sizeof *found);
    task->spike_count += count;
  }
}

static void advance(void *data) {
  Cells *self = data;
  tec_parallel(self->instance, self->task_count, advance_task, self);
  self->spikes->count = 0;
  for (const Task *task = self->tasks; task < self->tasks + self->task_count; task++) {
    memcpy(self->spikes->cells + self->spikes->count, task->spikes,
           task->spike_count * sizeof(uint32_t));
    self->spikes->count += (uint32_t)task->spike_count;
  }
}

static void settle_task(void *data, size_t index) {
  const Cells *self = data;
  const Task *task = &self->tasks[index];
  for (size_t shard = task->first_shard; self->queues && shard < task->end_shard; shard++)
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
    self->rest_stride |= self->rest_steps[cell] != self->rest_steps[0];
  }
  self->queues = tec_raw_state(instance, "queues", shards * sizeof(Queue), TEC_DYNAMIC);
  self->resting = tec_raw_state(instance, "resting", shards * SHARD * sizeof(Resting), TEC_DYNAMIC);
  self->held = tec_buffer(instance, model->states.count, sizeof(Held));
  for (size_t i = 0; i < model->states.count; i++) {
    if (!(model->held & TEC_MARK(i))) continue;
    const char *name = tec_format(tec_run_arena(instance), "held %s", model->states.items[i]);
    self->held[self->held_count++] =
        (Held){arrays[model->first_state + i],
               tec_raw_state(instance, name, shards * SHARD * sizeof(double), TEC_DYNAMIC)};
  }
}

void tec_build_clocked_cells(TecInstance *instance, double *const *arrays,
                             const double *rest_times) {
  const TecCellModel *model = tec_params(instance);
  size_t count = (size_t)model->count;
  size_t shards = (count + SHARD - 1) / SHARD;
  size_t tasks = model->mixes ? 1 : tec_cell_tasks(instance, count);
  Cells *self = TEC_SELF(instance, Cells);
  *self = (Cells){
      instance,
      model,
      tec_clock(instance),
      count,
      tasks,
      .tasks = tec_buffer(instance, tasks, sizeof(Task)),
      .level = arrays[model->level],
      .active = tec_program_reads(model->advance, model->active) ? arrays[model->active] : NULL,
      .is_resting = tec_raw_state(instance, "is_resting", count * sizeof(bool), TEC_DYNAMIC),
      .spikes = tec_output_spikes(instance, TEC_CELLS_SPIKES)};
  for (size_t i = 0; i < tasks; i++) {
    Task *task = &self->tasks[i];
    *task = (Task){tec_task_start(shards, i, tasks), tec_task_start(shards, i + 1, tasks),
                   tec_cell_machine(instance, model->advance, "noise", arrays),
                   tec_cell_machine(instance, model->test, "threshold", arrays),
                   .restart = tec_cell_machine(instance, model->restart, "reset", arrays)};
    size_t cells = (task->end_shard - task->first_shard) * SHARD;
    task->room = tec_buffer(instance, cells, sizeof(uint32_t));
  }
  if (rest_times) build_resting(self, arrays, rest_times, shards);
  tec_build_exact(instance, arrays);
  tec_on(instance, TEC_ADVANCE, advance, self);
  if (!model->settles_early) tec_on(instance, TEC_RESET, settle, self);
}
