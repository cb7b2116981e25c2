#include "pools.h"

bool read_pools(TecArena *arena, const char *db, const char *experiment, char *const *over,
                bool whole_suite, TecPools *pools) {
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return false;
  g_autoptr(GError) error = NULL;
  TecHistories histories;
  if (tec_store_histories(store, arena, experiment, &histories, &error) &&
      tec_pool_histories(arena, histories, over, whole_suite, pools, &error)) {
    return true;
  }
  complain(STATUS_USAGE, "%s", error->message);
  return false;
}
