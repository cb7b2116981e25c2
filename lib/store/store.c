// Opening and closing, and the format's version.
#include <errno.h>

#include "base/embedded.h"
#include "store/sql.h"

#define APPLICATION_ID 0x54454354  // "TECT"
#define FORMAT 1
enum { BUSY_MILLISECONDS = 600000 };

static void finalize(void *statement) {
  sqlite3_finalize(statement);
}

// True for our format, false for an empty file; anything else is a failure.
static bool has_our_format(TecStore *store) {
  sqlite3_stmt *row =
      tec_sql(store,
              "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
              "FROM pragma_application_id, pragma_user_version",
              "");
  if (!row) return false;
  bool is_ours = sqlite3_column_int(row, 0) == APPLICATION_ID;
  int format = sqlite3_column_int(row, 1);
  bool is_empty = sqlite3_column_int(row, 0) == 0 && sqlite3_column_int(row, 2) == 0;
  sqlite3_reset(row);
  if (is_ours && format > FORMAT) {
    tec_set_error(&store->failure, "%s has format %d, from a newer Tectum; this one reads up to %d",
                  store->path, format, FORMAT);
  } else if (!is_ours && !(is_empty && store->writable)) {
    tec_set_error(&store->failure, "%s is not a Tectum results database", store->path);
  }
  return is_ours;
}

static bool prepare_to_write(TecStore *store, GError **error) {
  tec_sql_script(
      store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  tec_sql_begin(store);
  if (!has_our_format(store)) {
    tec_sql_script(store, tec_results_schema);
    tec_sql_script(store, "PRAGMA application_id = " G_STRINGIFY(
                              APPLICATION_ID) "; PRAGMA user_version = " G_STRINGIFY(FORMAT));
  }
  return tec_sql_end(store, error);
}

TecStore *tec_store_open(const char *path, bool writable, GError **error) {
  g_autofree char *folder = g_path_get_dirname(path);
  if (writable && g_mkdir_with_parents(folder, 0777) != 0) {
    tec_set_error(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    return NULL;
  }
  if (!writable && !g_file_test(path, G_FILE_TEST_EXISTS)) {
    tec_set_error(
        error, "there is no database %s; `tectum run` makes one, and `--db` names another", path);
    return NULL;
  }
  g_autoptr(TecStore) store = g_new0(TecStore, 1);
  *store = (TecStore){.path = g_strdup(path),
                      .writable = writable,
                      .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize)};
  // An absolute path, so that no name is taken for a URI or for `:memory:`.
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  int flags = SQLITE_OPEN_NOMUTEX |
              (writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY);
  if (sqlite3_open_v2(absolute, &store->db, flags, NULL) != SQLITE_OK) tec_sql_fail(store);
  sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  has_our_format(store);
  store->writable = writable && !store->failure;
  if (!tec_sql_check(store, error) || (writable && !prepare_to_write(store, error))) return NULL;
  return g_steal_pointer(&store);
}

void tec_store_close(TecStore *store) {
  if (!store) return;
  g_hash_table_destroy(store->statements);
  if (store->writable) {
    // This succeeds only for the last process, and leaves one file that needs no write access.
    sqlite3_busy_timeout(store->db, 0);
    sqlite3_exec(store->db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
  }
  sqlite3_close(store->db);
  g_clear_error(&store->failure);
  g_free(store->path);
  g_free(store);
}
