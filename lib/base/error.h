// The GError domain for failures that have no place in a spec.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "tectum/arena.h"

// Sets `error`, which may be NULL. Returns false.
bool tec_set_error(GError **error, const char *format, ...) TEC_PRINTF(2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecArena, tec_arena_free)
