// Running SQL inside the store. The first failure sticks, and later calls do nothing, so a
// sequence of statements needs one check at its end.
#pragma once

#include <sqlite3.h>

#include "store/store.h"

struct TecStore {
  sqlite3 *db;
  char *path;
  bool writable;
  GHashTable *statements;  // prepared, by the address of their SQL
  GError *failure;
};

// Binds the arguments and takes the first step. `sql` must be a constant. `types` has a letter for
// each argument: i int64_t, d double, t text or NULL, b pointer and size_t.
// Returns the statement if it has a row, else NULL.
sqlite3_stmt *tec_sql(TecStore *store, const char *sql, const char *types, ...);
// The same statement at its next row, or NULL.
sqlite3_stmt *tec_sql_next(TecStore *store, sqlite3_stmt *statement);
// The first column of a row, which ends the statement; 0 if `row` is NULL.
int64_t tec_sql_integer(sqlite3_stmt *row);
// NULL reads as NaN.
double tec_sql_double(sqlite3_stmt *row, int column);
void tec_sql_script(TecStore *store, const char *sql);
// Notes SQLite's present error as the failure.
void tec_sql_fail(TecStore *store);
// Hands over and clears the failure; true if there was none.
bool tec_sql_check(TecStore *store, GError **error);

void tec_sql_begin(TecStore *store);
// Commits, or after a failure rolls back.
bool tec_sql_end(TecStore *store, GError **error);
