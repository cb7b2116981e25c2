#include "base/files.h"

#include <errno.h>
#include <glib.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_BYTES ((off_t)1 << 30)

struct TecFiles {
  TecArena *arena;
  GHashTable *by_path, *parsed;
  GMutex lock;
  bool sealed;
};

TecFiles *tec_files_new(void) {
  TecFiles *files = g_new0(TecFiles, 1);
  files->arena = tec_arena_new();
  files->by_path = g_hash_table_new(g_str_hash, g_str_equal);
  files->parsed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_mutex_init(&files->lock);
  return files;
}

void tec_files_free(TecFiles *files) {
  if (!files) return;
  g_mutex_clear(&files->lock);
  g_hash_table_destroy(files->by_path);
  g_hash_table_destroy(files->parsed);
  tec_arena_free(files->arena);
  g_free(files);
}

// Nettle uses the CPU's SHA instructions, which are several times faster than GLib's code.
static const char *hash(TecArena *arena, const char *bytes, size_t length) {
  struct sha256_ctx context;
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_init(&context);
  sha256_update(&context, length, (const uint8_t *)bytes);
  sha256_digest(&context, sizeof digest, digest);
  char *text = tec_alloc(arena, BASE16_ENCODE_LENGTH(sizeof digest) + 1);
  base16_encode_update(text, sizeof digest, digest);
  return text;
}

// Takes ownership of `bytes`.
static const TecFile *adopt(TecFiles *files, const char *path, char *bytes, size_t length) {
  tec_arena_defer(files->arena, g_free, bytes);
  const char *sha256 = hash(files->arena, bytes, length);
  char *key = tec_format(files->arena, "%s", path);
  TecFile *file = TEC_NEW(files->arena, TecFile);
  *file = (TecFile){{key, bytes, length}, sha256, files};
  g_hash_table_insert(files->by_path, key, file);
  return file;
}

const TecFile *tec_files_add(TecFiles *files, const char *path, const char *bytes, size_t length) {
  char *copy = g_malloc0(length + 1);
  if (length) memcpy(copy, bytes, length);
  return adopt(files, path, copy, length);
}

void tec_files_seal(TecFiles *files) {
  files->sealed = true;
}

// Why `path` cannot be read, or NULL. Devices and pipes could block or never end.
static const char *obstacle(const TecFiles *files, const char *path) {
  struct stat status;
  if (files->sealed) return "it is not among the stored inputs";
  if (stat(path, &status) != 0) return g_strerror(errno);
  if (!S_ISREG(status.st_mode)) return "it is not an ordinary file";
  return status.st_size > MOST_BYTES ? "it is larger than the limit of 1 GiB" : NULL;
}

const TecFile *tec_files_read(TecFiles *files, const char *path, TecDiagnostics *diagnostics,
                              TecPlace place) {
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&files->lock);
  const TecFile *file = g_hash_table_lookup(files->by_path, path);
  if (file) return file;
  const char *reason = obstacle(files, path);
  g_autoptr(GError) error = NULL;
  char *bytes = NULL;
  gsize length = 0;
  if (!reason && g_file_get_contents(path, &bytes, &length, &error)) {
    return adopt(files, path, bytes, length);
  }
  tec_error(diagnostics, place, "cannot read `%s`: %s", path, error ? error->message : reason);
  return NULL;
}

const void *tec_file_parsed(const TecSource *source, const char *key, TecParse *parse,
                            const void *context) {
  TecFiles *files = ((const TecFile *)source)->owner;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&files->lock);
  g_autofree char *name = g_strdup_printf("%p %s", (const void *)source, key);
  const void *parsed = g_hash_table_lookup(files->parsed, name);
  if (parsed) return parsed;
  parsed = parse(files->arena, source, context);
  g_hash_table_insert(files->parsed, g_steal_pointer(&name), (void *)parsed);
  return parsed;
}
