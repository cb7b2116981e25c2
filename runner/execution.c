#include "execution.h"

#include <string.h>

typedef struct {
  const char *name;
  double factor;
} Unit;

static const Unit TIMES[] = {{"", 1},     {"s", 1},     {"ms", 1e-3}, {"min", 60},
                             {"h", 3600}, {"d", 86400}, {0}};
static const Unit SIZES[] = {{"M", 0x1p20},
                             {"MB", 0x1p20},
                             {"G", 0x1p30},
                             {"GB", 0x1p30},
                             {"T", 0x1p40},
                             {"TB", 0x1p40},
                             {0}};

// Leaves `value` as it is if `text` is NULL.
static bool parse_quantity(const char *option, const char *text, const Unit *units, double *value) {
  if (!text) return true;
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  for (const Unit *unit = units; unit->name && end != text && number >= 0 && number < 1e7; unit++) {
    if (g_ascii_strcasecmp(end + strspn(end, " "), unit->name) != 0) continue;
    *value = number * unit->factor;
    return true;
  }
  complain(STATUS_USAGE, "%s takes %s, not `%s`", option,
           units == TIMES ? "a time such as 90s, 10min or 2h" : "a size such as 500M or 8G", text);
  return false;
}

// Shard 0 is shard N, so that counting from 0 and from 1 both cover the study.
static bool parse_shard(const char *text, TecExecution *execution) {
  if (!text) return true;
  g_auto(GStrv) parts = g_strsplit(text, "/", -1);
  guint64 shard = 0;
  guint64 shards = 0;
  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[1], 10, 1, TEC_MOST_RUNS, &shards, NULL) ||
      !g_ascii_string_to_unsigned(parts[0], 10, 0, shards, &shard, NULL)) {
    complain(STATUS_USAGE, "--shard takes I/N with I from 1 to N, not `%s`", text);
    return false;
  }
  execution->shards = shards;
  execution->shard = (shard + shards - 1) % shards;
  return true;
}

bool parse_execution(const ExecutionFlags *flags, TecExecution *execution) {
  *execution = (TecExecution){.checkpoint_seconds = 60, .forces = flags->forces};
  double memory = 0;
  bool ok =
      parse_jobs(flags->jobs, &execution->jobs) && parse_shard(flags->shard, execution) &&
      parse_quantity("--time-limit", flags->time_limit, TIMES, &execution->time_limit) &&
      parse_quantity("--checkpoint", flags->checkpoint, TIMES, &execution->checkpoint_seconds) &&
      parse_quantity("--memory", flags->memory, SIZES, &memory);
  execution->memory = (size_t)memory;
  return ok;
}

void clear_execution_flags(ExecutionFlags *flags) {
  g_free(flags->db);
  g_free(flags->jobs);
  g_free(flags->memory);
  g_free(flags->time_limit);
  g_free(flags->checkpoint);
  g_free(flags->shard);
}
