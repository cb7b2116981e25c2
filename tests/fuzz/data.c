// Any bytes as a data file: each reader refuses them with a message, or gives finite numbers.
#include <glib.h>

#include "base/files.h"
#include "data/cases.h"
#include "data/table.h"
#include "numeric/vector.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static bool read_as_table(TecArena *arena, const TecSource *source, TecDiagnostics *diagnostics) {
  const TecTable *table = tec_read_table(source, diagnostics);
  if (!table) return false;
  g_assert(table->rows > 0 && tec_shape_size(table->shape) == table->rows * table->columns);
  g_assert(table->header.count == 0 || table->header.count == table->columns);
  if (!tec_check_columns(table, tec_other_columns(arena, table, (TecColumns){0}), diagnostics))
    return false;
  g_assert(table->columns > 0 && tec_all_finite(table->values, table->rows * table->columns));
  return true;
}

static bool read_as_cases(const TecSource *source, const char *label, TecDiagnostics *diagnostics) {
  const TecCases *set = tec_read_cases(source, label, diagnostics);
  if (!set) return false;
  g_assert(set->channels > 0 && set->cases.count > 0);
  TEC_EACH(each, set->cases) {
    g_assert(each->length > 0 && tec_all_finite(each->values, each->length * set->channels));
    g_assert(g_utf8_validate(each->label, -1, NULL));
  }
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  TecFiles *files = tec_files_new();
  TecArena *arena = tec_arena_new();
  const TecSource *source = &tec_files_add(files, "data", (const char *)bytes, length)->source;
  for (size_t reader = 0; reader < 3; reader++) {
    TecDiagnostics *diagnostics = tec_diagnostics_new();
    bool is_read = reader == 0 ? read_as_table(arena, source, diagnostics)
                               : read_as_cases(source, reader == 1 ? NULL : "-1", diagnostics);
    g_autofree char *errors = tec_diagnostics_render(diagnostics);
    g_assert(is_read == (*errors == '\0'));
    tec_diagnostics_free(diagnostics);
  }
  tec_arena_free(arena);
  tec_files_free(files);
  return 0;
}
