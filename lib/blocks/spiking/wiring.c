// Reads and checks the key `wiring`.
#include "blocks/spiking/wiring.h"

#include <glib.h>
#include <math.h>

#include "base/number.h"
#include "blocks/spiking/lists.h"
#include "data/table.h"
#include "numeric/vector.h"
#include "tectum/ends.h"

static const double MOST_CANDIDATES = 0x1p34;

const TecParam tec_wiring_params[] = {
    {"pattern", offsetof(TecWiring, name), TEC_TEXT, .help = "`all_to_all` or `one_to_one`"},
    TEC_PARAM(TecWiring, probability, TEC_EXPRESSION,
              .help = "of each pair; a number, or a formula of `i`, `j` and `distance`"),
    TEC_PARAM(TecWiring, in_degree, TEC_NUMBER, .range = TEC_POSITIVE,
              .help = "each target gets this many different sources"),
    TEC_PARAM(TecWiring, out_degree, TEC_NUMBER, .range = TEC_POSITIVE,
              .help = "each source gets this many different targets"),
    TEC_PARAM(TecWiring, radius, TEC_NUMBER, .range = TEC_POSITIVE,
              .help = "joins cells up to this far apart, with `probability` if that is given"),
    TEC_PARAM(TecWiring, positions, TEC_EXPRESSION,
              .help = "one row of up to three coordinates per cell; by default the cell's index"),
    TEC_PARAM(TecWiring, target_positions, TEC_EXPRESSION, .help = "by default `positions`"),
    TEC_PARAM(TecWiring, period, TEC_EXPRESSION,
              .help = "the length after which the axes wrap around, or one for each; 0 for never"),
    TEC_PARAM(TecWiring, sources, TEC_EXPRESSION, .help = "a list: the source of each synapse"),
    TEC_PARAM(TecWiring, targets, TEC_EXPRESSION, .help = "a list: the target of each synapse"),
    TEC_PARAM(TecWiring, file, TEC_FILE,
              .help = "a table with one synapse per row: `source`, `target`, and further columns "
                      "that `weight` and `delay` may name"),
    TEC_PARAM(TecWiring, autapses, TEC_FLAG, .fallback = "true",
              .help = "`false` never joins a cell to itself"),
    {0},
};

static bool choose_pattern(const TecBlock *block, TecWiring *wiring) {
  static const char *NAMES[] = {"all_to_all", "one_to_one"};
  TecNames names = {NAMES, TEC_COUNT(NAMES)};
  g_autofree char *name = wiring->name ? g_ascii_strdown(wiring->name, -1) : NULL;
  int named = name ? tec_names_find(names, name) : -1;
  if (name && named < 0) {
    return tec_block_error(block, "wiring",
                           "`wiring` is `all_to_all`, `one_to_one` or a mapping such as "
                           "{probability: 0.1}, not `%s`",
                           wiring->name);
  }
  const bool asked[] = {named == TEC_WIRE_ALL_TO_ALL,
                        named == TEC_WIRE_ONE_TO_ONE,
                        wiring->probability && wiring->radius == 0,
                        wiring->in_degree > 0,
                        wiring->out_degree > 0,
                        wiring->radius > 0,
                        wiring->sources || wiring->targets || wiring->file};
  size_t count = wiring->file && (wiring->sources || wiring->targets);
  for (size_t i = 0; i < TEC_COUNT(asked); i++) {
    if (asked[i]) wiring->pattern = (TecPattern)i;
    count += asked[i];
  }
  return count == 1 || tec_block_error(block, "wiring",
                                       "`wiring` needs exactly one of `pattern`, `probability`, "
                                       "`in_degree`, `out_degree`, `radius`, `sources` and `file`");
}

// Returns the number of axes, or 0 after an error.
static size_t read_positions(const TecBlock *block, const TecExpr *expr, size_t cells,
                             const char *whose, const double **positions) {
  if (!expr) {
    double *indices = TEC_NEW_ARRAY(tec_block_arena(block), double, cells);
    for (size_t i = 0; i < cells; i++) indices[i] = (double)i;
    *positions = indices;
    return 1;
  }
  TecNumbers numbers = tec_read_numbers(block, expr);
  *positions = numbers.values;
  if (!numbers.values) return 0;
  bool is_finite = tec_all_finite(numbers.values, numbers.count);
  if (is_finite && numbers.rows == cells && numbers.count <= cells * TEC_SPACE_AXES)
    return numbers.count / cells;
  return tec_error(
      tec_block_diagnostics(block), expr->place,
      "the %zu %s need one row of up to three finite coordinates each; this has %zu x %zu", cells,
      whose, numbers.rows, numbers.count / numbers.rows);
}

static bool plan_space(const TecBlock *block, TecWiring *wiring) {
  TecSpace *space = &wiring->space;
  const TecExpr *far = wiring->target_positions ? wiring->target_positions : wiring->positions;
  space->axes =
      read_positions(block, wiring->positions, wiring->source_count, "sources", &space->sources);
  size_t axes = space->axes
                    ? read_positions(block, far, wiring->target_count, "targets", &space->targets)
                    : 0;
  if (axes == 0) return false;
  if (axes != space->axes)
    return tec_block_error(block, "wiring", "the sources have %zu coordinates, but the targets %zu",
                           space->axes, axes);
  if (!wiring->period) return true;
  TecNumbers periods = tec_read_numbers(block, wiring->period);
  for (size_t k = 0; periods.values && k < axes; k++) {
    space->periods[k] = periods.values[k % periods.count];
    if (space->periods[k] >= 0 && isfinite(space->periods[k]) &&
        (periods.count == 1 || periods.count == axes))
      continue;
    return tec_error(tec_block_diagnostics(block), wiring->period->place,
                     "`period` is one length of 0 or more, or one for each of the %zu axes", axes);
  }
  return periods.values != NULL;
}

static bool plan_list(const TecBlock *block, TecWiring *wiring) {
  if (!wiring->sources || !wiring->targets)
    return tec_block_error(block, "wiring",
                           "a list of synapses needs both `sources` and `targets`");
  TecNumbers sources = tec_read_numbers(block, wiring->sources);
  TecNumbers targets = tec_read_numbers(block, wiring->targets);
  bool ok = tec_check_cells(block, sources, wiring->source_count);
  if (!tec_check_cells(block, targets, wiring->target_count) || !ok) return false;
  wiring->list_length = MAX(sources.count, targets.count);
  wiring->listed_sources = (TecListColumn){sources.values, sources.count > 1};
  wiring->listed_targets = (TecListColumn){targets.values, targets.count > 1};
  return sources.count == targets.count || MIN(sources.count, targets.count) == 1 ||
         tec_block_error(block, "wiring", "there are %zu sources, but %zu targets", sources.count,
                         targets.count);
}

// The column that the header gives one of `names`; without a header, the one at `position`.
static bool find_end(const TecBlock *block, const TecTable *table, const char *const *names,
                     size_t position, size_t cells, TecListColumn *end) {
  if (table->header.count > 0) position = SIZE_MAX;
  for (size_t k = table->header.count; k-- > 0;) {
    g_autofree char *name = g_ascii_strdown(table->header.items[k], -1);
    if (g_strv_contains(names, name)) position = k;
  }
  if (position >= table->columns)
    return tec_block_error(block, "wiring", "this file has no column `%s`, `%s` or `%s`", names[0],
                           names[1], names[2]);
  if (!tec_check_columns(table, (TecColumns){&position, 1}, tec_block_diagnostics(block)))
    return false;
  *end = (TecListColumn){table->values + position, table->columns};
  for (size_t row = 0; row < table->rows; row++) {
    double index = end->values[row * end->stride];
    if (tec_is_cell(index, cells)) continue;
    return tec_block_error(block, "wiring",
                           "synapse %zu of this file has the %s %.15g, which is out of range: the "
                           "cells are numbered 0 to %zu",
                           row + 1, names[0], index, cells - 1);
  }
  return true;
}

// A column is named by its header in lower case, with `_` for what a name cannot hold.
static bool plan_file(const TecBlock *block, TecWiring *wiring) {
  static const char *const SOURCE[] = {"source", "pre", "i", "from", NULL};
  static const char *const TARGET[] = {"target", "post", "j", "to", NULL};
  TecArena *arena = tec_block_arena(block);
  const TecTable *table = tec_read_table(wiring->file, tec_block_diagnostics(block));
  if (!table || !find_end(block, table, SOURCE, 0, wiring->source_count, &wiring->listed_sources) ||
      !find_end(block, table, TARGET, 1, wiring->target_count, &wiring->listed_targets)) {
    return false;
  }
  wiring->list_length = table->rows;
  for (size_t k = 0; k < table->columns; k++) {
    g_autofree char *name = k < table->header.count ? g_ascii_strdown(table->header.items[k], -1)
                                                    : g_strdup_printf("column%zu", k);
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '_');
    TEC_APPEND(arena, wiring->variables, tec_format(arena, "%s", name));
    TEC_APPEND(arena, wiring->columns, (TecListColumn){table->values + k, table->columns});
  }
  return true;
}

static bool plan_degree(const TecBlock *block, TecWiring *wiring, double degree, size_t choices) {
  int64_t whole = 0;
  choices -= wiring->own_targets != NULL;
  if (!tec_number_is_whole(degree, &whole) || whole > (int64_t)choices) {
    return tec_block_error(
        block, "wiring",
        "a degree is a whole number up to the %zu cells there are to choose from, not %.15g",
        choices, degree);
  }
  wiring->degree = (size_t)whole;
  return true;
}

static bool plan_chance(const TecBlock *block, TecWiring *wiring) {
  if (!tec_plan_per_synapse(block, wiring, wiring->probability, &wiring->chance)) return false;
  if (wiring->chance.kind != TEC_SAME) {
    if (wiring->pattern == TEC_WIRE_BY_CHANCE) wiring->pattern = TEC_WIRE_ALL_TO_ALL;
    return true;
  }
  double chance = *tec_program_constant(wiring->chance.program);
  return (chance >= 0 && chance <= 1) ||
         tec_error(tec_block_diagnostics(block), wiring->probability->place,
                   "`probability` must be between 0 and 1, not %.15g", chance);
}

static bool check_size(const TecBlock *block, const TecWiring *wiring) {
  double count = (double)wiring->source_count * (double)wiring->target_count;
  if (wiring->pattern == TEC_WIRE_ALL_TO_ALL && wiring->probability) {
    return count <= MOST_CANDIDATES ||
           tec_block_error(block, "wiring",
                           "a `probability` formula is tried on all %.3g pairs, and the limit is "
                           "2^34; a `radius` narrows them down",
                           count);
  }
  if (wiring->pattern == TEC_WIRE_BY_CHANCE) {
    count *= *tec_program_constant(wiring->chance.program);
  } else if (wiring->pattern != TEC_WIRE_ALL_TO_ALL) {
    count = wiring->in_degree * (double)wiring->target_count +
            wiring->out_degree * (double)wiring->source_count;
  }
  return count <= (double)TEC_MOST_SYNAPSES ||
         tec_block_error(block, "wiring",
                         "%.3g synapses are past the limit of 2^31 in one connection", count);
}

static bool plan_pattern(const TecBlock *block, TecWiring *wiring) {
  switch (wiring->pattern) {
    case TEC_WIRE_ONE_TO_ONE:
      wiring->list_length = wiring->source_count;
      return wiring->source_count == wiring->target_count ||
             tec_block_error(block, "wiring", "`one_to_one` cannot join %zu sources to %zu targets",
                             wiring->source_count, wiring->target_count);
    case TEC_WIRE_IN_DEGREE:
      return plan_degree(block, wiring, wiring->in_degree, wiring->source_count);
    case TEC_WIRE_OUT_DEGREE:
      return plan_degree(block, wiring, wiring->out_degree, wiring->target_count);
    case TEC_WIRE_LIST:
      return wiring->file ? plan_file(block, wiring) : plan_list(block, wiring);
    default:
      return !wiring->probability || plan_chance(block, wiring);
  }
}

bool tec_plan_wiring(const TecBlock *block, TecWiring *wiring, size_t sources, size_t targets) {
  static const char *const VARIABLES[] = {"i", "j", "distance"};
  wiring->source_count = sources;
  wiring->target_count = targets;
  for (size_t i = 0; i < TEC_COUNT(VARIABLES); i++)
    TEC_APPEND(tec_block_arena(block), wiring->variables, VARIABLES[i]);
  if (!choose_pattern(block, wiring)) return false;
  if (!wiring->autapses) {
    if (wiring->pattern == TEC_WIRE_LIST || wiring->pattern == TEC_WIRE_ONE_TO_ONE)
      return tec_block_error(block, "wiring",
                             "`autapses` does not apply to synapses that are given one by one");
    wiring->own_targets = tec_own_targets(block);
  }
  return plan_space(block, wiring) && plan_pattern(block, wiring) && check_size(block, wiring);
}
