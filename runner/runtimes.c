#include <stdio.h>
#include <string.h>

#include "pools.h"
#include "printer.h"

static int runtimes(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *fixed = NULL;
  g_autofree char *at_text = NULL;
  g_autofree char *format_name = NULL;
  g_auto(GStrv) over = NULL;
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      TEXT_OPTION("fixed", &fixed, "Compare at equal gaps (the default), or equal budgets",
                  "target|budget"),
      TEXT_OPTION("at", &at_text, "Only this gap or budget", "NUMBER"),
      OVER_OPTION(&over),
      FORMAT_OPTION(&format_name),
      {0}};
  Format format = FORMAT_TABLE;
  if (!parse_options(command, words, options, 0, 1) || !parse_format(format_name, &format))
    return STATUS_USAGE;
  bool by_budget = fixed && strcmp(fixed, "budget") == 0;
  if (fixed && !by_budget && strcmp(fixed, "target") != 0)
    return complain(STATUS_USAGE, "--fixed is `target` or `budget`, not `%s`", fixed);
  char *end = NULL;
  double at = at_text ? g_ascii_strtod(at_text, &end) : NAN;
  if (at_text && (end == at_text || *end || !isfinite(at)))
    return complain(STATUS_USAGE, "--at takes a number, not `%s`", at_text);

  g_autoptr(TecArena) arena = tec_arena_new();
  TecPools pools;
  if (!read_pools(arena, db, (*words)[1], over, false, &pools)) return STATUS_USAGE;
  TEC_EACH(pool, pools) {
    if (!pool->is_undercut) continue;
    fprintf(stderr,
            "tectum: warning: `%s` went below the objective's `minimum` (by default 0), so no "
            "target can be measured; give the true one\n",
            pool->label);
    break;
  }
  g_autoptr(Printer) printer = printer_new(format, "");
  g_autoptr(GError) error = NULL;
  return (by_budget ? tec_fixed_budget_rows : tec_fixed_target_rows)(pools, at,
                                                                     printer_rows(printer), &error)
             ? STATUS_OK
             : complain(STATUS_USAGE, "%s", error->message);
}

const Command runtimes_command = {"runtimes", "[EXPERIMENT]",
                                  "Compare optimisers at fixed targets or fixed budgets", runtimes};
