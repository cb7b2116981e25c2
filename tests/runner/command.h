// Checks on the real command, in a test's folder.
#pragma once

#include "support/harness.h"

// A noisy walk with a trace, a curve and two metrics. Append `study` and `expect`.
#define WALK                                                                                \
  "params: {drift: 0, scale: 1, steps: 20}\n"                                               \
  "blocks:\n"                                                                               \
  "  walk: {type: state, variables: {x: 0}, update: 'x += $drift + $scale*normal(0, 1)'}\n" \
  "phases: [{name: go, duration: $steps, repeat: 2}]\n"                                     \
  "probes: {x: walk.x}\n"                                                                   \
  "metrics:\n"                                                                              \
  "  last: {type: final, of: x}\n"                                                          \
  "  top: {type: max, of: x, phase: go, per: trial}\n"

static inline Folder *folder_with(const char *spec) {
  Folder *folder = folder_new();
  folder_write(folder, "s.yaml", spec);
  return folder;
}

static inline void check_status(const Folder *folder, int status, int expected, const char *where) {
  if (status != expected)
    g_error("%s: exit status %d\n%s%s", where, status, folder->out, folder->err);
}

#define exits(folder, status, ...) \
  check_status(folder, shell(folder, __VA_ARGS__), status, G_STRLOC)
#define succeeds(folder, ...) exits(folder, 0, __VA_ARGS__)
// The command must print this, among other things: `prints` to its output, the others as errors.
#define prints(folder, part, ...) \
  (succeeds(folder, __VA_ARGS__), assert_contains((folder)->out, part))
#define says(folder, part, ...) \
  (succeeds(folder, __VA_ARGS__), assert_contains((folder)->err, part))
#define fails(folder, part, ...) \
  (exits(folder, 1, __VA_ARGS__), assert_contains((folder)->err, part))
#define refuses(folder, part, ...) \
  (exits(folder, 2, __VA_ARGS__), assert_contains((folder)->err, part))

// What the stock sqlite3 prints for a query, valid until the next command.
static inline const char *sql_in(Folder *folder, const char *db, const char *query) {
  g_autofree char *quoted = g_shell_quote(query);
  succeeds(folder, "sqlite3 %s %s", db, quoted);
  return g_strchomp(folder->out);
}

#define assert_sql(folder, query, expected) \
  g_assert_cmpstr(sql_in(folder, "results/results.db", query), ==, expected)

// Everything that the runs produced, whatever their ids. Free with g_free.
static inline char *contents(Folder *folder, const char *db) {
  return g_strdup(sql_in(
      folder, db,
      "CREATE TEMP VIEW v AS SELECT runs.id AS run_id, params, seed, status, steps "
      "FROM runs JOIN models ON models.id = model_id;"
      "SELECT params, seed, status, steps, metric, quote(value) FROM v LEFT JOIN metrics USING "
      "(run_id) "
      "UNION ALL SELECT params, seed, metric, phase, trial, quote(value) FROM v JOIN curves USING "
      "(run_id) "
      "UNION ALL SELECT params, seed, probe, chunk, 0, hex(sha3(data)) FROM v JOIN traces USING "
      "(run_id) "
      "UNION ALL SELECT params, seed, 0, 0, 0, hex(sha3(json)) FROM v JOIN weights USING (run_id) "
      "ORDER BY 1, 2, 3, 4, 5"));
}

static inline void assert_same_contents(Folder *folder, const char *db, const char *other) {
  g_autofree char *first = contents(folder, db);
  g_autofree char *second = contents(folder, other);
  g_assert_cmpstr(first, !=, "");
  g_assert_true(g_str_equal(first, second));
  g_assert_cmpstr(sql_in(folder, db, "PRAGMA integrity_check; PRAGMA foreign_key_check"), ==, "ok");
}
