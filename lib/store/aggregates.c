// Aggregates that SQLite lacks. Like its own, they skip NULL.
#include "numeric/statistics.h"
#include "store/sql.h"

typedef struct {
  const char *name;
  double (*reduce)(double *values, size_t count);
} Aggregate;

static double deviation(double *values, size_t count) {  // NOLINT(readability-non-const-parameter)
  return tec_deviation(values, count);
}

static void add_value(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  GArray **values = sqlite3_aggregate_context(context, sizeof *values);
  if (!values || sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  if (!*values) *values = g_array_new(FALSE, FALSE, sizeof(double));
  double value = sqlite3_value_double(arguments[0]);
  g_array_append_val(*values, value);
}

static void finish(sqlite3_context *context) {
  GArray **values = sqlite3_aggregate_context(context, 0);
  if (!values || !*values) return;
  const Aggregate *aggregate = sqlite3_user_data(context);
  sqlite3_result_double(context, aggregate->reduce((double *)(*values)->data, (*values)->len));
  g_array_free(*values, TRUE);
}

void tec_sql_add_aggregates(TecStore *store) {
  static const Aggregate AGGREGATES[] = {{"median", tec_median},
                                         {"iqm", tec_interquartile_mean},
                                         {"stdev", deviation},
                                         {"stddev", deviation},
                                         {"std", deviation}};
  for (size_t i = 0; i < TEC_COUNT(AGGREGATES); i++) {
    sqlite3_create_function(store->db, AGGREGATES[i].name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                            (void *)&AGGREGATES[i], NULL, add_value, finish);
  }
}
