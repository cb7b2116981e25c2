// Threads inside one run. On a busy machine a barrier can cost a whole time slice, so the run keeps
// account of what threads gain and lose, and works alone for a while when they have lost.
#include <omp.h>

#include "engine/engine.h"
#include "numeric/vector.h"

// Working alone for this many times each loss keeps the losses to a few percent.
static const double PAUSE_PER_LOSS = 30;
// Earlier gains excuse a delay of this many seconds, and of this many loops.
static const double EXCUSED_SECONDS = 2e-3, EXCUSED_LOOPS = 2;

size_t tec_threads(const TecInstance *instance) {
  return MAX(instance->run->options.threads, 1);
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
  account->gain = MIN(account->gain + alone_seconds - (end - start),
                      EXCUSED_SECONDS + EXCUSED_LOOPS * alone_seconds);
  if (account->gain < 0) *account = (TecThreadAccount){end - PAUSE_PER_LOSS * account->gain};
}
