// Opening and closing, and the format's version.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/embedded.h"
#include "store/sql.h"

#define APPLICATION_ID 0x54454354  // "TECT"
#define FORMAT 1
enum { BUSY_MILLISECONDS = 600000, MOST_CLOSING_ATTEMPTS = 10 };

static void finalize(void *statement) {
  sqlite3_finalize(statement);
}

static void check_format(TecStore *store, int64_t application, int64_t format) {
  if (application != APPLICATION_ID) {
    tec_sql_refuse(store, "%s is not a Tectum results database", store->path);
  } else if (format > FORMAT) {
    tec_sql_refuse(store, "%s has format %d, from a newer Tectum; this one reads up to %d",
                   store->path, (int)format, FORMAT);
  }
}

// The start of an SQLite file; its numbers are big-endian.
typedef struct {
  char magic[16], unused[44];
  uint32_t user_version, vacuum, application_id;
} Header;

// Through SQLite's own file layer, since closing any other descriptor would drop the locks that
// this process holds on the file.
static bool read_header(const char *path, Header *header) {
  sqlite3 *db = NULL;
  sqlite3_file *file = NULL;
  g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
  bool ok = sqlite3_open_v2(plain, &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
            sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK;
  if (ok) file->pMethods->xRead(file, header, sizeof *header, 0);
  int cause = sqlite3_system_errno(db);
  sqlite3_close(db);
  errno = cause;
  return ok;
}

// Recovering from a journal that ends like this deletes the file that it names. Only a transaction
// on several databases writes one, and Tectum makes none.
static bool journal_names_a_file(const char *path) {
  static const char MARK[8] = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
  g_autofree char *real = realpath(path, NULL);
  g_autofree char *journal = g_strconcat(real ? real : path, "-journal", NULL);
  FILE *file = g_file_test(journal, G_FILE_TEST_IS_REGULAR) ? fopen(journal, "rbe") : NULL;
  if (!file) return false;
  char end[sizeof MARK];
  bool names = fseek(file, -(long)sizeof end, SEEK_END) == 0 &&
               fread(end, sizeof end, 1, file) == 1 && memcmp(end, MARK, sizeof end) == 0;
  (void)fclose(file);
  return names;
}

// SQLite would already change a foreign file by opening it, if that has a journal or log.
static void check_header(TecStore *store) {
  Header header = {0};
  struct stat status;
  if (stat(store->path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) {
    if (store->mode != TEC_STORE_READ) return;
    tec_sql_refuse(store,
                   "there is no database %s; `tectum run` makes one, and `--db` names another",
                   store->path);
  } else if (S_ISREG(status.st_mode) && !read_header(store->path, &header)) {
    tec_sql_refuse(store, "cannot read %s: %s", store->path, g_strerror(errno));
  } else if (journal_names_a_file(store->path)) {
    tec_sql_refuse(store, "%s-journal was not written by Tectum", store->path);
  }
  check_format(store, GUINT32_FROM_BE(header.application_id), GUINT32_FROM_BE(header.user_version));
}

// True for our format, false for an empty file; anything else is a failure.
static bool has_tables(TecStore *store) {
  int64_t format = tec_sql_integer(tec_sql(store, "PRAGMA user_version", ""));
  if (format == 0 && store->mode != TEC_STORE_READ) return false;
  check_format(store, tec_sql_integer(tec_sql(store, "PRAGMA application_id", "")), format);
  return true;
}

// A write-ahead log keeps readers and writers from colliding, but needs memory that they share.
static bool is_on_network(const TecStore *store) {
  static const uint32_t KINDS[] = {0x6969 /* NFS */,      0x0BD00BD0 /* Lustre */,
                                   0x47504653 /* GPFS */, 0x19830326 /* BeeGFS */,
                                   0x00C36400 /* Ceph */, 0xAAD7AAEA /* PanFS */,
                                   0x5346414F /* AFS */,  0xFF534D42 /* CIFS */,
                                   0xFE534D42 /* SMB2 */, 0x65735546 /* FUSE */};
  struct statfs system = {0};
  statfs(store->file, &system);
  for (size_t i = 0; i < TEC_COUNT(KINDS); i++) {
    if ((uint32_t)system.f_type == KINDS[i]) return true;
  }
  return false;
}

// Changing the journal mode does not wait for other processes by itself.
static void start_log(TecStore *store) {
  int status = SQLITE_BUSY;
  for (int waited = 0; !store->failure && waited < BUSY_MILLISECONDS; waited++) {
    status = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    if (status != SQLITE_BUSY) break;
    g_usleep(1000);
  }
  if (status != SQLITE_OK) tec_sql_fail(store);
}

// The tables are made before the log starts, so that the file's own header names its format. In
// its first second a file holds no work that is worth waiting for the disk.
static void prepare_to_write(TecStore *store) {
  if (!has_tables(store)) {
    tec_sql_script(store, "PRAGMA synchronous = OFF; BEGIN IMMEDIATE");
    if (!has_tables(store)) {
      store->new_until = g_get_monotonic_time() + G_USEC_PER_SEC;
      tec_sql_script(store, tec_results_schema);
      tec_sql_script(store, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
      tec_sql_script(store, "PRAGMA user_version = " G_STRINGIFY(FORMAT));
    }
    tec_sql_script(store, "COMMIT");
  }
  if (!is_on_network(store)) start_log(store);
  if (!store->new_until) tec_sql_script(store, "PRAGMA synchronous = NORMAL");
  tec_sql_script(store, "PRAGMA foreign_keys = ON");
}

// Readers too ask for write access, to recover from a crash; SQLite does without if it must.
static void open_connection(TecStore *store) {
  int flags = SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI |
              (store->mode == TEC_STORE_READ ? 0 : SQLITE_OPEN_CREATE);
  if (sqlite3_open_v2(store->file, &store->db, flags, NULL) != SQLITE_OK) tec_sql_fail(store);
  sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

TecStore *tec_store_open(const char *path, TecStoreMode mode, GError **error) {
  g_autoptr(TecStore) store = g_new0(TecStore, 1);
  g_autofree char *here = g_get_current_dir();
  *store = (TecStore){
      .path = g_strdup(path),
      .file = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL),
      .mode = mode,
      .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize)};
  g_autofree char *folder = g_path_get_dirname(path);
  if (mode != TEC_STORE_READ && g_mkdir_with_parents(folder, 0777) != 0)
    tec_sql_refuse(store, "cannot make the folder %s: %s", folder, g_strerror(errno));
  check_header(store);
  if (!store->failure) open_connection(store);
  if (mode == TEC_STORE_READ) {
    has_tables(store);
    tec_sql_script(store, "PRAGMA query_only = ON");
  } else {
    prepare_to_write(store);
  }
  if (!tec_sql_check(store, error)) return NULL;
  store->is_ours = true;
  return g_steal_pointer(&store);
}

// Succeeds only for the last process, and leaves one file that can be read without write access.
static bool end_log(TecStore *store) {
  sqlite3_busy_timeout(store->db, 0);
  sqlite3_set_authorizer(store->db, NULL, NULL);
  return sqlite3_exec(store->db, "PRAGMA query_only = OFF; PRAGMA journal_mode = DELETE", NULL,
                      NULL, NULL) != SQLITE_BUSY;
}

void tec_store_close(TecStore *store) {
  if (!store) return;
  g_hash_table_destroy(store->statements);
  tec_sql_mature(store);
  // Processes that close at the same moment each see the other, so they try again.
  for (int i = 0; store->is_ours && !end_log(store) && i < MOST_CLOSING_ATTEMPTS; i++) {
    sqlite3_close(store->db);
    g_usleep((gulong)(g_get_monotonic_time() % 100 * 40));
    open_connection(store);
  }
  sqlite3_close(store->db);
  g_clear_error(&store->failure);
  g_free(store->path);
  g_free(store->file);
  g_free(store);
}

const char *tec_store_path(const TecStore *store) {
  return store->path;
}

bool tec_store_is_at(const TecStore *store, const char *path) {
  struct stat own;
  struct stat other;
  return stat(store->file, &own) == 0 && stat(path, &other) == 0 && own.st_dev == other.st_dev &&
         own.st_ino == other.st_ino;
}

bool tec_is_database(const char *path) {
  const char *dash = strrchr(path, '-');
  if (dash && g_strv_contains((const char *[]){"-wal", "-shm", "-journal", NULL}, dash)) {
    g_autofree char *owner = g_strndup(path, (size_t)(dash - path));
    if (tec_is_database(owner)) return true;
  }
  Header header = {0};
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) && read_header(path, &header) &&
         memcmp(header.magic, "SQLite format 3", sizeof header.magic) == 0;
}

const char *tec_store_engine_version(void) {
  return sqlite3_libversion();
}
