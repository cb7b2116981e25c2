// Jobs on Slurm. Each has a folder beside the database, with copies of the program and its inputs,
// its scripts and logs, and until they are merged one database for each task.
#pragma once

#include "study/execute.h"

typedef struct {
  const char *name, *database;
  TecNames words;  // for `tectum run`
  char *const *sbatch_options;
  size_t tasks;
  bool has_jobs;  // whether `words` set `--jobs`
  bool forces;
} TecSlurmJob;

typedef struct {
  const char *folder, *array_id, *merge_id;
} TecSubmitted;

// Makes and fills the job's folder, for the missing runs of the launches.
bool tec_slurm_prepare(TecArena *arena, const TecSlurmJob *job, TecStudy *const *studies,
                       const TecLaunch *launches, size_t count, TecSubmitted *submitted,
                       GError **error);
bool tec_slurm_submit(TecArena *arena, const TecSlurmJob *job, TecSubmitted *submitted,
                      GError **error);
// The tasks' databases that no merge has removed yet. Free with g_strfreev.
char **tec_slurm_leftovers(const char *database);
