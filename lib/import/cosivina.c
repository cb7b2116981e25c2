// Reads the elements, has each write its part, and joins the parts.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "import/cosivina_model.h"

enum { MOST_BYTES = 32 << 20, MOST_ERROR_BYTES = 4000, USUAL_STEPS = 1000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef TEC_LIST(CosivinaElement) Elements;

static const char PREFACE[] =
    "# As in cosivina, positions count from 1 and the elements update one after another: `.next`\n"
    "# reads a field after its update, and a `delay` reads an element that comes later in the "
    "order.\n";

static void release_json(void *json) {
  json_decref(json);
}

static json_t *owned(TecArena *arena, json_t *json) {
  tec_arena_defer(arena, release_json, json);
  return json;
}

static const char *text_in(const json_t *object, const char *key, const char *otherwise) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : otherwise;
}

static void read_size(CosivinaElement *element) {
  element->size = COSIVINA_ROW(1);
  if (element->class->traits & COSIVINA_SCALAR) return;
  CosivinaNumbers lengths = tec_cosivina_numbers(element, "size");
  bool is_valid = lengths.count >= 1 && lengths.count <= COSIVINA_DIMENSIONS;
  double sites = 1;
  for (size_t i = 0; is_valid && i < lengths.count; i++) {
    double length = lengths.items[i];
    sites *= length;
    is_valid = length >= 1 && length == floor(length) && sites <= (double)TEC_MAX_ELEMENTS;
    if (is_valid) element->size.lengths[lengths.count == 1 ? 1 : i] = (size_t)length;
  }
  size_t rank = element->class->rank;
  if (!is_valid) {
    tec_cosivina_error(element, "needs a `size` of one to three lengths, with at most 2^27 sites");
  } else if (rank > 0 && rank != tec_cosivina_shape(element->size).rank) {
    tec_cosivina_error(element, "is a %s, so its `size` needs exactly %zu of its lengths above 1",
                       element->class->name, rank);
  }
}

static void read_element(CosivinaModel *model, json_t *json, size_t number,
                         CosivinaElement *element) {
  const char *label = text_in(json, "label", NULL);
  const char *class = text_in(json, "class", NULL);
  *element = (CosivinaElement){model, class ? tec_cosivina_class(class) : NULL,
                               label ? label : tec_format(model->arena, "number %zu", number),
                               .json = json};
  element->name = tec_cosivina_name(model, element->label);
  element->unread = owned(model->arena, json_copy(json_object_get(json, "param")));
  if (!label || !class || !json_is_object(element->unread)) {
    tec_cosivina_error(element, "needs a `label`, a `class` and a `param` object");
  } else if (!g_hash_table_insert(model->by_label, (void *)label, element)) {
    tec_cosivina_error(element, "has the label of an earlier one");
  } else if (!element->class) {
    tec_cosivina_error(element, "has the class `%.80s`, which cannot be imported", class);
  } else {
    read_size(element);
  }
}

static void read_inputs(CosivinaElement *element) {
  CosivinaModel *model = element->model;
  g_autoptr(json_t) inputs = json_array();
  tec_cosivina_flatten(json_object_get(element->json, "input"), inputs);
  for (size_t i = 0; i < json_array_size(inputs); i++) {
    const char *label = text_in(json_array_get(inputs, i), "label", "");
    CosivinaInput input = {g_hash_table_lookup(model->by_label, label),
                           text_in(json_array_get(inputs, i), "component", "output")};
    if (!input.element) tec_cosivina_error(element, "reads `%.80s`, which is no element", label);
    TEC_APPEND(model->arena, element->inputs, input);
  }
  const json_t *stated = json_object_get(element->json, "nInputs");
  int wanted = element->class->inputs;
  if (stated && json_number_value(stated) != (double)element->inputs.count) {
    tec_cosivina_error(element, "lists %zu inputs, which is not its `nInputs`",
                       element->inputs.count);
  } else if (wanted != COSIVINA_ANY_NUMBER && element->inputs.count != (size_t)wanted) {
    tec_cosivina_error(element, "has %zu inputs, but a %s takes %d", element->inputs.count,
                       element->class->name, wanted);
  }
}

static void write_element(CosivinaElement *element) {
  element->class->write(element);
  void *unread = json_object_iter(element->unread);
  if (unread) {
    tec_cosivina_error(element, "has the parameter `%.80s`, which cannot be imported",
                       json_object_iter_key(unread));
  }
}

static void translate(CosivinaModel *model, const json_t *items) {
  const GString *errors = model->errors;
  Elements elements = {0};
  for (size_t i = 0; i < json_array_size(items); i++)
    TEC_APPEND(model->arena, elements, (CosivinaElement){0});
  for (size_t i = 0; i < elements.count && errors->len < MOST_ERROR_BYTES; i++)
    read_element(model, json_array_get(items, i), i + 1, &elements.items[i]);
  void (*const passes[])(CosivinaElement *) = {read_inputs, write_element};
  for (size_t pass = 0; pass < TEC_COUNT(passes) && errors->len == 0; pass++) {
    for (size_t i = 0; i < elements.count && errors->len < MOST_ERROR_BYTES; i++)
      passes[pass](&elements.items[i]);
  }
  if (errors->len == 0) tec_cosivina_write_sums(model);
}

static void append_section(GString *text, const char *title, const GString *lines) {
  if (lines->len > 0) g_string_append_printf(text, "\n%s:\n%s", title, lines->str);
}

static char *join(CosivinaModel *model) {
  g_autofree char *stem = g_path_get_basename(model->path);
  char *extension = strrchr(stem, '.');
  if (extension) *extension = '\0';
  GString *text = g_string_new(PREFACE);
  g_string_append_printf(text, "name: %s\nabout: Imported from cosivina.\n",
                         tec_cosivina_name(model, stem));
  append_section(text, "params", model->params);
  g_string_append_printf(text, "\nrun: {duration: $duration, dt: %s}\n",
                         tec_number_text(model->dt).text);
  append_section(text, "blocks", model->blocks);
  append_section(text, "connections", model->connections);
  append_section(text, "probes", model->probes);
  return g_string_free(text, false);
}

static char *convert(const char *path, const json_t *items, double dt, double start,
                     GError **error) {
  static const char *const RESERVED[] = {"duration", "null", "Null", "NULL"};
  g_autoptr(TecArena) arena = tec_arena_new();
  g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) params = g_string_new("");
  g_autoptr(GString) blocks = g_string_new("");
  g_autoptr(GString) connections = g_string_new("");
  g_autoptr(GString) probes = g_string_new("");
  g_autoptr(GString) errors = g_string_new("");
  CosivinaModel model = {arena,  path,   dt,          start,  by_label, names,
                         params, blocks, connections, probes, errors};
  for (size_t i = 0; i < TEC_COUNT(RESERVED); i++) tec_cosivina_name(&model, RESERVED[i]);
  g_string_printf(params, "  duration: %s\n", tec_number_text(USUAL_STEPS * dt).text);
  translate(&model, items);
  if (errors->len == 0) return join(&model);
  tec_set_error(error, "%s", g_strchomp(errors->str));
  return NULL;
}

// NaN if the value is there but no number.
static double setting(const json_t *simulator, const char *key, double otherwise) {
  const json_t *value = json_object_get(simulator, key);
  if (!value) return otherwise;
  return json_is_number(value) ? json_number_value(value) : NAN;
}

char *tec_import_cosivina(const TecSource *source, GError **error) {
  if (source->length > MOST_BYTES) {
    tec_set_error(error, "%s: it is larger than the limit of 32 MiB", source->path);
    return NULL;
  }
  size_t mark = g_str_has_prefix(source->text, "\xEF\xBB\xBF") ? 3 : 0;
  json_error_t problem;
  g_autoptr(json_t) root = json_loadb(source->text + mark, source->length - mark,
                                      JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &problem);
  const json_t *simulator = json_object_get(root, "simulator");
  g_autoptr(json_t) items = json_array();
  tec_cosivina_flatten(json_object_get(simulator, "elements"), items);
  double dt = setting(simulator, "deltaT", 1);
  double start = setting(simulator, "tZero", 0);
  if (!root) {
    tec_set_error(error, "%s:%d:%d: this is not JSON in UTF-8: %s", source->path, problem.line,
                  problem.column, problem.text);
  } else if (json_array_size(items) == 0) {
    tec_set_error(error, "%s: this is no model from cosivina, which has `simulator.elements`",
                  source->path);
  } else if (!(dt > 0) || isnan(start)) {
    tec_set_error(error, "%s: `deltaT` must be a positive number, and `tZero` a number",
                  source->path);
  } else {
    return convert(source->path, items, dt, start, error);
  }
  return NULL;
}
