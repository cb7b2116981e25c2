// Any bytes as a cosivina model: they are refused with a message, or give a spec that reads as YAML
// with no sections but the importer's own.
#include "import/cosivina.h"

#include <string.h>

#include "spec/spec.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  TecFiles *files = tec_files_new();
  const TecFile *model = tec_files_add(files, "model.json", (const char *)bytes, length);
  g_autoptr(GError) error = NULL;
  g_autofree char *text = tec_import_cosivina(&model->source, &error);
  g_assert((text != NULL) == (error == NULL));
  if (text) {
    tec_files_add(files, "model.yaml", text, strlen(text));
    tec_files_seal(files);
    TecDiagnostics *diagnostics = tec_diagnostics_new();
    g_autoptr(TecArena) arena = tec_arena_new();
    const TecSpec *spec = tec_spec_load(arena, files, "model.yaml", diagnostics);
    g_assert(spec != NULL && tec_diagnostics_count(diagnostics) == 0);
    g_assert(!spec->include && !spec->modules && !spec->phases && !spec->study);
    tec_diagnostics_free(diagnostics);
  }
  tec_files_free(files);
  return 0;
}
