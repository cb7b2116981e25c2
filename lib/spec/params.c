#include "spec/params.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/select.h"

// One parameter being loaded.
typedef struct {
  TecReader *reader;
  const TecParam *param;
  const TecNode *node;
  const char *name;  // in backquotes
  bool is_default;
  TecLoading loading;
  const char *base;  // the outermost struct
} Field;

static bool load_table(const Field *outer, const TecNode *map, const TecParam *table, void *out);

const TecParam *tec_find_param(const TecParam *table, const char *key) {
  for (; table && table->key; table++) {
    if (strcmp(table->key, key) == 0) return table;
  }
  return NULL;
}

const char *tec_range_demand(TecRange range, double value) {
  if (isnan(value)) return "a number";
  if (range == TEC_POSITIVE && !(value > 0 && isfinite(value))) return "positive";
  if (range == TEC_NON_NEGATIVE && !(value >= 0 && isfinite(value))) return "zero or positive";
  return range == TEC_FRACTION && (value < 0 || value > 1) ? "between 0 and 1" : NULL;
}

static bool is_zero(TecReader *reader, const TecExpr *expr) {
  TecCompilation quiet = tec_reader_compilation(reader, TEC_FREEZE_LIVES);
  quiet.diagnostics = tec_diagnostics_new();
  const TecProgram *program = tec_compile(&quiet, expr);
  tec_diagnostics_free(quiet.diagnostics);
  const double *values = program ? tec_program_constant(program) : NULL;
  for (size_t i = 0; values && i < tec_shape_size(tec_program_shape(program)); i++) {
    if (values[i] != 0) return false;
  }
  return values != NULL;
}

static bool uses_dt(TecArena *arena, const TecExpr *expr) {
  TecExprs uses = {0};
  tec_expr_collect_names(arena, expr, &uses);
  TEC_EACH(use, uses) {
    if (strcmp((*use)->name, "dt") == 0) return true;
  }
  return false;
}

bool tec_check_unit(TecReader *reader, const TecExpr *expr, TecUnit unit, const char *name) {
  if (unit == TEC_NO_UNIT) return true;
  bool ok = true;
  for (size_t i = 0; expr->kind == TEC_EXPR_LIST && i < expr->count; i++) {
    ok = ok && tec_check_unit(reader, expr->args[i], unit, name);
  }
  if (expr->kind == TEC_EXPR_LIST) return ok;
  int wanted = unit == TEC_TIME ? 1 : -1;
  if (expr->time_power != 0 && expr->time_power != wanted) {
    return tec_error(reader->diagnostics, expr->place, "%s is %s", name,
                     unit == TEC_TIME ? "a time, in s, ms, us or min" : "a rate, in Hz or kHz");
  }
  if (expr->time_power != 0 && !reader->in_seconds) {
    return tec_error(reader->diagnostics, expr->place,
                     "%s has a unit, but `dt` has none; write, say, `dt: 1 ms` under `run`", name);
  }
  if (unit != TEC_TIME || expr->time_power != 0 || !reader->in_seconds || is_zero(reader, expr) ||
      uses_dt(reader->arena, expr)) {
    return true;
  }
  const char *number =
      tec_format(reader->arena, "%s",
                 expr->kind == TEC_EXPR_NUMBER ? tec_number_text(expr->number).text : "(...)");
  return tec_error(reader->diagnostics, expr->place,
                   "%s is a time and needs a unit, such as `%s ms` or `%s s`", name, number,
                   number);
}

// The field's expression, made live if a phase sets it.
static const TecExpr *read_expression(const Field *field) {
  TecReader *reader = field->reader;
  const TecExpr *expr = tec_read_expression(reader, field->node);
  if (expr && !field->is_default &&
      !tec_check_unit(reader, expr, field->param->unit, field->name)) {
    return NULL;
  }
  if (!field->param->tunable || !field->loading.path) return expr;
  expr = tec_make_live(
      reader, tec_format(reader->arena, "%s.%s", field->loading.path, field->param->key), expr);
  if (expr && expr->kind == TEC_EXPR_LIVE && field->param->unit == TEC_TIME && reader->in_seconds) {
    reader->lives.items[expr->slot].time_power = 1;
  }
  return expr;
}

static bool load_number(const Field *field, double *out) {
  TecReader *reader = field->reader;
  const TecExpr *expr = read_expression(field);
  if (!expr) return false;
  bool tunes = expr->has_live && field->param->tunable && field->loading.tunings;
  TecCompilation compilation = tec_reader_compilation(reader, tunes ? TEC_FREEZE_LIVES : 0);
  compilation.result_shape = &TEC_SCALAR;
  const TecProgram *program = tec_compile(&compilation, expr);
  if (!program) return false;
  *out = *tec_program_constant(program);
  const char *demand = tec_range_demand(field->param->range, *out);
  if (demand) {
    return tec_error(reader->diagnostics, field->node->place, "%s must be %s, not %s", field->name,
                     demand, tec_number_text(*out).text);
  }
  if (tunes) {
    compilation.allow = TEC_ALLOW_LIVES;
    TEC_APPEND(reader->arena, *field->loading.tunings,
               (TecTuning){field->param, (size_t)((char *)out - field->base),
                           tec_compile(&compilation, expr)});
  }
  return true;
}

static bool load_integer(const Field *field, int64_t *out) {
  double number = 0;
  if (!load_number(field, &number)) return false;
  return tec_number_is_whole(number, out) ||
         tec_error(field->reader->diagnostics, field->node->place,
                   "%s must be a whole number%s, not %s", field->name,
                   fabs(number) > 0x1p53 ? " below 2^53" : "", tec_number_text(number).text);
}

static bool load_choice(const Field *field, const char *const *choices, int *out) {
  TecReader *reader = field->reader;
  if (!tec_node_expect(reader->diagnostics, field->node, TEC_NODE_SCALAR, field->name))
    return false;
  TecNames names = {0};
  for (int i = 0; choices[i]; i++) {
    if (g_ascii_strcasecmp(choices[i], field->node->text) == 0) {
      *out = i;
      return true;
    }
    TEC_APPEND(reader->arena, names, choices[i]);
  }
  return tec_error(reader->diagnostics, field->node->place, "%s cannot be `%s`%s", field->name,
                   field->node->text, tec_suggest(reader->arena, field->node->text, names));
}

static bool load_flag(const Field *field, bool *out) {
  static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
  int word = 0;
  bool ok = load_choice(field, WORDS, &word);
  *out = word % 2;
  return ok;
}

static bool load_words(const Field *field, TecNames *out) {
  TecReader *reader = field->reader;
  bool ok = true;
  TEC_EACH(item, tec_node_as_list(reader->arena, field->node)->children) {
    ok &= tec_node_expect(reader->diagnostics, item->value, TEC_NODE_SCALAR, field->name);
    TEC_APPEND(reader->arena, *out, item->value->text);
  }
  return ok;
}

static bool load_entries(const Field *field, TecEntries *out) {
  TecReader *reader = field->reader;
  bool ok = true;
  const TecNode *node = field->node;
  TEC_EACH(item,
           (node->kind == TEC_NODE_MAP ? node : tec_node_as_list(reader->arena, node))->children) {
    const TecNode *name = item->key ? item->key : item->value;
    // Dots are allowed, since an entry may stand for an address.
    g_autofree char *plain = g_strdelimit(g_strdup(name->text), ".", '_');
    TecNode undotted = *name;
    undotted.text = plain;
    TecEntry entry = {name->text, name->place, NULL};
    if (item->key) entry.value = tec_read_expression(reader, item->value);
    ok &= tec_read_name(reader, &undotted, "a variable") && (!item->key || entry.value);
    TEC_APPEND(reader->arena, *out, entry);
  }
  return ok;
}

static bool load_timeline(const Field *field, TecTimeline *out) {
  TecReader *reader = field->reader;
  if (!tec_node_expect(reader->diagnostics, field->node, TEC_NODE_MAP, field->name)) return false;
  bool ok = true;
  TEC_EACH(item, field->node->children) {
    TecParam time = {field->param->key, .kind = TEC_NUMBER, .unit = TEC_TIME,
                     .range = TEC_NON_NEGATIVE};
    TecMoment moment = {.value = tec_read_expression(reader, item->value)};
    ok &= tec_load_value(reader, item->key, time, &moment.time) && moment.value;
    if (ok && out->count > 0 && moment.time <= out->items[out->count - 1].time) {
      ok = tec_error(reader->diagnostics, item->key->place, "the times of %s must rise",
                     field->name);
    }
    TEC_APPEND(reader->arena, *out, moment);
  }
  return ok;
}

static bool load_group(const Field *field, void *out) {
  TecReader *reader = field->reader;
  Field inner = *field;
  inner.loading.what = field->name;
  inner.loading.place = field->node->place;
  inner.loading.shared = NULL;
  if (field->loading.path) {
    inner.loading.path = tec_format(reader->arena, "%s.%s", field->loading.path, field->param->key);
  }
  if (field->node->kind == TEC_NODE_MAP)
    return load_table(&inner, field->node, field->param->fields, out);
  TecNode *map = tec_node_new(reader->arena, TEC_NODE_MAP, field->node->place);
  tec_node_put(reader->arena, map, field->param->fields->key, field->node);
  return load_table(&inner, map, field->param->fields, out);
}

static bool load_groups(const Field *field, void *out) {
  const TecNode *list = tec_node_as_list(field->reader->arena, field->node);
  TEC_LIST(char)
  groups = {tec_alloc(field->reader->arena, list->children.count * field->param->size),
            list->children.count};
  bool ok = true;
  for (size_t i = 0; i < groups.count; i++) {
    Field item = *field;
    item.node = list->children.items[i].value;
    item.loading = (TecLoading){0};
    ok &= load_group(&item, groups.items + i * field->param->size);
  }
  memcpy(out, &groups, sizeof groups);
  return ok;
}

static bool load_field(const Field *field, void *out) {
  TecReader *reader = field->reader;
  const TecNode *node = field->node;
  TecCompilation constants = tec_reader_compilation(reader, 0);
  const TecExpr *expr = NULL;
  const TecFile *file = NULL;
  switch (field->param->kind) {
    case TEC_NUMBER:
      return load_number(field, out);
    case TEC_INTEGER:
      return load_integer(field, out);
    case TEC_FLAG:
      return load_flag(field, out);
    case TEC_CHOICE:
      return load_choice(field, field->param->choices, out);
    case TEC_TEXT:
      *(const char **)out = node->text;
      return tec_node_expect(reader->diagnostics, node, TEC_NODE_SCALAR, field->name);
    case TEC_WORDS:
      return load_words(field, out);
    case TEC_SHAPE:
      expr = read_expression(field);
      return expr && tec_evaluate_shape(&constants, expr, out);
    case TEC_EXPRESSION:
      expr = read_expression(field);
      *(const TecExpr **)out = expr;
      return expr != NULL;
    case TEC_STATEMENTS:
      return tec_read_statements(reader, node, out);
    case TEC_ENTRIES:
      return load_entries(field, out);
    case TEC_TIMELINE:
      return load_timeline(field, out);
    case TEC_GROUP:
      return load_group(field, out);
    case TEC_GROUPS:
      return load_groups(field, out);
    case TEC_FILE:
      file = tec_read_file(reader, node);
      *(const TecSource **)out = file ? &file->source : NULL;
      return file != NULL;
    case TEC_NODE:
      *(const TecNode **)out = node;
      return node->kind != TEC_NODE_INVALID;
  }
  return false;
}

bool tec_load_value(TecReader *reader, const TecNode *node, TecParam param, void *out) {
  Field field = {reader, &param, node, .name = tec_format(reader->arena, "`%s`", param.key)};
  return load_field(&field, out);
}

static TecNames table_keys(TecArena *arena, const TecParam *table, const TecParam *shared) {
  TecNames keys = {0};
  for (; table && table->key; table++) TEC_APPEND(arena, keys, table->key);
  for (; shared && shared->key; shared++) TEC_APPEND(arena, keys, shared->key);
  return keys;
}

static bool check_keys(const Field *outer, const TecNode *map, const TecParam *table) {
  TecArena *arena = outer->reader->arena;
  bool ok = true;
  TEC_EACH(item, map->children) {
    const char *key = item->key->text;
    if (tec_find_param(table, key) || tec_find_param(outer->loading.shared, key)) continue;
    ok = tec_error(outer->reader->diagnostics, item->key->place, "unknown key `%s` in %s%s", key,
                   outer->loading.what,
                   tec_suggest(arena, key, table_keys(arena, table, outer->loading.shared)));
  }
  return ok;
}

// A missing key is not reported beside an unknown one, which is most likely its misspelling.
static bool load_fields(const Field *outer, const TecNode *map, const TecParam *table, void *out,
                        bool keys_are_known) {
  TecReader *reader = outer->reader;
  bool ok = keys_are_known;
  for (const TecParam *param = table; param && param->key; param++) {
    Field field = *outer;
    field.param = param;
    field.node = tec_node_get(map, param->key);
    field.is_default |= !field.node;
    const TecItem *item = tec_node_item(map, param->key);
    if (item && !field.node && !*item->value->text && param->kind != TEC_NODE) {
      ok = tec_error(reader->diagnostics, item->key->place, "`%s` has no value", param->key);
      continue;
    }
    if (!field.node && param->fallback) {
      field.node = tec_node_scalar(reader->arena, outer->loading.place, param->fallback);
    }
    if (field.node) {
      field.name = tec_format(reader->arena, "`%s`", param->key);
      ok &= load_field(&field, (char *)out + param->offset);
    } else if (param->required && keys_are_known) {
      ok = tec_error(reader->diagnostics, outer->loading.place, "%s needs `%s`: %s",
                     outer->loading.what, param->key, param->help);
    }
  }
  return ok;
}

static bool load_table(const Field *outer, const TecNode *map, const TecParam *table, void *out) {
  if (map && !tec_node_expect(outer->reader->diagnostics, map, TEC_NODE_MAP, outer->loading.what)) {
    return false;
  }
  return load_fields(outer, map, table, out, !map || check_keys(outer, map, table));
}

bool tec_load_params(TecReader *reader, const TecNode *map, const TecParam *table, void *out,
                     TecLoading loading) {
  return load_table(&(Field){reader, .loading = loading, .base = out}, map, table, out);
}

bool tec_load_shared(TecReader *reader, const TecNode *map, const TecParam *table, void *out,
                     TecLoading loading) {
  if (!tec_node_expect(reader->diagnostics, map, TEC_NODE_MAP, loading.what)) return false;
  return load_fields(&(Field){reader, .loading = loading, .base = out}, map, table, out, true);
}
