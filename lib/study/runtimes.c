#include "study/runtimes.h"

#include <string.h>

#include "numeric/statistics.h"
#include "study/label.h"

enum { INSTANCE = 1, FUNCTION = 2, DIMENSIONS = 4, ASKED_FOR = 8 };

static const char *key_of(TecArena *arena, const char *part) {
  return tec_format(arena, "%.*s", (int)strcspn(part, "="), part);
}

// Which of its problem's numbers a part's value equals.
static unsigned matching_roles(const char *part, const TecProgress *progress) {
  const char *text = strchr(part, '=');
  char *end = NULL;
  double value = text ? g_ascii_strtod(text + 1, &end) : 0;
  if (!(value > 0) || *end) return 0;
  return (value == progress->instance ? INSTANCE : 0U) |
         (value == progress->function ? FUNCTION : 0U) |
         (value == progress->dimensions ? DIMENSIONS : 0U);
}

// A parameter has a role if it equals that number in every run, so its name does not matter.
static TecNames find_roles(TecArena *arena, TecHistories histories, GHashTable *roles) {
  TecNames keys = {0};
  TEC_EACH(history, histories) {
    TEC_EACH(part, tec_label_parts(arena, history->variant)) {
      const char *key = key_of(arena, *part);
      void *known = GUINT_TO_POINTER(INSTANCE | FUNCTION | DIMENSIONS);
      if (!g_hash_table_lookup_extended(roles, key, NULL, &known)) {
        TEC_APPEND(arena, keys, key);
        known = GUINT_TO_POINTER(INSTANCE | FUNCTION | DIMENSIONS);
      }
      unsigned possible = history->objective ? matching_roles(*part, &history->progress) : ~0U;
      g_hash_table_insert(roles, (void *)key, GUINT_TO_POINTER(GPOINTER_TO_UINT(known) & possible));
    }
  }
  return keys;
}

static const char *pool_label(TecArena *arena, const char *variant, const char *objective,
                              GHashTable *roles, unsigned pooled) {
  const char *label = objective;
  TEC_EACH(part, tec_label_parts(arena, variant)) {
    if (GPOINTER_TO_UINT(g_hash_table_lookup(roles, key_of(arena, *part))) & pooled) continue;
    label = label ? tec_format(arena, "%s, %s", label, *part) : *part;
  }
  return label ? label : "default";
}

static bool has_several_objectives(TecHistories histories) {
  const char *first = NULL;
  TEC_EACH(history, histories) {
    if (!first) first = history->objective;
    if (history->objective && strcmp(first, history->objective) != 0) return true;
  }
  return false;
}

bool tec_is_undercut(const TecProgress *progress) {
  return progress->gap < -fmax(tec_target(TEC_TARGETS - 1), 1e-14 * fabs(progress->minimum));
}

bool tec_pool_histories(TecArena *arena, TecHistories histories, char *const *over,
                        bool whole_suite, TecPools *pools, GError **error) {
  g_autoptr(GHashTable) roles = g_hash_table_new(g_str_hash, g_str_equal);
  TecNames keys = find_roles(arena, histories, roles);
  for (; over && *over; over++) {
    g_auto(GStrv) names = g_strsplit(*over, ",", -1);
    for (char **name = names; *name; name++) {
      g_strstrip(*name);
      if (tec_names_find(keys, *name) < 0) {
        return tec_set_error(error, "the variants do not differ in a parameter `%s`%s", *name,
                             tec_suggest(arena, *name, keys));
      }
      g_hash_table_insert(roles, tec_format(arena, "%s", *name), GUINT_TO_POINTER(ASKED_FOR));
    }
  }
  unsigned pooled = ASKED_FOR | INSTANCE | (whole_suite ? FUNCTION | DIMENSIONS : 0U);
  bool names_objectives = has_several_objectives(histories);
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  *pools = (TecPools){0};
  TEC_EACH(history, histories) {
    const char *label = pool_label(arena, history->variant,
                                   names_objectives ? history->objective : NULL, roles, pooled);
    if (!g_hash_table_contains(positions, label)) {
      g_hash_table_insert(positions, (void *)label, GSIZE_TO_POINTER(pools->count));
      TEC_APPEND(arena, *pools, (TecPool){label});
    }
    TecPool *pool = &pools->items[GPOINTER_TO_SIZE(g_hash_table_lookup(positions, label))];
    if (history->objective) TEC_APPEND(arena, pool->runs, &history->progress);
    pool->is_undercut |= history->objective && tec_is_undercut(&history->progress);
    pool->failed += !history->objective;
  }
  return true;
}

static TecCell count_cell(size_t count) {
  return (TecCell){TEC_CELL_INTEGER, .integer = (int64_t)count};
}

static TecCell real_cell(double value) {
  return (TecCell){isnan(value) ? TEC_CELL_NULL : TEC_CELL_REAL, .real = value};
}

static void give_row(TecRows rows, const TecPool *pool, double at, double first, double second) {
  const TecCell cells[] = {{TEC_CELL_TEXT, .text = pool->label},
                           count_cell(pool->runs.count + pool->failed),
                           count_cell(pool->failed),
                           real_cell(at),
                           real_cell(first),
                           real_cell(second)};
  rows.row(rows.context, cells, TEC_COUNT(cells));
}

// The expected running time is all evaluations spent short of the target, for each run that hit it.
static void target_row(const TecPool *pool, size_t target, TecRows rows) {
  double spent = 0;
  double successes = 0;
  TEC_EACH(run, pool->runs) {
    double hit = (*run)->hits[target];
    spent += hit > 0 ? hit : (*run)->evaluations;
    successes += hit > 0;
  }
  if (pool->is_undercut) successes = NAN;
  give_row(rows, pool, tec_target(target), successes / (double)pool->runs.count,
           successes > 0 ? spent / successes : NAN);
}

bool tec_fixed_target_rows(TecPools pools, double at, TecRows rows, GError **error) {
  static const char *const NAMES[] = {"variant", "runs", "failed", "target", "success", "ert"};
  size_t first = 0;
  while (!isnan(at) && first < TEC_TARGETS && !(fabs(tec_target(first) / at - 1) < 0.01)) first++;
  if (first == TEC_TARGETS)
    return tec_set_error(error, "the targets are 10^(k/5), from 100 down to 1e-8; %g is none", at);
  rows.header(rows.context, NAMES, TEC_COUNT(NAMES));
  TEC_EACH(pool, pools) {
    for (size_t target = first; target < TEC_TARGETS; target += isnan(at) ? 5 : TEC_TARGETS)
      target_row(pool, target, rows);
  }
  return true;
}

// A run that ended before the budget keeps its last gap. `milestone` is used for the others.
static void budget_row(const TecPool *pool, double budget, size_t milestone, TecRows rows) {
  g_autofree double *gaps = g_new(double, pool->runs.count + 1);
  double reached = 0;
  for (size_t i = 0; i < pool->runs.count; i++) {
    const TecProgress *run = pool->runs.items[i];
    gaps[i] = milestone < TEC_MILESTONES ? run->gaps_at_milestones[milestone] : NAN;
    if (run->evaluations <= budget) gaps[i] = run->gap;
    for (size_t target = 0; target < TEC_TARGETS; target++)
      reached += run->hits[target] > 0 && run->hits[target] <= budget;
  }
  if (pool->is_undercut) reached = NAN;
  give_row(rows, pool, budget, reached / (TEC_TARGETS * (double)pool->runs.count),
           tec_median(gaps, pool->runs.count));
}

bool tec_fixed_budget_rows(TecPools pools, double at, TecRows rows, GError **error) {
  static const char *const NAMES[] = {"variant",     "runs",    "failed",
                                      "evaluations", "reached", "median_gap"};
  if (at < 1) return tec_set_error(error, "a budget is at least 1 evaluation, not %g", at);
  size_t chosen = 0;
  while (chosen < TEC_MILESTONES && tec_milestone(chosen) != at) chosen++;
  double longest = 0;
  TEC_EACH(pool, pools) {
    TEC_EACH(run, pool->runs) longest = fmax(longest, (*run)->evaluations);
  }
  rows.header(rows.context, NAMES, TEC_COUNT(NAMES));
  TEC_EACH(pool, pools) {
    for (size_t i = 3; isnan(at) && i < TEC_MILESTONES && tec_milestone(i) < longest; i += 3)
      budget_row(pool, tec_milestone(i), i, rows);
    budget_row(pool, isnan(at) ? longest : at, chosen, rows);
  }
  return true;
}
