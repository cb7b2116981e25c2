// Splits work on a large pattern among the run's threads.
#pragma once

#include "tectum/instance.h"

// Below this many sites a thread, starting it costs more than it saves.
enum { TEC_SITES_PER_TASK = 8192 };

static inline size_t tec_task_count(const TecInstance *instance, size_t sites) {
  size_t worthwhile = sites < TEC_SITES_PER_TASK ? 1 : sites / TEC_SITES_PER_TASK;
  return worthwhile < tec_threads(instance) ? worthwhile : tec_threads(instance);
}

// Task `task` of `tasks` takes the items from its start up to that of the next.
static inline size_t tec_task_start(size_t items, size_t task, size_t tasks) {
  return items * task / tasks;
}
