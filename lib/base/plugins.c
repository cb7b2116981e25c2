#include "base/plugins.h"

#include <dlfcn.h>
#include <string.h>

#include "tectum/plugin.h"

const TecObjective *tec_registry_objective(const TecRegistry *registry, const char *name,
                                           const TecFamily **owner) {
  for (const TecFamily *const *family = registry->families; *family; family++) {
    for (const TecObjective *each = (*family)->objectives; each && each->name; each++) {
      if (strcmp(each->name, name) != 0) continue;
      if (owner) *owner = *family;
      return each;
    }
  }
  return NULL;
}

static const TecFamily *open_plugin(TecArena *arena, const char *path, GError **error) {
  // Without a folder in the path, dlopen would search the system's.
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  void *library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    tec_set_error(error, "%s", dlerror());
    return NULL;
  }
  const TecPlugin *plugin = dlsym(library, "tec_plugin");
  if (!plugin || strcmp(plugin->interface, TEC_INTERFACE) != 0) {
    tec_set_error(error, plugin ? "it was compiled for another version of Tectum; compile it again"
                                : "it holds no TEC_PLUGIN(...)");
    return NULL;
  }
  g_autoptr(GMappedFile) file = g_mapped_file_new(absolute, FALSE, error);
  if (!file) return NULL;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  g_autofree char *sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
  TecFamily *family = tec_copy(arena, &plugin->family, sizeof *family);
  family->sha256 = tec_format(arena, "%s", sha256);
  return family;
}

static bool is_documented(const TecParam *param) {
  for (; param && param->key; param++) {
    if (!param->help || !is_documented(param->fields)) return false;
  }
  return true;
}

static bool check_types(const TecRegistry *registry, const TecBlockType *const *types, bool metric,
                        GError **error) {
  for (; types && *types; types++) {
    const TecBlockType *type = *types;
    if (!type->name || !type->help || !type->build || !is_documented(type->params)) {
      return tec_set_error(error,
                           "each type needs a name, help and `build`, and each parameter help");
    }
    if (tec_registry_find(registry, type->name, metric) ||
        (!metric && tec_registry_module(registry, type->name))) {
      return tec_set_error(error, "there is a type `%s` already", type->name);
    }
  }
  return true;
}

// A plugin only adds names, so that loading one never changes what a spec without them means.
static bool check_family(const TecRegistry *registry, const TecFamily *family, GError **error) {
  if (!family->name) return tec_set_error(error, "it has no name");
  if (family->lowerings) return tec_set_error(error, "a plugin cannot add lowering rules");
  for (const TecObjective *each = family->objectives; each && each->name; each++) {
    if (tec_registry_objective(registry, each->name, NULL))
      return tec_set_error(error, "there is an objective `%s` already", each->name);
  }
  return check_types(registry, family->blocks, false, error) &&
         check_types(registry, family->metrics, true, error);
}

static bool is_loaded(const TecRegistry *registry, const TecFamily *plugin) {
  for (const TecFamily *const *family = registry->families; *family; family++) {
    if (g_strcmp0((*family)->sha256, plugin->sha256) == 0) return true;
  }
  return false;
}

const TecRegistry *tec_plugins_load(TecArena *arena, const TecRegistry *base,
                                    const char *const *paths, GError **error) {
  if (!paths) return base;
  size_t count = 0;
  while (base->families[count]) count++;
  const TecFamily **families =
      TEC_NEW_ARRAY(arena, const TecFamily *, count + g_strv_length((char **)paths) + 1);
  memcpy(families, base->families, count * sizeof *families);
  TecRegistry *registry = tec_copy(arena, base, sizeof *base);
  registry->families = families;
  for (; *paths; paths++) {
    const TecFamily *family = open_plugin(arena, *paths, error);
    if (family && is_loaded(registry, family)) continue;
    if (!family || !check_family(registry, family, error)) {
      g_prefix_error(error, "cannot load the plugin `%s`: ", *paths);
      return NULL;
    }
    families[count++] = family;
  }
  return registry;
}
