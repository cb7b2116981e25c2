#include "store/progress.h"

#include <string.h>

#include "store/sql.h"

#define SUFFIX ".progress"

bool tec_store_histories(TecStore *store, TecArena *arena, const char *experiment,
                         TecHistories *histories, GError **error) {
  // A sample is its time and then the history.
  static const char HISTORIES[] =
      "SELECT variant, probe, data FROM revision_runs AS link JOIN runs ON runs.id = link.run_id "
      "LEFT JOIN traces ON traces.run_id = runs.id AND status = 'done' AND probe GLOB '*" SUFFIX
      "' AND typeof(data) = 'blob' AND length(data) = ?2 "
      "WHERE revision_id = ?1 AND (status = 'failed' OR data NOTNULL) "
      "ORDER BY variant_id, seed, probe";
  TecStoredRevision revision;
  if (!tec_store_revision(store, arena, experiment, 0, &revision, error)) return false;
  *histories = (TecHistories){0};
  bool any = false;
  for (sqlite3_stmt *row = tec_sql(store, HISTORIES, "ii", revision.id,
                                   (int64_t)(sizeof(double) + sizeof(TecProgress)));
       row; row = tec_sql_next(store, row)) {
    TecHistory history = {tec_sql_copy(arena, row, 0)};
    const char *probe = tec_sql_text(row, 1);
    const char *sample = sqlite3_column_blob(row, 2);
    if (sample) {
      history.objective = tec_format(arena, "%.*s", (int)(strlen(probe) - strlen(SUFFIX)), probe);
      memcpy(&history.progress, sample + sizeof(double), sizeof(TecProgress));
      any = true;
    }
    TEC_APPEND(arena, *histories, history);
  }
  return tec_sql_check(store, error) &&
         (any || tec_set_error(error, "no finished run of `%s` has an `objective` block",
                               revision.experiment));
}
