#include "study/snapshot.h"

// The folder of checkpoints; each file's path and bytes; each study's digest, the time of its
// launch and its missing runs.
#define SNAPSHOT_TYPE "(aya(ayay)a(sxat))"
enum { CHECKPOINTS, FILES, STUDIES };

_Static_assert(sizeof(size_t) == sizeof(guint64), "tasks are stored as they lie in memory");

static char *study_digest(const TecStudy *study) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  TEC_EACH(variant, study->variants)
    g_checksum_update(checksum, (const guchar *)variant->model.digest, -1);
  g_checksum_update(checksum, (const guchar *)study->seeds.items,
                    (gssize)(study->seeds.count * sizeof(int64_t)));
  return g_strdup(g_checksum_get_string(checksum));
}

static void add_file(GVariantBuilder *files, GHashTable *seen, const TecFile *file) {
  if (!g_hash_table_add(seen, (void *)file)) return;
  g_variant_builder_add(
      files, "(^ay@ay)", file->source.path,
      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, file->source.text, file->source.length, 1));
}

bool tec_snapshot_write(const char *path, TecStudy *const *studies, const TecLaunch *launches,
                        size_t count, const char *checkpoints, GError **error) {
  g_autoptr(GVariantBuilder) files = g_variant_builder_new(G_VARIANT_TYPE("a(ayay)"));
  g_autoptr(GVariantBuilder) parts = g_variant_builder_new(G_VARIANT_TYPE("a(sxat)"));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < count; i++) {
    TEC_EACH(file, studies[i]->reader.inputs) add_file(files, seen, *file);
    TEC_EACH(variant, studies[i]->variants) {
      TEC_EACH(file, variant->model.recipe->files) add_file(files, seen, *file);
    }
    g_autofree char *digest = study_digest(studies[i]);
    g_variant_builder_add(
        parts, "(sx@at)", digest, g_get_real_time(),
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, launches[i].missing.items,
                                  launches[i].missing.count, sizeof(size_t)));
  }
  g_autoptr(GVariant) snapshot =
      g_variant_ref_sink(g_variant_new("(^aya(ayay)a(sxat))", checkpoints, files, parts));
  return g_file_set_contents(path, g_variant_get_data(snapshot),
                             (gssize)g_variant_get_size(snapshot), error);
}

TecSnapshot *tec_snapshot_read(const char *path, GError **error) {
  char *bytes = NULL;
  gsize length = 0;
  if (!g_file_get_contents(path, &bytes, &length, error)) return NULL;
  return g_variant_ref_sink(
      g_variant_new_from_data(G_VARIANT_TYPE(SNAPSHOT_TYPE), bytes, length, FALSE, g_free, bytes));
}

TecFiles *tec_snapshot_files(const TecSnapshot *snapshot) {
  TecFiles *files = tec_files_new();
  g_autoptr(GVariant) list = g_variant_get_child_value((GVariant *)snapshot, FILES);
  for (size_t i = 0; i < g_variant_n_children(list); i++) {
    const char *path = NULL;
    g_autoptr(GVariant) content = NULL;
    g_variant_get_child(list, i, "(^&ay@ay)", &path, &content);
    tec_files_add(files, path, g_variant_get_data(content), g_variant_get_size(content));
  }
  tec_files_seal(files);
  return files;
}

bool tec_snapshot_apply(const TecSnapshot *snapshot, size_t index, TecStudy *study,
                        TecExecution *execution, GError **error) {
  g_autoptr(GVariant) list = g_variant_get_child_value((GVariant *)snapshot, STUDIES);
  g_autoptr(GVariant) missing = NULL;
  g_autofree char *digest = study_digest(study);
  const char *submitted = NULL;
  if (index < g_variant_n_children(list))
    g_variant_get_child(list, index, "(&sx@at)", &submitted, &study->revision.launched, &missing);
  if (g_strcmp0(digest, submitted) != 0) {
    return tec_set_error(error,
                         "a plugin or objective program of %s has changed since it was submitted",
                         study->spec->name);
  }
  TecTasks *tasks = TEC_NEW(study->arena, TecTasks);
  gsize count = 0;
  const size_t *items = g_variant_get_fixed_array(missing, &count, sizeof(size_t));
  for (size_t i = 0; i < count && items[i] < study->variants.count * study->seeds.count; i++)
    TEC_APPEND(study->arena, *tasks, items[i]);
  execution->only = tasks;
  g_variant_get_child((GVariant *)snapshot, CHECKPOINTS, "^&ay", &execution->checkpoints);
  return true;
}
