// Workers compute runs; the calling thread is the one writer, and commits them in batches.
#include "study/execute.h"

#include <stdlib.h>
#include <unistd.h>

#include "study/compute.h"
#include "study/platform.h"

enum {
  MOST_WAITING = 512,
  MOST_WAITING_BYTES = 16 << 20,
  BATCH_MICROSECONDS = 20000,
  STOPPING_MICROSECONDS = 500000,
};

typedef struct {
  size_t task;
  TecRecord *record;
} Finished;

// Taken when first needed, and freed after its last run.
typedef struct {
  GMutex lock;
  TecPlan *plan;
  size_t runs_left;
} SharedPlan;

typedef struct {
  const TecStudy *study;
  const TecExecution *execution;
  TecComputation common;
  SharedPlan *plans;  // by variant
  TecTasks tasks;     // of the present round
  size_t workers;
  atomic_size_t next;
  atomic_bool stopping;
  atomic_int saving;
  GMutex lock;  // for what follows
  GCond changed;
  GArray *waiting;
  size_t waiting_bytes;
  GError *failure;
  bool workers_are_done;
} Pool;

static const TecPlan *take_plan(Pool *pool, size_t variant) {
  SharedPlan *shared = &pool->plans[variant];
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared->lock);
  if (!shared->plan) shared->plan = tec_study_plan(pool->study, variant);
  return shared->plan;
}

static void release_plan(Pool *pool, size_t variant) {
  SharedPlan *shared = &pool->plans[variant];
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shared->lock);
  if (--shared->runs_left == 0) tec_plan_free(g_steal_pointer(&shared->plan));
}

static bool is_filled(const Pool *pool, size_t fraction) {
  return pool->waiting->len >= MOST_WAITING / fraction ||
         pool->waiting_bytes >= MOST_WAITING_BYTES / fraction;
}

static void hand_over(Pool *pool, Finished finished) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
  while (is_filled(pool, 1)) g_cond_wait(&pool->changed, &pool->lock);
  bool was_due = is_filled(pool, 2);
  g_array_append_val(pool->waiting, finished);
  pool->waiting_bytes += finished.record->spool_bytes + finished.record->weights_bytes;
  if (!was_due && is_filled(pool, 2)) g_cond_broadcast(&pool->changed);
}

static void fail(Pool *pool, GError *error) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
  if (!pool->failure) pool->failure = g_error_copy(error);
  pool->stopping = true;
}

static bool is_interrupted(const Pool *pool) {
  return pool->execution->stop && *pool->execution->stop;
}

// False if the run needs more than its share of the memory.
static bool run_task(Pool *pool, size_t task) {
  const TecStudy *study = pool->study;
  size_t variant = task / study->seeds.count;
  TecComputation computation = pool->common;
  computation.plan = take_plan(pool, variant);
  computation.seed = study->seeds.items[task % study->seeds.count];
  computation.checkpoint.digest = study->variants.items[variant].model.digest;
  computation.threads = pool->execution->jobs / pool->workers;
  computation.memory /= pool->workers;
  g_autoptr(GError) error = NULL;
  g_autoptr(TecRecord) record = tec_compute(computation, &error);
  if (record && record->lacks_memory && pool->workers > 1) return false;
  release_plan(pool, variant);
  if (error) fail(pool, error);
  // Slurm signals objective programs too when it stops a study, which is no failure of the run.
  if (record && !(record->error && is_interrupted(pool)))
    hand_over(pool, (Finished){task, g_steal_pointer(&record)});
  return true;
}

static void *work(void *data) {
  Pool *pool = data;
  for (size_t i = pool->next++; i < pool->tasks.count && !pool->stopping; i = pool->next++) {
    if (run_task(pool, pool->tasks.items[i])) pool->tasks.items[i] = SIZE_MAX;
  }
  return NULL;
}

// OpenMP would make the threads of a nested team anew in every step, so runs that use threads
// inside their blocks each start from a plain thread.
static void run_round(Pool *pool) {
  pool->next = 0;
  if (pool->execution->jobs / pool->workers == 1) {
#pragma omp parallel num_threads((int)pool->workers)
    work(pool);
    return;
  }
  g_autofree GThread **threads = g_new(GThread *, pool->workers);
  for (size_t i = 1; i < pool->workers; i++) threads[i] = g_thread_new("run", work, pool);
  work(pool);
  for (size_t i = 1; i < pool->workers; i++) g_thread_join(threads[i]);
}

// Runs that are too large to share the memory wait for a round with half as many workers.
static void *run_rounds(void *data) {
  Pool *pool = data;
  for (size_t most = pool->execution->jobs; pool->tasks.count > 0 && !pool->stopping;
       most = (pool->workers + 1) / 2) {
    pool->workers = MIN(most, pool->tasks.count);
    run_round(pool);
    size_t left = 0;
    TEC_EACH(task, pool->tasks) {
      if (*task != SIZE_MAX) pool->tasks.items[left++] = *task;
    }
    pool->tasks.count = left;
  }
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
  pool->workers_are_done = true;
  g_cond_broadcast(&pool->changed);
  return NULL;
}

static GArray *next_batch(Pool *pool, bool *is_last) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
  if (!pool->workers_are_done && !is_filled(pool, 2))
    g_cond_wait_until(&pool->changed, &pool->lock, g_get_monotonic_time() + BATCH_MICROSECONDS);
  GArray *batch = pool->waiting;
  pool->waiting = g_array_new(FALSE, FALSE, sizeof(Finished));
  pool->waiting_bytes = 0;
  *is_last = pool->workers_are_done;
  g_cond_broadcast(&pool->changed);
  return batch;
}

static void write_batch(Pool *pool, TecStore *store, const GArray *batch, TecLaunch *launch) {
  const TecStudy *study = pool->study;
  TEC_LIST(Finished) runs = {(Finished *)(void *)batch->data, batch->len};
  tec_store_begin(store);
  TEC_EACH(run, runs) {
    launch->run_ids[run->task] =
        tec_store_add_run(store, launch->slots[run->task / study->seeds.count], launch->platform_id,
                          run->record, pool->execution->forces);
  }
  g_autoptr(GError) error = NULL;
  if (!tec_store_commit(store, &error)) fail(pool, error);
  TEC_EACH(run, runs) {
    if (!error && run->record->has_checkpoint) {
      tec_checkpoint_remove(pool->common.checkpoint.folder,
                            study->variants.items[run->task / study->seeds.count].model.digest,
                            run->record->seed);
    }
    launch->computed += !error;
    launch->resumed += run->record->was_resumed;
    tec_record_free(run->record);
  }
}

static void write_until_done(Pool *pool, TecStore *store, TecLaunch *launch) {
  const TecExecution *execution = pool->execution;
  gint64 deadline = G_MAXINT64;
  for (bool is_last = false; !is_last;) {
    g_autoptr(GArray) batch = next_batch(pool, &is_last);
    if (batch->len > 0) write_batch(pool, store, batch, launch);
    if (execution->progress)
      execution->progress(execution->context, launch->computed, launch->missing.count);
    if (!is_interrupted(pool)) continue;
    pool->stopping = true;
    deadline = MIN(deadline, g_get_monotonic_time() + STOPPING_MICROSECONDS);
    if (execution->abandon && !is_last && !pool->saving && g_get_monotonic_time() > deadline)
      execution->abandon(execution->context);
  }
}

static int dearest_first(const void *left, const void *right, void *data) {
  const TecStudy *study = data;
  size_t a = *(const size_t *)left;
  size_t b = *(const size_t *)right;
  double a_cost = study->variants.items[a / study->seeds.count].cost;
  double b_cost = study->variants.items[b / study->seeds.count].cost;
  return a_cost != b_cost ? (a_cost < b_cost) - (a_cost > b_cost) : (a > b) - (a < b);
}

bool tec_study_execute(TecStudy *study, TecStore *store, const TecExecution *execution,
                       TecLaunch *launch, GError **error) {
  if (!tec_study_launch(study, store, execution, launch, error)) return false;
  TecTasks tasks = launch->missing;
  if (tasks.count == 0) return true;
  g_autoptr(TecArena) arena = tec_arena_new();
  g_autofree char *usual_folder = tec_checkpoint_folder(tec_store_path(store));
  const char *folder = execution->checkpoints ? execution->checkpoints : usual_folder;
  Pool pool = {study,
               execution,
               {.memory = execution->memory ? execution->memory : tec_usable_memory(),
                .programs = study->options.programs,
                .time_limit = execution->time_limit,
                .checkpoint_seconds = execution->checkpoint_seconds,
                .checkpoint = {folder, .cpu = launch->cpu},
                .resumes = !execution->forces && g_file_test(folder, G_FILE_TEST_IS_DIR),
                .stop = &pool.stopping,
                .saving = &pool.saving},
               TEC_NEW_ARRAY(arena, SharedPlan, study->variants.count),
               {tec_copy(arena, tasks.items, tasks.count * sizeof(size_t)), tasks.count},
               .waiting = g_array_new(FALSE, FALSE, sizeof(Finished))};
  TEC_EACH(task, tasks) pool.plans[*task / study->seeds.count].runs_left++;
  // With the long runs first, no core is left with one at the end.
  if (execution->jobs > 1 && study->variants.count > 1)
    qsort_r(pool.tasks.items, tasks.count, sizeof(size_t), dearest_first, study);
  GThread *workers = g_thread_new("runs", run_rounds, &pool);
  write_until_done(&pool, store, launch);
  g_thread_join(workers);
  g_array_free(pool.waiting, TRUE);
  for (size_t i = 0; i < study->variants.count; i++) tec_plan_free(pool.plans[i].plan);
  if (!execution->checkpoints) rmdir(folder);
  if (pool.failure) g_propagate_error(error, pool.failure);
  return !pool.failure && launch->computed == tasks.count;
}
