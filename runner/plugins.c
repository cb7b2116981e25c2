#include "plugins.h"

#include "base/plugins.h"

const TecRegistry *load_registry(TecArena *arena, char *const *paths) {
  g_autoptr(GError) error = NULL;
  const TecRegistry *registry =
      tec_plugins_load(arena, tec_builtin_registry(), (const char *const *)paths, &error);
  if (!registry) complain(STATUS_USAGE, "%s", error->message);
  return registry;
}
