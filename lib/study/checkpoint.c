// The file of state is a seal, a header, and what tec_run_save writes.
#include "study/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/read.h"

enum { SEAL_BYTES = 16, COPY_BYTES = 1 << 16 };

static const char *const SUFFIXES[] = {"state", "new", "traces"};
typedef enum { STATE, NEW_STATE, TRACES } Part;

typedef struct {
  size_t traces_bytes;
  double run_seconds;
} Header;

char *tec_checkpoint_folder(const char *database) {
  return g_strconcat(database, ".checkpoints", NULL);
}

static char *part_path(const char *folder, const char *digest, int64_t seed, Part part) {
  return g_strdup_printf("%s/%s-%" PRId64 ".%s", folder, digest, seed, SUFFIXES[part]);
}

static FILE *open_part(const TecCheckpoint *checkpoint, int64_t seed, Part part, int flags) {
  g_autofree char *path = part_path(checkpoint->folder, checkpoint->digest, seed, part);
  int descriptor = open(path, flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0666);
  return descriptor < 0 ? NULL : fdopen(descriptor, "r+b");
}

static bool claim(TecCheckpoint *checkpoint, int64_t seed, int flags) {
  if (checkpoint->traces) return true;
  checkpoint->traces = open_part(checkpoint, seed, TRACES, flags);
  if (checkpoint->traces && flock(fileno(checkpoint->traces), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    tec_checkpoint_close(checkpoint);
    errno = EWOULDBLOCK;
  }
  return checkpoint->traces != NULL;
}

// State is restored without checks, so the seal also covers the file's inode: a checkpoint that
// came with a copied folder is not trusted.
static void compute_seal(const TecCheckpoint *checkpoint, FILE *file, guint8 *seal) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  struct stat status = {0};
  fstat(fileno(file), &status);
  g_checksum_update(checksum, (const guchar *)&status.st_ino, sizeof status.st_ino);
  g_checksum_update(checksum, (const guchar *)checkpoint->cpu, -1);
  g_autofree guchar *bytes = g_malloc(COPY_BYTES);
  ssize_t count = 0;
  for (off_t at = SEAL_BYTES; (count = pread(fileno(file), bytes, COPY_BYTES, at)) > 0; at += count)
    g_checksum_update(checksum, bytes, count);
  g_checksum_get_digest(checksum, seal, &(gsize){SEAL_BYTES});
}

static bool read_traces(FILE *file, size_t total, TecRecord *record) {
  g_autofree void *bytes = g_malloc(COPY_BYTES);
  for (size_t left = total; left > 0;) {
    size_t count = fread(bytes, 1, MIN(left, COPY_BYTES), file);
    if (count == 0) return false;
    tec_record_append(record, bytes, count);
    left -= count;
  }
  return true;
}

bool tec_checkpoint_restore(TecCheckpoint *checkpoint, TecRun *run, TecRecord *record) {
  // A run that was killed in its first save has left files too, which go when it is stored.
  record->has_checkpoint = claim(checkpoint, record->seed, 0);
  FILE *file = record->has_checkpoint ? open_part(checkpoint, record->seed, STATE, 0) : NULL;
  if (!file) return true;
  guint8 seal[SEAL_BYTES];
  guint8 stored[SEAL_BYTES];
  Header header = {0};
  compute_seal(checkpoint, file, seal);
  bool ok = fread(stored, sizeof stored, 1, file) == 1 && memcmp(seal, stored, sizeof seal) == 0 &&
            fread(&header, sizeof header, 1, file) == 1 &&
            read_traces(checkpoint->traces, header.traces_bytes, record) &&
            tec_run_restore(run, file, NULL);
  (void)fclose(file);
  checkpoint->traces_bytes = header.traces_bytes;
  record->run_seconds = header.run_seconds;
  record->has_checkpoint = record->was_resumed = ok;
  if (!ok) tec_checkpoint_remove(checkpoint->folder, checkpoint->digest, record->seed);
  return ok;
}

static bool reach_disk(FILE *file) {
  return fflush(file) == 0 && fdatasync(fileno(file)) == 0;
}

// Saving the run passes its last samples to the record, so the header is written after it.
static bool write_parts(TecCheckpoint *checkpoint, TecRun *run, TecRecord *record, FILE *file) {
  if (fseek(file, SEAL_BYTES + sizeof(Header), SEEK_SET) != 0 || !tec_run_save(run, file) ||
      fseek(checkpoint->traces, (long)checkpoint->traces_bytes, SEEK_SET) != 0 ||
      !tec_record_copy_spool(record, checkpoint->traces_bytes, checkpoint->traces) ||
      !reach_disk(checkpoint->traces)) {
    return false;
  }
  checkpoint->traces_bytes = record->spool_bytes;
  Header header = {record->spool_bytes, record->run_seconds};
  if (fseek(file, SEAL_BYTES, SEEK_SET) != 0 || fwrite(&header, sizeof header, 1, file) != 1 ||
      fseek(file, 0, SEEK_SET) != 0) {
    return false;
  }
  guint8 seal[SEAL_BYTES];
  compute_seal(checkpoint, file, seal);
  return fwrite(seal, sizeof seal, 1, file) == 1 && reach_disk(file);
}

bool tec_checkpoint_save(TecCheckpoint *checkpoint, TecRun *run, TecRecord *record,
                         GError **error) {
  bool ok = g_mkdir_with_parents(checkpoint->folder, 0777) == 0 &&
            claim(checkpoint, record->seed, O_CREAT);
  if (!ok && errno == EWOULDBLOCK) return true;
  record->has_checkpoint = true;
  g_autofree char *from =
      part_path(checkpoint->folder, checkpoint->digest, record->seed, NEW_STATE);
  g_autofree char *to = part_path(checkpoint->folder, checkpoint->digest, record->seed, STATE);
  FILE *file = ok ? open_part(checkpoint, record->seed, NEW_STATE, O_CREAT | O_TRUNC) : NULL;
  ok = file && write_parts(checkpoint, run, record, file) && rename(from, to) == 0;
  int cause = errno;
  if (file) (void)fclose(file);
  // Another process has finished the same run, and removed its files.
  if (ok || (file && cause == ENOENT)) return true;
  unlink(from);
  return tec_set_error(error, "cannot write a checkpoint in %s: %s", checkpoint->folder,
                       g_strerror(cause));
}

void tec_checkpoint_close(TecCheckpoint *checkpoint) {
  if (checkpoint->traces) (void)fclose(g_steal_pointer(&checkpoint->traces));
  checkpoint->traces_bytes = 0;
}

void tec_checkpoint_remove(const char *folder, const char *digest, int64_t seed) {
  for (Part part = STATE; part <= TRACES; part++) {
    g_autofree char *path = part_path(folder, digest, seed, part);
    unlink(path);
  }
}

void tec_checkpoints_prune(TecStore *store) {
  g_autofree char *folder = tec_checkpoint_folder(tec_store_path(store));
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
    size_t length = strspn(name, "0123456789abcdef");
    g_autofree char *digest = g_strndup(name, length);
    if (length == 64 && name[length] == '-' && !tec_store_has_model(store, digest))
      tec_checkpoint_remove(folder, digest, g_ascii_strtoll(name + length + 1, NULL, 10));
  }
  rmdir(folder);
}
