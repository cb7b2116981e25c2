// Threads inside one run. On a busy machine a barrier can cost a whole time slice, so the run keeps
// account of what threads gain and lose, and works alone for a while when they have lost.
#include <math.h>
#include <omp.h>

#include "engine/engine.h"
#include "numeric/vector.h"

// The first losses are often only the threads' start, so the pause after each grows from nothing.
// At its longest it keeps the losses to a few percent.
static const double MOST_PAUSE_PER_LOSS = 31;
// Earlier gains excuse a delay of this many seconds, and of this many loops.
static const double EXCUSED_SECONDS = 2e-3, EXCUSED_LOOPS = 2;

// Over so long a time without losses, the pause shrinks again.
static const double FORGETTING_SECONDS = 0.05;

size_t tec_threads(const TecInstance *instance) {
  return MAX(instance->run->options.threads, 1);
}

size_t tec_task_count(const TecInstance *instance, size_t items, size_t least) {
  return CLAMP(items / least, 1, tec_threads(instance));
}

// Returns the seconds that the calling thread spent on its own share.
static double share_out(int threads, size_t tasks, void (*run)(void *, size_t), void *self) {
  double own_seconds = 0;
#pragma omp parallel num_threads(threads)
  {
    unsigned mode = tec_flush_denormals();
    double start = omp_get_wtime();
#pragma omp for schedule(static) nowait
    for (size_t task = 0; task < tasks; task++) run(self, task);
    if (omp_get_thread_num() == 0) own_seconds = omp_get_wtime() - start;
    tec_restore_float_mode(mode);
  }
  return own_seconds;
}

void tec_parallel(const TecInstance *instance, size_t tasks, void (*run)(void *self, size_t task),
                  void *self) {
  TecThreadAccount *account = &instance->run->thread_account;
  int threads = (int)MIN(tec_threads(instance), tasks);
  double start = threads > 1 ? omp_get_wtime() : 0;
  if (threads <= 1 || start < account->alone_until) {
    for (size_t task = 0; task < tasks; task++) run(self, task);
    return;
  }
  double alone_seconds = threads * share_out(threads, tasks, run, self);
  double end = omp_get_wtime();
  double gain = account->gain + alone_seconds - (end - start);
  double most_gain = EXCUSED_SECONDS + EXCUSED_LOOPS * alone_seconds;
  account->gain = CLAMP(gain, 0, most_gain);
  if (gain < 0) {
    account->alone_until = end - account->pause_per_loss * gain;
    account->pause_per_loss = MIN(2 * account->pause_per_loss + 1, MOST_PAUSE_PER_LOSS);
  } else if (gain > most_gain) {
    account->pause_per_loss *= exp(-alone_seconds / FORGETTING_SECONDS);
  }
}
