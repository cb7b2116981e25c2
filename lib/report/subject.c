#include "report/subject.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/table.h"
#include "study/identity.h"
#include "study/label.h"
#include "study/replay.h"

// A part without a value is the name of a variant.
static bool sets(const char *part, const char *name) {
  if (!strchr(part, '=')) return strcmp(name, "variant") == 0;
  return g_str_has_prefix(part, name) && part[strlen(name)] == '=';
}

static void release_json(void *json) {
  json_decref(json);
}

json_t *tec_parse_json(TecArena *arena, const char *text) {
  json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
  tec_arena_defer(arena, release_json, json);
  return json;
}

const json_t *tec_typed_value(TecArena *arena, const char *text) {
  TecSource source = {"", text, strlen(text)};
  g_autoptr(GString) json = g_string_new("");
  tec_write_value_json(json, &(TecReader){arena},
                       tec_node_scalar(arena, (TecPlace){&source, 1, 1}, text));
  return tec_parse_json(arena, json->str);
}

const TecStoredRun *tec_first_finished(const TecCase *which) {
  TEC_EACH(run, which->stored.runs) {
    if (!run->error) return run;
  }
  return NULL;
}

const TecPlan *tec_case_plan(const TecSubject *subject, TecCase *which) {
  if (which->was_planned) return which->plan;
  g_autoptr(GError) error = NULL;
  which->was_planned = true;
  TecRecalled run = {0};
  if (tec_store_recall(subject->store, subject->arena, which->stored.runs.items->id, &run, &error))
    which->plan =
        tec_rebuild_model(subject->store, subject->arena, &run, subject->registry, &error);
  if (!error) return which->plan;
  bool has_plugins = run.programs && strstr(run.programs, "--plugin");
  which->plan_error = tec_format(
      subject->arena, "%s%s", has_plugins ? "it ran with a plugin, so give `--plugin FILE`: " : "",
      error->message);
  return NULL;
}

static const char *unit_of(const TecSubject *subject, const char *name) {
  const TecPlan *plan = tec_case_plan(subject, subject->cases.items[0]);
  const TecNode *value = plan ? tec_scope_value(plan->scope, name) : NULL;
  if (!value || value->kind != TEC_NODE_SCALAR) return NULL;
  TecReader reader = plan->reader;
  int time_power = 0;
  tec_try_constant(&reader, value, &time_power);
  if (time_power == 1) return "s";
  return time_power == -1 ? "Hz" : NULL;
}

// Tells values apart, and shows all but numbers.
static const char *value_text(TecArena *arena, const json_t *value) {
  if (json_is_string(value)) return json_string_value(value);
  if (json_is_number(value))
    return tec_format(arena, "%s", tec_number_text(json_number_value(value)).text);
  char *text = value ? json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) : NULL;
  tec_arena_defer(arena, free, text);
  return text ? text : "null";
}

// Numbers the distinct names in order of appearance.
static TecGrouping group_names(TecArena *arena, const char *const *names, size_t count) {
  TecGrouping grouping = {.group_of = TEC_NEW_ARRAY(arena, size_t, count)};
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < count; i++) {
    if (!g_hash_table_contains(seen, names[i])) {
      g_hash_table_insert(seen, (void *)names[i], GSIZE_TO_POINTER(grouping.names.count));
      TEC_APPEND(arena, grouping.names, names[i]);
    }
    grouping.group_of[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, names[i]));
  }
  return grouping;
}

static int compare_levels(const void *a, const void *b) {
  double first = ((const TecLevel *)a)->number;
  double second = ((const TecLevel *)b)->number;
  return (first > second) - (first < second);
}

static void sort_levels(const TecSubject *subject, TecFactor *factor) {
  TecLevel *levels = factor->levels.items;
  g_autofree TecLevel *unsorted = g_memdup2(levels, factor->levels.count * sizeof *levels);
  qsort(levels, factor->levels.count, sizeof *levels, compare_levels);
  for (size_t i = 0; i < subject->cases.count; i++) {
    const TecLevel *found = bsearch(&unsorted[factor->level_of[i]], levels, factor->levels.count,
                                    sizeof *levels, compare_levels);
    factor->level_of[i] = (size_t)(found - levels);
  }
  factor->unit = unit_of(subject, factor->name);
  TEC_EACH(level, factor->levels) {
    bool in_ms = g_strcmp0(factor->unit, "s") == 0 && fabs(level->number) < 1;
    factor->is_whole &= level->number == floor(level->number);
    level->text = tec_format(subject->arena, "%.6g%s%s", level->number * (in_ms ? 1000 : 1),
                             factor->unit ? " " : "",
                             in_ms          ? "ms"
                             : factor->unit ? factor->unit
                                            : "");
  }
}

static TecFactor make_factor(const TecSubject *subject, const char *name) {
  TecFactor factor = {name, .is_numeric = true, .is_whole = true};
  g_autofree const char **texts = g_new(const char *, subject->cases.count);
  for (size_t i = 0; i < subject->cases.count; i++) {
    const json_t *value = json_object_get(subject->cases.items[i]->params, name);
    texts[i] = value_text(subject->arena, value);
    factor.is_numeric &= json_is_number(value);
    TEC_EACH(part, subject->cases.items[i]->parts) {
      factor.is_named |= sets(*part, name);
      if (!value && sets(*part, name)) texts[i] = *part;
    }
  }
  TecGrouping values = group_names(subject->arena, texts, subject->cases.count);
  factor.level_of = values.group_of;
  TEC_EACH(text, values.names)
    TEC_APPEND(subject->arena, factor.levels, (TecLevel){*text, g_ascii_strtod(*text, NULL)});
  if (factor.is_numeric) sort_levels(subject, &factor);
  return factor;
}

static void survey(TecSubject *subject) {
  subject->factors = (__typeof__(subject->factors)){0};
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(subject->cases.items[0]->params, name, value) {
    TEC_APPEND(subject->arena, subject->factors, make_factor(subject, name));
  }
  TecFactor names = make_factor(subject, "variant");
  if (names.is_named && !json_object_get(subject->cases.items[0]->params, names.name))
    TEC_APPEND(subject->arena, subject->factors, names);
  subject->shared_parts = (TecNames){0};
  TEC_EACH(part, subject->cases.items[0]->parts) {
    bool is_shared = subject->cases.count > 1;
    TEC_EACH(other, subject->cases)
      is_shared = is_shared && tec_names_find((*other)->parts, *part) >= 0;
    if (is_shared) TEC_APPEND(subject->arena, subject->shared_parts, *part);
  }
}

bool tec_subject_load(TecSubject *subject, TecArena *arena, TecStore *store,
                      const TecRegistry *registry, const char *experiment, int64_t revision,
                      GError **error) {
  *subject = (TecSubject){arena, store, registry, .asked_revision = revision};
  TecResults results;
  if (!tec_store_revision(store, arena, experiment, revision, &subject->revision, error) ||
      !tec_store_results(store, arena, subject->revision.id, NULL, &results, error)) {
    return false;
  }
  if (results.variants.count == 0)
    return tec_set_error(error, "%s has no stored run yet", subject->revision.experiment);
  subject->metrics = results.metrics;
  TEC_EACH(variant, results.variants) {
    TecCase made = {*variant, tec_label_parts(arena, variant->label),
                    tec_parse_json(arena, variant->params)};
    TEC_APPEND(arena, subject->cases, tec_copy(arena, &made, sizeof made));
  }
  survey(subject);
  return true;
}

const TecFactor *tec_subject_factor(const TecSubject *subject, const char *name, GError **error) {
  TecNames known = {0};
  TEC_EACH(factor, subject->factors) {
    if (strcmp(factor->name, name) == 0) return factor;
    TEC_APPEND(subject->arena, known, factor->name);
  }
  tec_set_error(error, "%s has no parameter `%s`%s", subject->revision.experiment, name,
                tec_suggest(subject->arena, name, known));
  return NULL;
}

typedef struct {
  const char *whole, *name, *text;
  const json_t *value;  // in base units
} Filter;

typedef TEC_LIST(Filter) Filters;

static bool read_filter(const TecSubject *subject, const char *whole, Filter *filter,
                        GError **error) {
  TecArena *arena = subject->arena;
  const char *sign = strchr(whole, '=');
  if (!sign) return tec_set_error(error, "--where takes NAME=VALUE, not `%s`", whole);
  *filter = (Filter){whole, g_strstrip(tec_format(arena, "%.*s", (int)(sign - whole), whole)),
                     g_strstrip(tec_format(arena, "%s", sign + 1))};
  filter->value = tec_typed_value(arena, filter->text);
  return g_strv_contains((const char *[]){"variant", "seed", "run", NULL}, filter->name) ||
         tec_subject_factor(subject, filter->name, error);
}

static bool is_number(const char *text, int64_t expected) {
  int64_t number = 0;
  return g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &number, NULL) && number == expected;
}

// `run` and `variant` keep their meaning even where a parameter has that name.
static bool matches(const Filter *filter, const TecCase *which, const TecStoredRun *run) {
  if (strcmp(filter->name, "run") == 0) return is_number(filter->text, run->id);
  if (strcmp(filter->name, "variant") == 0 && (strcmp(which->stored.label, filter->text) == 0 ||
                                               tec_names_find(which->parts, filter->text) >= 0)) {
    return true;
  }
  const json_t *param = json_object_get(which->params, filter->name);
  if (param)
    return json_equal(param, filter->value) || tec_names_find(which->parts, filter->whole) >= 0;
  return strcmp(filter->name, "seed") == 0 && is_number(filter->text, run->seed);
}

static bool passes(Filters filters, const TecCase *which, const TecStoredRun *run) {
  TEC_EACH(filter, filters) {
    bool found = false;
    TEC_EACH(other, filters)
      found = found || (strcmp(other->name, filter->name) == 0 && matches(other, which, run));
    if (!found) return false;
  }
  return true;
}

bool tec_subject_filter(TecSubject *subject, TecNames texts, GError **error) {
  if (texts.count == 0) return true;
  TecArena *arena = subject->arena;
  TecSubject kept = *subject;
  kept.cases = (__typeof__(kept.cases)){0};
  kept.filters = (TecNames){0};
  TEC_EACH(text, subject->filters) TEC_APPEND(arena, kept.filters, *text);
  Filters filters = {0};
  TEC_EACH(text, texts) {
    Filter filter = {0};
    if (!read_filter(subject, *text, &filter, error)) return false;
    TEC_APPEND(arena, filters, filter);
    TEC_APPEND(arena, kept.filters, *text);
  }
  TEC_EACH(each, subject->cases) {
    TecCase copy = **each;
    copy.stored.runs = (__typeof__(copy.stored.runs)){0};
    TEC_EACH(run, (*each)->stored.runs) {
      if (passes(filters, *each, run)) TEC_APPEND(arena, copy.stored.runs, *run);
    }
    if (copy.stored.runs.count == 0) continue;
    bool is_whole = copy.stored.runs.count == (*each)->stored.runs.count;
    TEC_APPEND(arena, kept.cases, is_whole ? *each : tec_copy(arena, &copy, sizeof copy));
  }
  if (kept.cases.count == 0) {
    return tec_set_error(error, "no run of %1$s matches --where; `tectum list %1$s` shows its runs",
                         subject->revision.experiment);
  }
  survey(&kept);
  *subject = kept;
  return true;
}

TecNames tec_case_parts(const TecSubject *subject, const TecCase *which, const TecFactor *without) {
  TecNames parts = {0};
  TEC_EACH(part, which->parts) {
    if (tec_names_find(subject->shared_parts, *part) < 0 &&
        !(without && sets(*part, without->name)))
      TEC_APPEND(subject->arena, parts, *part);
  }
  return parts;
}

const char *tec_case_name(const TecSubject *subject, const TecCase *which,
                          const TecFactor *without) {
  const char *name = NULL;
  TEC_EACH(part, tec_case_parts(subject, which, without))
    name = name ? tec_format(subject->arena, "%s, %s", name, *part) : *part;
  return name ? name : "default";
}

TecGrouping tec_group_by_level(const TecSubject *subject, const TecFactor *factor) {
  TecGrouping grouping = {.group_of = factor->level_of};
  TEC_EACH(level, factor->levels) {
    TEC_APPEND(subject->arena, grouping.names,
               tec_format(subject->arena, "%s=%s", factor->name, level->text));
  }
  return grouping;
}

TecGrouping tec_group_by_rest(const TecSubject *subject, const TecFactor *factor) {
  g_autofree const char **names = g_new(const char *, subject->cases.count);
  for (size_t i = 0; i < subject->cases.count; i++)
    names[i] = tec_case_name(subject, subject->cases.items[i], factor);
  return group_names(subject->arena, names, subject->cases.count);
}
