// A design is a list of axes, and its variants are every combination of one position on each.
#include "study/design.h"

#include <string.h>

#include "study/filter.h"
#include "study/identity.h"
#include "study/span.h"

enum { MOST_FOLLOWED = 200 };

// The values of one parameter along an axis.
typedef struct {
  const TecNode *key;
  TecSweep sweep;
  size_t axis;
  bool is_labelled;
  const TecNode *values;  // once the study is known to be within the limits
} Column;

typedef struct {
  TecStudy *study;
  TEC_LIST(size_t) lengths;  // by axis; axis 0 is that of the named variants
  TEC_LIST(Column) columns;
} Axes;

const TecNode *tec_option_node(TecStudy *study, const char *option, const char *text, size_t skip) {
  TecArena *arena = study->arena;
  TecSource *source = tec_copy(
      arena, &(TecSource){option, tec_format(arena, "%s", text), strlen(text)}, sizeof *source);
  const char *value = source->text + skip;
  if (!strchr("[{\"'", *value) || !*value) {
    TecPlace place = {source, 1, .column = (uint32_t)skip + 1};
    return strcmp(value, "null") == 0 ? tec_node_new(arena, TEC_NODE_NULL, place)
                                      : tec_node_scalar(arena, place, value);
  }
  // Blanking what comes before the value keeps the columns right; the line is restored for errors.
  const char *whole = source->text;
  source->text = tec_format(arena, "%*s%s", (int)skip, "", value);
  const TecNode *node = tec_parse_yaml(arena, study->reader.diagnostics, source);
  source->text = whole;
  return node ? node : tec_node_new(arena, TEC_NODE_INVALID, (TecPlace){0});
}

bool tec_check_param_name(TecStudy *study, const TecNode *key) {
  if (tec_node_item(study->spec->params, key->text)) return true;
  return tec_error(
      study->reader.diagnostics, key->place, "%s has no parameter `%s`%s", study->spec->name,
      key->text,
      tec_suggest(study->arena, key->text, tec_node_keys(study->arena, study->spec->params)));
}

const TecNode *tec_follow_param(const TecStudy *study, const TecNode *node) {
  for (int i = 0; node && node->text[0] == '$' && i < MOST_FOLLOWED; i++) {
    const TecNode *value = tec_node_get(study->spec->params, node->text + 1);
    if (!value) break;
    node = value;
  }
  return node;
}

void tec_label_add(GString *label, const char *name, const TecNode *value) {
  g_string_append_printf(label, "%s%s=", label->len ? ", " : "", name);
  tec_node_write_plain(label, value);
}

static Column *find_column(const Axes *axes, const char *name) {
  TEC_EACH(column, axes->columns) {
    if (strcmp(column->key->text, name) == 0) return column;
  }
  return NULL;
}

bool tec_some_variant_sets(const TecStudy *study, const char *name) {
  for (size_t i = 0; study->named && i < study->named->children.count; i++) {
    if (tec_node_item(study->named->children.items[i].value, name)) return true;
  }
  return false;
}

static const TecNode *as_map(TecStudy *study, const TecNode *node, const char *what) {
  node = tec_follow_param(study, node);
  return node && tec_node_expect(study->reader.diagnostics, node, TEC_NODE_MAP, what) ? node : NULL;
}

static void add_named(Axes *axes, const TecNode *variants) {
  TecStudy *study = axes->study;
  variants = as_map(study, variants, "`variants`");
  size_t count = variants ? variants->children.count : 0;
  TEC_APPEND(study->arena, axes->lengths, MAX(count, 1));
  if (count == 0) return;
  TecNode *named = tec_node_new(study->arena, TEC_NODE_MAP, variants->place);
  TEC_EACH(item, variants->children) {
    const TecNode *values =
        item->value->kind == TEC_NODE_NULL ? NULL : as_map(study, item->value, "a variant");
    if (!values) values = tec_node_new(study->arena, TEC_NODE_MAP, item->key->place);
    TEC_EACH(value, values->children) tec_check_param_name(study, value->key);
    tec_node_add(study->arena, named, item->key, values);
  }
  study->named = named;
}

// Adds a parameter to the last axis, or with `starts_axis` to a new one.
static bool add_column(Axes *axes, const TecSwept *swept, bool starts_axis) {
  TecStudy *study = axes->study;
  TecDiagnostics *diagnostics = study->reader.diagnostics;
  const char *name = swept->key->text;
  if (!tec_check_param_name(study, swept->key)) return false;
  if (find_column(axes, name) || tec_some_variant_sets(study, name))
    return tec_error(diagnostics, swept->key->place, "the study already varies `%s`", name);
  if (starts_axis) TEC_APPEND(study->arena, axes->lengths, swept->sweep.count);
  size_t axis = axes->lengths.count - 1;
  if (swept->sweep.count != axes->lengths.items[axis]) {
    return tec_error(diagnostics, swept->key->place,
                     "`%s` has %zu values, but is zipped with a list of %zu", name,
                     swept->sweep.count, axes->lengths.items[axis]);
  }
  TEC_APPEND(study->arena, axes->columns,
             (Column){swept->key, swept->sweep, axis, .is_labelled = true});
  return true;
}

static void add_columns(Axes *axes, TecSweeps sweeps, bool are_zipped) {
  bool has_axis = false;
  TEC_EACH(swept, sweeps) has_axis |= add_column(axes, swept, !are_zipped || !has_axis);
}

static TecSweeps read_sweeps(TecStudy *study, const TecNode *node, const char *what) {
  const TecNode *map = as_map(study, node, what);
  TecSweeps sweeps = {0};
  for (size_t i = 0; map && i < map->children.count; i++) {
    TecSwept swept = {.key = map->children.items[i].key};
    if (tec_read_sweep(study, map->children.items[i].value, &swept.sweep))
      TEC_APPEND(study->arena, sweeps, swept);
  }
  return sweeps;
}

static bool is_default(TecStudy *study, const char *name, const TecNode *value) {
  return !value->unbound && !tec_node_item(study->spec->params, name)->value->unbound &&
         tec_same_value(&study->reader, value, tec_scope_value(study->scope, name));
}

// A list or a range sweeps the parameter, unless its default is of that kind too.
static bool read_setting(TecStudy *study, const char *name, const TecNode *value, TecSweep *sweep) {
  const TecNode *usual = tec_follow_param(study, tec_node_get(study->spec->params, name));
  if ((value->kind == TEC_NODE_LIST || tec_node_item(value, "from")) &&
      (!usual || usual->kind != value->kind))
    return tec_read_sweep(study, value, sweep);
  TecNode *single = tec_node_new(study->arena, TEC_NODE_LIST, value->place);
  tec_node_add(study->arena, single, NULL, value);
  return tec_read_sweep(study, single, sweep);
}

// Takes the parameter off the axis that it was on, and gives it its own.
static void add_setting(Axes *axes, const char *setting) {
  TecStudy *study = axes->study;
  size_t length = strcspn(setting, "=");
  TecPlace place = tec_option_node(study, "--set", setting, 0)->place;
  if (length == 0 || setting[length] == '\0' || setting[length + 1] == '\0') {
    tec_error(study->reader.diagnostics, place, "expected NAME=VALUE");
    return;
  }
  const char *name = g_strstrip(tec_format(study->arena, "%.*s", (int)length, setting));
  const TecNode *key = tec_node_scalar(study->arena, place, name);
  const TecNode *value =
      tec_option_node(study, "--set", setting, length + 1 + strspn(setting + length + 1, " "));
  TecSweep sweep;
  if (!tec_check_param_name(study, key) || !read_setting(study, name, value, &sweep)) return;
  Column *old = find_column(axes, name);
  Column column = {
      key, sweep, axes->lengths.count,
      .is_labelled = old || tec_some_variant_sets(study, name) || !is_default(study, name, value)};
  TEC_APPEND(study->arena, axes->lengths, sweep.count);
  if (!old) {
    TEC_APPEND(study->arena, axes->columns, column);
    return;
  }
  size_t left_axis = old->axis;
  *old = column;
  bool is_used = false;
  TEC_EACH(other, axes->columns) is_used |= other->axis == left_axis;
  if (!is_used) axes->lengths.items[left_axis] = 1;
}

// Labels follow the order of `params`, wherever the values come from.
static void sort_columns(Axes *axes) {
  Axes sorted = {0};
  TecStudy *study = axes->study;
  TEC_EACH(name, tec_node_keys(study->arena, study->spec->params)) {
    const Column *column = find_column(axes, *name);
    if (column) TEC_APPEND(study->arena, sorted.columns, *column);
  }
  axes->columns = sorted.columns;
}

static TecVariant make_variant(const Axes *axes, const size_t *positions) {
  TecStudy *study = axes->study;
  TecNode *overrides = tec_node_new(study->arena, TEC_NODE_MAP, study->spec->root->place);
  const TecItem *named = study->named ? &study->named->children.items[positions[0]] : NULL;
  g_autoptr(GString) label = g_string_new(named ? named->key->text : "");
  TEC_EACH(column, axes->columns) {
    const TecNode *value = column->values->children.items[positions[column->axis]].value;
    tec_node_add(study->arena, overrides, column->key, value);
    if (column->is_labelled) tec_label_add(label, column->key->text, value);
  }
  for (size_t i = 0; named && i < named->value->children.count; i++) {
    const TecItem *item = &named->value->children.items[i];
    if (!tec_node_item(overrides, item->key->text))
      tec_node_add(study->arena, overrides, item->key, item->value);
  }
  return (TecVariant){
      overrides, named ? named->key->text : NULL,
      .label = tec_format(study->arena, "%s", label->len ? label->str : TEC_DEFAULT_LABEL)};
}

static void combine(const Axes *axes, size_t total, const TecNode *exclude) {
  TecStudy *study = axes->study;
  const TecNode *filters = tec_node_as_list(study->arena, tec_follow_param(study, exclude));
  bool are_valid = true;
  TEC_EACH(filter, filters->children) are_valid &= tec_check_filter(study, filter->value);
  TEC_EACH(column, axes->columns) column->values = tec_sweep_values(study->arena, &column->sweep);
  size_t *positions = TEC_NEW_ARRAY(study->arena, size_t, axes->lengths.count);
  for (size_t number = 0; number < total; number++) {
    TecVariant variant = make_variant(axes, positions);
    bool is_excluded = false;
    TEC_EACH(filter, filters->children)
      is_excluded |= are_valid && tec_filter_matches(study, filter->value, &variant);
    if (!is_excluded) TEC_APPEND(study->arena, study->variants, variant);
    for (size_t axis = axes->lengths.count;
         axis-- > 0 && ++positions[axis] == axes->lengths.items[axis];) {
      positions[axis] = 0;
    }
  }
  if (study->variants.count == 0)
    tec_error(study->reader.diagnostics, filters->place, "this excludes every variant");
}

void tec_design_variants(TecStudy *study, const TecDesign *design) {
  Axes axes = {study};
  add_named(&axes, design->variants);
  add_columns(&axes, read_sweeps(study, design->grid, "`grid`"), false);
  TEC_EACH(group, tec_node_as_list(study->arena, tec_follow_param(study, design->zip))->children)
    add_columns(&axes, read_sweeps(study, group->value, "`zip`"), true);
  if (design->random) add_columns(&axes, tec_read_sample(study, design->random, false), true);
  if (design->sobol) add_columns(&axes, tec_read_sample(study, design->sobol, true), true);
  for (const char *const *setting = study->options.settings; setting && *setting; setting++)
    add_setting(&axes, *setting);
  sort_columns(&axes);
  double total = 1;
  TEC_EACH(length, axes.lengths) total *= (double)*length;
  const TecNode *whole = study->spec->study ? study->spec->study : study->spec->root;
  if (tec_check_size(study, total, whole->place)) combine(&axes, (size_t)total, design->exclude);
}
