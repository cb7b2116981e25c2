// SQL inside the store. The first failure is kept and makes every later call do nothing, so that a
// series of statements needs one check at its end.
#pragma once

#include <sqlite3.h>

#include "store/read.h"
#include "tectum/diagnostics.h"

struct TecStore {
  sqlite3 *db;
  char *path;
  char *file;  // absolute, so that no name is taken for a URI or for `:memory:`
  TecStoreMode mode;
  bool is_ours;
  gint64 new_until;        // until then the file is too new to wait for the disk; or 0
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
// NULL reads as "". The text lasts until the next row; a copy, as long as `arena`.
const char *tec_sql_text(sqlite3_stmt *row, int column);
const char *tec_sql_copy(TecArena *arena, sqlite3_stmt *row, int column);
// The first column of this row and all that follow.
TecNames tec_sql_names(TecStore *store, TecArena *arena, sqlite3_stmt *row);
void tec_sql_script(TecStore *store, const char *sql);

// Note SQLite's present error, or a message, as the failure.
void tec_sql_fail(TecStore *store);
void tec_sql_refuse(TecStore *store, const char *format, ...) TEC_PRINTF(2, 3);
// Hands over and clears the failure; true if there was none.
bool tec_sql_check(TecStore *store, GError **error);

// Ends the time in which a new file is written without waiting for the disk, if it is over.
void tec_sql_mature(TecStore *store);
void tec_sql_begin(TecStore *store);
// Commits, or after a failure rolls back.
bool tec_sql_end(TecStore *store, GError **error);

// Passes on the result of `sql`, of which `row` is what tec_sql returned.
bool tec_sql_stream(TecStore *store, const char *sql, sqlite3_stmt *row, TecRows rows,
                    GError **error);
// The chunks of a trace, in order.
sqlite3_stmt *tec_sql_chunks(TecStore *store, int64_t run_id, const char *probe);
// Fails unless the run exists.
void tec_sql_require_run(TecStore *store, int64_t run_id);
// Removes what a run produced, but not its row.
void tec_sql_clear_run(TecStore *store, int64_t run_id);
// Adds `median`, `stdev` and `iqm`.
void tec_sql_add_aggregates(TecStore *store);
