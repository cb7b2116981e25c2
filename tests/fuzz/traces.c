// Any bytes as a stored probe: a line "WIDTH KIND SHAPE", then its chunks between marks. Every
// reader of traces must refuse them or give whole rows.
#include <glib/gstdio.h>
#include <string.h>

#include "report/terminal.h"
#include "store/figures.h"
#include "store/sql.h"

#define MARK "--chunk\n"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Its files are unlinked at once, so that a crash leaves nothing behind.
static TecStore *store_with_a_run(void) {
  g_autofree char *folder = g_dir_make_tmp("tectum-fuzz-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "results.db", NULL);
  TecStore *store = tec_store_open(path, TEC_STORE_WRITE, NULL);
  g_assert(store);
  tec_sql_script(store,
                 "PRAGMA journal_mode = MEMORY; PRAGMA foreign_keys = OFF; INSERT INTO runs "
                 "VALUES (1, 1, 0, 'done', NULL, 0, 0, 0, 1, '', NULL)");
  g_assert(tec_sql_check(store, NULL));
  g_unlink(path);
  g_rmdir(folder);
  return store;
}

static void plant(TecStore *store, const char *bytes, size_t length) {
  const char *end = bytes + length;
  const char *line_end = memchr(bytes, '\n', length);
  g_autofree char *line = g_strndup(bytes, (size_t)((line_end ? line_end : end) - bytes));
  const char *shape = strrchr(line, ' ');
  tec_sql(store, "INSERT INTO probes VALUES (1, 'p', ?, ?, ?)", "tti",
          strstr(line, "spikes") ? "spikes" : "signal", shape ? shape + 1 : "",
          (int64_t)g_ascii_strtoll(line, NULL, 10));
  int64_t number = 0;
  for (const char *at = line_end ? line_end + 1 : NULL; at; number++) {
    const char *mark = memmem(at, (size_t)(end - at), MARK, strlen(MARK));
    tec_sql(store, "INSERT INTO traces VALUES (1, 'p', ?, ?)", "ib", number, at,
            (size_t)((mark ? mark : end) - at));
    at = mark ? mark + strlen(MARK) : NULL;
  }
  g_assert(tec_sql_check(store, NULL));
}

typedef struct {
  size_t columns;
  int64_t rows;
  double sum;
} Seen;

static void take_header(void *context, G_GNUC_UNUSED const char *const *names, size_t count) {
  ((Seen *)context)->columns = count;
}

static void take_row(void *context, const TecCell *cells, size_t count) {
  Seen *seen = context;
  g_assert(count == seen->columns && cells[count - 1].kind != TEC_CELL_NULL);
  seen->rows++;
}

static void take_samples(void *context, const double *rows, size_t count) {
  Seen *seen = context;
  for (size_t i = 0; i < count * seen->columns; i++) seen->sum += rows[i];
}

static void read_back(TecStore *store) {
  g_autoptr(TecArena) arena = tec_arena_new();
  Seen seen = {0};
  int64_t samples = 0;
  if (tec_store_count_samples(store, 1, "p", &samples, NULL) &&
      tec_store_trace(store, 1, "p", (TecRows){take_header, take_row, &seen}, NULL)) {
    g_assert(seen.rows == samples);
  }
  TecStoredProbes probes = {0};
  if (!tec_store_probes(store, arena, 1, &probes, NULL)) return;
  TEC_EACH(probe, probes)
    tec_store_samples(store, 1, probe, take_samples, &(Seen){.columns = 1 + probe->width}, NULL);
  tec_run_sparklines(store, 1, (TecRows){take_header, take_row, &seen}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  static TecStore *store;
  if (!store) store = store_with_a_run();
  tec_sql_script(store, "BEGIN");
  plant(store, length ? (const char *)bytes : "", length);
  read_back(store);
  tec_sql_check(store, NULL);
  tec_sql_script(store, "ROLLBACK");
  return 0;
}
