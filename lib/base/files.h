// The files that a study reads: each is read once, so every run sees the same bytes.
#pragma once

#include "tectum/diagnostics.h"

typedef struct TecFiles TecFiles;

typedef struct {
  TecSource source;
  const char *sha256;
  TecFiles *owner;
} TecFile;

TecFiles *tec_files_new(void);
void tec_files_free(TecFiles *files);

// Supplies the bytes of `path` (copied) in place of the disk's.
const TecFile *tec_files_add(TecFiles *files, const char *path, const char *bytes, size_t length);
// From now on only files already present can be read.
void tec_files_seal(TecFiles *files);
// The file, owned by `files`; NULL after reporting why at `place`. Safe from any thread.
const TecFile *tec_files_read(TecFiles *files, const char *path, TecDiagnostics *diagnostics,
                              TecPlace place);

// What `parse` makes of a file from tec_files_read, computed once for each `key` and then shared.
// `parse` allocates in the arena it is given. Safe from any thread.
typedef const void *TecParse(TecArena *arena, const TecSource *source, const void *context);
const void *tec_file_parsed(const TecSource *source, const char *key, TecParse *parse,
                            const void *context);
