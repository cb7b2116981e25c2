// Hash tables that an arena owns.
#pragma once

#include <glib.h>

#include "tectum/arena.h"

// From borrowed strings to borrowed pointers.
GHashTable *tec_table_new(TecArena *arena);
