// OpenMP threads compute runs; the calling thread is the one writer, and commits them in batches.
#include "study/execute.h"

#include <stdatomic.h>
#include <unistd.h>

#include "store/write.h"

enum { MOST_WAITING = 256, BATCH_MICROSECONDS = 20000, STEPS_BETWEEN_CHECKS = 256 };

typedef struct {
  size_t task;
  TecRecord *record;
} Finished;

// Planned when first needed, and freed after its last run.
typedef struct {
  TecPlan *plan;
  size_t runs_left;
} SharedPlan;

typedef struct {
  const TecStudy *study;
  TEC_LIST(size_t) tasks;  // variant * seeds + seed
  size_t workers, threads_per_run;
  SharedPlan *plans;
  GMutex plan_lock;
  atomic_bool stopping;
  GMutex lock;  // for what follows
  GCond changed;
  GArray *waiting;
  bool workers_are_done;
} Pool;

static const TecPlan *take_plan(Pool *pool, size_t variant) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->plan_lock);
  if (!pool->plans[variant].plan) pool->plans[variant].plan = tec_study_plan(pool->study, variant);
  return pool->plans[variant].plan;
}

static void release_plan(Pool *pool, size_t variant) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->plan_lock);
  if (--pool->plans[variant].runs_left == 0)
    tec_plan_free(g_steal_pointer(&pool->plans[variant].plan));
}

static double seconds_now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static TecRecord *compute(Pool *pool, const TecPlan *plan, const TecVariant *variant,
                          int64_t seed) {
  TecRecord *record = tec_record_new(plan);
  record->model_digest = variant->digest;
  record->params = variant->params;
  record->variant = variant->label;
  record->seed = seed;
  TecRunOptions options = {(uint64_t)seed, pool->threads_per_run,
                           (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
                           tec_record_sink(record)};
  double start = seconds_now();
  TecRun *run = tec_run_new(plan, &options);
  double built = seconds_now();
  while (tec_run_advance(run, STEPS_BETWEEN_CHECKS) && !pool->stopping && !record->spool_errno)
    continue;
  record->run_seconds = seconds_now() - built;
  record->build_seconds = built - start;
  record->steps = tec_run_steps(run);
  if (tec_run_error(run)) record->error = tec_format(record->arena, "%s", tec_run_error(run));
  tec_run_free(run);
  return record;
}

static void run_task(Pool *pool, size_t task) {
  const TecStudy *study = pool->study;
  size_t variant = task / study->seeds.count;
  if (pool->stopping) return;
  Finished finished = {task,
                       compute(pool, take_plan(pool, variant), &study->variants.items[variant],
                               study->seeds.items[task % study->seeds.count])};
  release_plan(pool, variant);
  g_mutex_lock(&pool->lock);
  while (pool->waiting->len >= MOST_WAITING) g_cond_wait(&pool->changed, &pool->lock);
  g_array_append_val(pool->waiting, finished);
  if (pool->waiting->len == MOST_WAITING / 2) g_cond_broadcast(&pool->changed);
  g_mutex_unlock(&pool->lock);
}

static void *work(void *data) {
  Pool *pool = data;
#pragma omp parallel for schedule(dynamic) num_threads((int)pool->workers) if (pool->workers > 1)
  for (size_t i = 0; i < pool->tasks.count; i++) run_task(pool, pool->tasks.items[i]);
  g_mutex_lock(&pool->lock);
  pool->workers_are_done = true;
  g_cond_broadcast(&pool->changed);
  g_mutex_unlock(&pool->lock);
  return NULL;
}

static GArray *next_batch(Pool *pool, bool *is_last) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
  if (!pool->workers_are_done && pool->waiting->len < MOST_WAITING / 2) {
    g_cond_wait_until(&pool->changed, &pool->lock, g_get_monotonic_time() + BATCH_MICROSECONDS);
  }
  GArray *batch = pool->waiting;
  pool->waiting = g_array_new(FALSE, FALSE, sizeof(Finished));
  *is_last = pool->workers_are_done;
  g_cond_broadcast(&pool->changed);
  return batch;
}

static bool write_until_done(Pool *pool, TecStore *store, int64_t revision_id,
                             const TecExecution *execution, TecLaunch *launch, GError **error) {
  size_t finished = 0;
  for (bool is_last = false; !is_last;) {
    g_autoptr(GArray) batch = next_batch(pool, &is_last);
    bool writes = batch->len > 0 && !pool->stopping;
    if (writes) tec_store_begin(store);
    for (guint i = 0; i < batch->len; i++) {
      Finished *run = &g_array_index(batch, Finished, i);
      if (writes) launch->run_ids[run->task] = tec_store_add(store, revision_id, run->record);
      tec_record_free(run->record);
    }
    if (writes && !tec_store_commit(store, error)) pool->stopping = true;
    finished += batch->len;
    if (execution->progress) execution->progress(execution->context, finished, pool->tasks.count);
  }
  return !pool->stopping;
}

static bool find_tasks(TecStudy *study, Pool *pool, TecStore *store, int64_t revision_id,
                       TecLaunch *launch, GError **error) {
  tec_store_begin(store);
  for (size_t task = 0; task < study->variants.count * study->seeds.count; task++) {
    const TecVariant *variant = &study->variants.items[task / study->seeds.count];
    launch->run_ids[task] =
        tec_store_reuse(store, revision_id, variant->digest,
                        study->seeds.items[task % study->seeds.count], variant->label);
    launch->reused += launch->run_ids[task] != 0;
    if (launch->run_ids[task]) continue;
    TEC_APPEND(study->arena, pool->tasks, task);
    pool->plans[task / study->seeds.count].runs_left++;
  }
  return tec_store_commit(store, error);
}

bool tec_study_execute(TecStudy *study, TecStore *store, const TecExecution *execution,
                       TecLaunch *launch, GError **error) {
  const TecSpec *spec = study->spec;
  *launch = (TecLaunch){
      .run_ids = TEC_NEW_ARRAY(study->arena, int64_t, study->variants.count * study->seeds.count)};
  Pool pool = {study, .plans = TEC_NEW_ARRAY(study->arena, SharedPlan, study->variants.count)};
  int64_t revision_id = 0;
  TecRevision revision = {spec->name, spec->about, study->revision_digest, spec->sources.items[0]};
  if (!tec_store_launch(store, &revision, &revision_id, error) ||
      !find_tasks(study, &pool, store, revision_id, launch, error)) {
    return false;
  }
  if (pool.tasks.count == 0) return true;
  pool.workers = MIN(execution->jobs, pool.tasks.count);
  pool.threads_per_run = pool.workers == 1 ? execution->jobs : 1;
  pool.waiting = g_array_new(FALSE, FALSE, sizeof(Finished));
  GThread *workers = g_thread_new("runs", work, &pool);
  bool ok = write_until_done(&pool, store, revision_id, execution, launch, error);
  g_thread_join(workers);
  g_array_free(pool.waiting, TRUE);
  for (size_t i = 0; i < study->variants.count; i++) tec_plan_free(pool.plans[i].plan);
  return ok;
}
