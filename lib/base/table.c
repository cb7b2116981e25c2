#include "base/table.h"

static void release(void *table) {
  g_hash_table_destroy(table);
}

GHashTable *tec_table_new(TecArena *arena) {
  GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
  tec_arena_defer(arena, release, table);
  return table;
}
