#include "studies.h"

#include <stdio.h>
#include <string.h>

static void free_study(void *study) {
  tec_study_free(study);
}

bool load_studies(Studies *loaded, char *const *paths) {
  if (!loaded->files) loaded->files = tec_files_new();
  loaded->arena = tec_arena_new();
  loaded->diagnostics = tec_diagnostics_new();
  loaded->studies = g_ptr_array_new_with_free_func(free_study);
  const TecRegistry *registry = load_registry(loaded->arena, loaded->plugins);
  if (!registry) return false;
  TecStudyOptions options = {(const char *const *)loaded->settings, loaded->seeds,
                             (const char *const *)loaded->programs};
  bool ok = true;
  for (; *paths; paths++) {
    TecStudy *study =
        tec_study_load(*paths, &options, registry, loaded->files, loaded->diagnostics);
    if (study) g_ptr_array_add(loaded->studies, study);
    ok &= study != NULL;
  }
  g_autofree char *errors = tec_diagnostics_render(loaded->diagnostics);
  fputs(errors, stderr);
  return ok;
}

void clear_studies(Studies *loaded) {
  if (loaded->studies) g_ptr_array_free(loaded->studies, TRUE);
  tec_diagnostics_free(loaded->diagnostics);
  tec_files_free(loaded->files);
  tec_arena_free(loaded->arena);
  g_strfreev(loaded->settings);
  g_strfreev(loaded->programs);
  g_strfreev(loaded->plugins);
  g_free(loaded->seeds);
}
