// Names, parameters and sizes: read from JSON, and written for a spec.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "import/cosivina_model.h"

void tec_cosivina_error(const CosivinaElement *element, const char *format, ...) {
  GString *errors = element->model->errors;
  size_t start = errors->len;
  g_string_append_printf(errors, "%s: element `%.80s` ", element->model->path, element->label);
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(errors, format, arguments);
  va_end(arguments);
  for (size_t i = start; i < errors->len; i++) {
    if (g_ascii_iscntrl(errors->str[i])) errors->str[i] = '?';
  }
  g_string_append_c(errors, '\n');
}

const char *tec_cosivina_name(CosivinaModel *model, const char *text) {
  enum { LONGEST = 60 };
  g_autoptr(GString) name = g_string_new("");
  for (; *text && name->len < LONGEST; text++) {
    if (g_ascii_isalnum(*text)) {
      g_string_append_c(name, *text);
    } else if (name->len > 0 && name->str[name->len - 1] != '_') {
      g_string_append_c(name, '_');
    }
    if (text[0] == '-' && text[1] == '>') g_string_append(name, "to_");
  }
  if (g_str_has_suffix(name->str, "_")) g_string_truncate(name, name->len - 1);
  if (!g_ascii_isalpha(name->str[0])) g_string_prepend(name, name->len ? "element_" : "element");
  char *wanted = tec_format(model->arena, "%s", name->str);
  char *given = wanted;
  size_t uses = GPOINTER_TO_SIZE(g_hash_table_lookup(model->names, wanted));
  while (g_hash_table_contains(model->names, given))
    given = tec_format(model->arena, "%s_%zu", wanted, ++uses);
  g_hash_table_insert(model->names, wanted, GSIZE_TO_POINTER(uses));
  g_hash_table_insert(model->names, given, GSIZE_TO_POINTER(1));
  return given;
}

void tec_cosivina_flatten(json_t *value, json_t *items) {
  for (size_t i = 0; i < json_array_size(value); i++)
    tec_cosivina_flatten(json_array_get(value, i), items);
  if (value && !json_is_array(value) && !json_is_null(value)) json_array_append(items, value);
}

// JSONlab writes flags as numbers, and infinities as text.
static double number_in(const json_t *value) {
  if (json_is_number(value)) return json_number_value(value);
  if (json_is_boolean(value)) return json_is_true(value);
  if (g_strcmp0(json_string_value(value), "_Inf_") == 0) return INFINITY;
  return g_strcmp0(json_string_value(value), "-_Inf_") == 0 ? -INFINITY : NAN;
}

CosivinaNumbers tec_cosivina_numbers(CosivinaElement *element, const char *key) {
  json_t *value = json_object_get(json_object_get(element->json, "param"), key);
  json_object_del(element->unread, key);
  CosivinaNumbers numbers = {0};
  if (!value) tec_cosivina_error(element, "lacks the parameter `%s`", key);
  json_t *items = json_array();
  tec_cosivina_flatten(value, items);
  for (size_t i = 0; i < json_array_size(items); i++) {
    double number = number_in(json_array_get(items, i));
    if (isnan(number)) {
      tec_cosivina_error(element, "has something other than numbers in `%s`", key);
      numbers.count = 0;
      break;
    }
    TEC_APPEND(element->model->arena, numbers, number);
  }
  json_decref(items);
  return numbers;
}

double tec_cosivina_number(CosivinaElement *element, const char *key, double fallback) {
  if (!isnan(fallback) && !json_object_get(json_object_get(element->json, "param"), key))
    return fallback;
  size_t errors = element->model->errors->len;
  CosivinaNumbers numbers = tec_cosivina_numbers(element, key);
  if (numbers.count == 1) return numbers.items[0];
  if (element->model->errors->len == errors)
    tec_cosivina_error(element, "needs one number for `%s`, not %zu", key, numbers.count);
  return 1;
}

TecShape tec_cosivina_shape(CosivinaSize size) {
  TecShape shape = {0};
  for (size_t i = 0; i < COSIVINA_DIMENSIONS; i++) {
    if (size.lengths[i] > 1) shape.axes[shape.rank++] = size.lengths[i];
  }
  return shape.rank > 0 ? shape : TEC_VECTOR(1);
}

const char *tec_cosivina_list(TecArena *arena, const double *values, size_t count) {
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%s%s", i ? ", " : "", tec_number_text(values[i]).text);
  return tec_format(arena, count == 1 ? "%s" : "[%s]", text->str);
}

const char *tec_cosivina_shape_text(TecArena *arena, CosivinaSize size) {
  TecShape shape = tec_cosivina_shape(size);
  double lengths[COSIVINA_DIMENSIONS] = {0};
  for (size_t axis = 0; axis < shape.rank; axis++) lengths[axis] = (double)shape.axes[axis];
  return tec_cosivina_list(arena, lengths, shape.rank);
}

const char *tec_cosivina_axes(TecArena *arena, CosivinaSize size,
                              const bool chosen[COSIVINA_DIMENSIONS]) {
  double axes[COSIVINA_DIMENSIONS] = {0};
  size_t count = 0;
  for (size_t i = 0, axis = 0; i < COSIVINA_DIMENSIONS; i++) {
    if (size.lengths[i] == 1) continue;
    if (chosen[i]) axes[count++] = (double)axis;
    axis++;
  }
  return count > 0 ? tec_cosivina_list(arena, axes, count) : NULL;
}
