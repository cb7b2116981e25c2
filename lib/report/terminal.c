#include "report/terminal.h"

#include "report/recording.h"
#include "report/thin.h"

enum { CELLS = TEC_TERMINAL_CELLS, SPARK_CELLS = 40 };

const char *tec_interval_bar(TecArena *arena, TecEstimate estimate, double low, double high) {
  if (!isfinite(estimate.value) || !(low < high)) return "";
  TecAxis axis = {.low = low, .high = high};
  size_t centre = tec_bin_of(&axis, estimate.value, CELLS);
  size_t first = isnan(estimate.low) ? centre : tec_bin_of(&axis, estimate.low, CELLS);
  size_t last = isnan(estimate.high) ? centre : tec_bin_of(&axis, estimate.high, CELLS);
  const char *cells[CELLS + 1] = {0};
  for (size_t i = 0; i < CELLS; i++) cells[i] = i > first && i < last ? "─" : "·";
  cells[first] = "├";
  cells[last] = "┤";
  cells[centre] = "●";
  g_autofree char *bar = g_strjoinv("", (char **)cells);
  return tec_format(arena, "%s", bar);
}

typedef struct {
  double cells[SPARK_CELLS];
  size_t count;
  TecAxis axis;  // of position or time
  double mean;
  size_t width;  // of a sample
} Spark;

static Spark blank_spark(size_t count, double first, double last, double value) {
  Spark spark = {.count = MIN(count, SPARK_CELLS), .axis = {.low = first, .high = last}};
  for (size_t i = 0; i < SPARK_CELLS; i++) spark.cells[i] = value;
  return spark;
}

static void add_value(Spark *spark, double place, double value) {
  if (isfinite(value))
    tec_keep_extreme(&spark->cells[tec_bin_of(&spark->axis, place, spark->count)], value,
                     spark->mean);
}

static const char *draw_spark(TecArena *arena, const Spark *spark, TecExtent *extent) {
  static const char *const BARS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  *extent = TEC_NO_EXTENT;
  for (size_t i = 0; i < spark->count; i++) tec_extend(extent, spark->cells[i]);
  TecAxis heights = {.low = extent->low, .high = extent->high};
  const char *line = "";
  for (const double *cell = spark->cells; cell < spark->cells + spark->count; cell++)
    line = tec_format(arena, "%s%s", line,
                      isnan(*cell) ? " " : BARS[tec_bin_of(&heights, *cell, TEC_COUNT(BARS))]);
  return line;
}

static Spark spark_of_values(const double *values, size_t count) {
  Spark spark = blank_spark(count, -0.5, (double)count - 0.5, NAN);
  size_t finite = 0;
  for (size_t i = 0; i < count; i++) {
    if (isfinite(values[i])) spark.mean += (values[i] - spark.mean) / (double)++finite;
  }
  for (size_t i = 0; i < count; i++) add_value(&spark, (double)i, values[i]);
  return spark;
}

static void add_sample(void *context, double time, const double *values) {
  Spark *spark = context;
  add_value(spark, time, tec_mean(values, spark->width));
}

static void add_spike(void *context, double time, const double *cell) {
  (void)cell;
  Spark *spark = context;
  spark->cells[tec_bin_of(&spark->axis, time, spark->count)]++;
}

static void send_row(TecArena *arena, TecRows rows, const char *name, const char *what,
                     const Spark *spark) {
  TecExtent extent;
  const char *line = draw_spark(arena, spark, &extent);
  if (extent.low > extent.high) return;
  const TecCell cells[] = {{TEC_CELL_TEXT, .text = name},
                           {TEC_CELL_TEXT, .text = what},
                           {TEC_CELL_TEXT, .text = line},
                           {TEC_CELL_REAL, .real = extent.low},
                           {TEC_CELL_REAL, .real = extent.high}};
  rows.row(rows.context, cells, TEC_COUNT(cells));
}

bool tec_run_sparklines(TecStore *store, int64_t run_id, TecRows rows, GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNames curves;
  TecStoredProbes probes;
  if (!tec_store_curve_names(store, arena, run_id, &curves, error) ||
      !tec_store_probes(store, arena, run_id, &probes, error))
    return false;
  rows.header(rows.context, (const char *[]){"recording", "shown", "course", "low", "high"}, 5);
  TEC_EACH(name, curves) {
    TecCurve curve;
    if (!tec_store_curve(store, arena, run_id, *name, &curve, error)) return false;
    Spark spark = spark_of_values(curve.values.items, curve.values.count);
    send_row(arena, rows, *name, "trials", &spark);
  }
  TEC_EACH(probe, probes) {
    TecSignal signal = {store, probe->name, run_id, *probe, .width = probe->width};
    TecOutline outline;
    if (probe->count < 2) continue;
    if (!tec_signal_outline(&signal, &outline, error)) return false;
    Spark spark = probe->is_spikes ? blank_spark(SPARK_CELLS, 0, outline.last, 0)
                                   : blank_spark(outline.count, outline.first, outline.last, NAN);
    spark.mean = outline.mean;
    spark.width = probe->width;
    if (!tec_signal_read(&signal, probe->is_spikes ? add_spike : add_sample, &spark, error))
      return false;
    send_row(arena, rows, probe->name,
             probe->is_spikes   ? "spikes"
             : probe->width > 1 ? "mean"
                                : "value",
             &spark);
  }
  return true;
}
