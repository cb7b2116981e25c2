// The results database. A store belongs to one thread at a time.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct TecStore TecStore;

// With `writable`, creates the file if need be. A file that is not ours is left untouched.
TecStore *tec_store_open(const char *path, bool writable, GError **error);
void tec_store_close(TecStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecStore, tec_store_close)
