// Checkpoints of unfinished runs, in a folder beside the database. Each is a file of traces, which
// only grows, and a file of state, which is replaced whole.
#pragma once

#include "store/record.h"

typedef struct {
  const char *folder, *digest;
  const char *cpu;  // only the same kind can go on to the same bits
  FILE *traces;     // open, and locked against other processes, from the first use
  size_t traces_bytes;
} TecCheckpoint;

// The folder of a database's checkpoints. Free with g_free.
char *tec_checkpoint_folder(const char *database);

// Continues a new run from its checkpoint, if it has a sound one. False if that left the run or
// the record unusable; the checkpoint is then gone.
bool tec_checkpoint_restore(TecCheckpoint *checkpoint, TecRun *run, TecRecord *record);
// Does nothing while another process keeps the same run's checkpoint.
bool tec_checkpoint_save(TecCheckpoint *checkpoint, TecRun *run, TecRecord *record, GError **error);
void tec_checkpoint_close(TecCheckpoint *checkpoint);
void tec_checkpoint_remove(const char *folder, const char *digest, int64_t seed);
// Removes the checkpoints of models that the database no longer has.
void tec_checkpoints_prune(TecStore *store);
