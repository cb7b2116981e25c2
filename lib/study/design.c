#include "study/design.h"

#include <string.h>

// One parameter and the values it takes.
typedef struct {
  const TecNode *key, *values;
} Axis;

typedef TEC_LIST(Axis) Axes;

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

static void set_axis(TecStudy *study, Axes *axes, Axis axis) {
  if (!tec_check_param_name(study, axis.key)) return;
  if (axis.values->children.count == 0) {
    tec_error(study->reader.diagnostics, axis.values->place, "`%s` has no values to take",
              axis.key->text);
    return;
  }
  TEC_EACH(other, *axes) {
    if (strcmp(other->key->text, axis.key->text) != 0) continue;
    *other = axis;
    return;
  }
  TEC_APPEND(study->arena, *axes, axis);
}

// A list sweeps the parameter, unless its default is a list too.
static void add_setting(TecStudy *study, Axes *axes, const char *setting) {
  size_t length = strcspn(setting, "=");
  const TecNode *whole = tec_option_node(study, "--set", setting, 0);
  if (length == 0 || setting[length] == '\0' || setting[length + 1] == '\0') {
    tec_error(study->reader.diagnostics, whole->place, "expected NAME=VALUE");
    return;
  }
  const TecNode *key =
      tec_node_scalar(study->arena, whole->place,
                      g_strstrip(tec_format(study->arena, "%.*s", (int)length, setting)));
  const TecNode *value =
      tec_option_node(study, "--set", setting, length + 1 + strspn(setting + length + 1, " "));
  const TecNode *usual = tec_node_get(study->spec->params, key->text);
  if (value->kind != TEC_NODE_LIST || (usual && usual->kind == TEC_NODE_LIST)) {
    TecNode *single = tec_node_new(study->arena, TEC_NODE_LIST, value->place);
    tec_node_add(study->arena, single, NULL, value);
    value = single;
  }
  set_axis(study, axes, (Axis){key, value});
}

static TecVariant make_variant(TecStudy *study, Axes axes, size_t number, size_t total) {
  TecNode *overrides = tec_node_new(study->arena, TEC_NODE_MAP, study->spec->root->place);
  g_autoptr(GString) label = g_string_new("");
  TEC_EACH(axis, axes) {
    size_t count = axis->values->children.count;
    total /= count;
    const TecNode *value = axis->values->children.items[number / total % count].value;
    tec_node_add(study->arena, overrides, axis->key, value);
    g_string_append_printf(label, "%s%s=", label->len ? ", " : "", axis->key->text);
    tec_node_write_plain(label, value);
  }
  return (TecVariant){overrides,
                      .label = tec_format(study->arena, "%s", label->len ? label->str : "default")};
}

void tec_design_variants(TecStudy *study, const TecNode *grid, const char *const *settings) {
  Axes axes = {0};
  grid = tec_bind_top(&study->reader, grid, study->scope);
  if (grid && tec_node_expect(study->reader.diagnostics, grid, TEC_NODE_MAP, "`grid`")) {
    TEC_EACH(item, grid->children) {
      const TecNode *values = tec_bind_top(&study->reader, item->value, study->scope);
      set_axis(study, &axes, (Axis){item->key, tec_node_as_list(study->arena, values)});
    }
  }
  for (; settings && *settings; settings++) add_setting(study, &axes, *settings);
  size_t total = 1;
  TEC_EACH(axis, axes) {
    total *= axis->values->children.count;
    if (total * MAX(study->seeds.count, 1) <= TEC_MOST_RUNS) continue;
    tec_error(study->reader.diagnostics, axis->key->place, "the study is past the limit of %d runs",
              TEC_MOST_RUNS);
    return;
  }
  for (size_t i = 0; i < total; i++)
    TEC_APPEND(study->arena, study->variants, make_variant(study, axes, i, total));
}
