#include "store/sql.h"

#include <errno.h>
#include <math.h>
#include <string.h>

void tec_sql_refuse(TecStore *store, const char *format, ...) {
  if (store->failure) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  tec_set_error(&store->failure, "%s", text);
}

void tec_sql_fail(TecStore *store) {
  if (store->failure) return;
  // SQLite does not keep the system's error from a commit.
  int limit = errno == EFBIG || errno == EDQUOT || errno == ENOSPC ? errno : 0;
  int code = sqlite3_errcode(store->db);
  int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->db) : 0;
  if (code == SQLITE_IOERR && limit) cause = limit;
  tec_sql_refuse(store, "%s: %s%s%s", store->path, sqlite3_errmsg(store->db), cause ? ": " : "",
                 cause ? g_strerror(cause) : "");
}

sqlite3_stmt *tec_sql_next(TecStore *store, sqlite3_stmt *statement) {
  int status = sqlite3_step(statement);
  if (status == SQLITE_ROW) return statement;
  if (status != SQLITE_DONE) tec_sql_fail(store);
  sqlite3_reset(statement);
  return NULL;
}

static int bind(sqlite3_stmt *statement, int position, char type, va_list *arguments) {
  if (type == 'i') return sqlite3_bind_int64(statement, position, va_arg(*arguments, int64_t));
  if (type == 'd') return sqlite3_bind_double(statement, position, va_arg(*arguments, double));
  if (type == 't') {
    const char *text = va_arg(*arguments, const char *);
    return sqlite3_bind_text(statement, position, text, -1, SQLITE_STATIC);
  }
  const void *bytes = va_arg(*arguments, const void *);
  return sqlite3_bind_blob64(statement, position, bytes, va_arg(*arguments, size_t), SQLITE_STATIC);
}

sqlite3_stmt *tec_sql(TecStore *store, const char *sql, const char *types, ...) {
  if (store->failure) return NULL;
  sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
  if (!statement) {
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK) {
      tec_sql_fail(store);
      return NULL;
    }
    g_hash_table_insert(store->statements, (void *)sql, statement);
  }
  sqlite3_reset(statement);
  va_list arguments;
  va_start(arguments, types);
  for (int i = 0; types[i]; i++) {
    if (bind(statement, i + 1, types[i], &arguments) != SQLITE_OK) tec_sql_fail(store);
  }
  va_end(arguments);
  return store->failure ? NULL : tec_sql_next(store, statement);
}

int64_t tec_sql_integer(sqlite3_stmt *row) {
  if (!row) return 0;
  int64_t value = sqlite3_column_int64(row, 0);
  sqlite3_reset(row);
  return value;
}

double tec_sql_double(sqlite3_stmt *row, int column) {
  return sqlite3_column_type(row, column) == SQLITE_NULL ? (double)NAN
                                                         : sqlite3_column_double(row, column);
}

const char *tec_sql_text(sqlite3_stmt *row, int column) {
  const char *text = (const char *)sqlite3_column_text(row, column);
  return text ? text : "";
}

const char *tec_sql_copy(TecArena *arena, sqlite3_stmt *row, int column) {
  const char *text = tec_sql_text(row, column);
  return tec_copy(arena, text, strlen(text) + 1);
}

TecNames tec_sql_names(TecStore *store, TecArena *arena, sqlite3_stmt *row) {
  TecNames names = {0};
  for (; row; row = tec_sql_next(store, row)) TEC_APPEND(arena, names, tec_sql_copy(arena, row, 0));
  return names;
}

void tec_sql_script(TecStore *store, const char *sql) {
  if (!store->failure && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
    tec_sql_fail(store);
}

bool tec_sql_check(TecStore *store, GError **error) {
  if (!store->failure) return true;
  g_propagate_error(error, g_steal_pointer(&store->failure));
  return false;
}

void tec_sql_mature(TecStore *store) {
  if (!store->new_until || g_get_monotonic_time() < store->new_until) return;
  store->new_until = 0;
  tec_sql_script(store, "PRAGMA synchronous = NORMAL");
}

void tec_sql_begin(TecStore *store) {
  tec_sql_mature(store);
  tec_sql(store, "BEGIN IMMEDIATE", "");
}

bool tec_sql_end(TecStore *store, GError **error) {
  tec_sql(store, "COMMIT", "");
  if (store->failure) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
  return tec_sql_check(store, error);
}
