// The results database. A store belongs to one thread at a time.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct TecStore TecStore;

typedef enum { TEC_STORE_READ, TEC_STORE_WRITE } TecStoreMode;

// Writing creates the file if need be. A file that is not ours is left untouched.
TecStore *tec_store_open(const char *path, TecStoreMode mode, GError **error);
void tec_store_close(TecStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecStore, tec_store_close)

const char *tec_store_path(const TecStore *store);
// Whether `path` names the store's own file.
bool tec_store_is_at(const TecStore *store, const char *path);
// Whether `path` is an SQLite database, or the log or journal of one.
bool tec_is_database(const char *path);
const char *tec_store_engine_version(void);
