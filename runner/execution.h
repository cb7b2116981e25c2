// The options that say how runs are carried out.
#pragma once

#include "cli.h"
#include "study/execute.h"

typedef struct {
  char *db, *jobs, *memory, *time_limit, *checkpoint, *shard;
  gboolean forces;
} ExecutionFlags;

#define EXECUTION_OPTIONS(flags)                                                               \
  DB_OPTION(&(flags)->db), JOBS_OPTION(&(flags)->jobs),                                        \
      FLAG_OPTION("force", &(flags)->forces, "Compute finished runs again, and replace them"), \
      TEXT_OPTION("time-limit", &(flags)->time_limit,                                          \
                  "Fail a run that takes longer, such as 90s, 10min or 2h", "TIME"),           \
      TEXT_OPTION("checkpoint", &(flags)->checkpoint,                                          \
                  "How often a run saves its state (1min); 0 for never", "TIME"),              \
      TEXT_OPTION("memory", &(flags)->memory,                                                  \
                  "Memory for all runs together, such as 500M or 8G (all)", "SIZE")

// Prints what is wrong.
bool parse_execution(const ExecutionFlags *flags, TecExecution *execution);
void clear_execution_flags(ExecutionFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExecutionFlags, clear_execution_flags)
