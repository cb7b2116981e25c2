// Blocks and connections. The order of updates becomes the choice of a field's output, or a delay.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "import/cosivina_model.h"

enum { RESTING_LEVEL, FULL_SUM, VERTICAL_SUM, HORIZONTAL_SUM };

void tec_cosivina_block(const CosivinaElement *element, const char *format, ...) {
  GString *blocks = element->model->blocks;
  g_string_append_printf(blocks, "  %s: {type: ", element->name);
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(blocks, format, arguments);
  va_end(arguments);
  g_string_append(blocks, "}\n");
}

static const char *size_text(TecArena *arena, CosivinaSize size) {
  const size_t *lengths = size.lengths;
  return tec_format(arena, lengths[2] > 1 ? "%zux%zux%zu" : "%zux%zu", lengths[0], lengths[1],
                    lengths[2]);
}

void tec_cosivina_connect(const CosivinaElement *reader, CosivinaSignal signal, const char *to,
                          CosivinaSize size) {
  TecArena *arena = reader->model->arena;
  bool given[COSIVINA_DIMENSIONS];
  bool repeats = false;
  for (size_t i = 0; i < COSIVINA_DIMENSIONS; i++) {
    given[i] = signal.size.lengths[i] == size.lengths[i];
    repeats |= !given[i];
    if (given[i] || signal.size.lengths[i] == 1) continue;
    tec_cosivina_error(reader, "takes %s values, but gets %s from `%s`", size_text(arena, size),
                       size_text(arena, signal.size), signal.address);
    return;
  }
  const char *axes = tec_cosivina_axes(arena, size, given);
  const char *shape = tec_cosivina_shape_text(arena, size);
  const char *spread = "";
  if (repeats && axes) {
    spread = tec_format(arena, ", ridge: {axes: %s, shape: %s}", axes, shape);
  } else if (repeats && !(reader->class->traits & COSIVINA_FIELD)) {
    spread = tec_format(arena, ", function: \"x*ones(%s)\"", shape);
  }
  g_string_append_printf(reader->model->connections, "  - {from: %s, to: %s%s%s}\n", signal.address,
                         to, spread, signal.keys);
}

static CosivinaSignal resting_level(CosivinaElement *field) {
  CosivinaModel *model = field->model;
  const char **name = &field->extras[RESTING_LEVEL];
  if (!*name) {
    *name = tec_cosivina_name(model, tec_format(model->arena, "%s h", field->name));
    g_string_append_printf(model->blocks, "  %s: {type: source, value: %s}\n", *name,
                           tec_number_text(tec_cosivina_number(field, "h", NAN)).text);
  }
  return (CosivinaSignal){*name, "", COSIVINA_ROW(1)};
}

// Names the sum, which tec_cosivina_write_sums makes once every reader has asked.
static CosivinaSignal sum_of_input(CosivinaElement *owner, size_t which) {
  static const char *const SUFFIXES[] = {
      [FULL_SUM] = "total", [VERTICAL_SUM] = "vertical", [HORIZONTAL_SUM] = "horizontal"};
  CosivinaModel *model = owner->model;
  if (!owner->extras[which]) {
    owner->extras[which] =
        tec_cosivina_name(model, tec_format(model->arena, "%s %s", owner->name, SUFFIXES[which]));
    TEC_APPEND(model->arena, model->sums, (CosivinaSum){owner, which});
  }
  size_t length = which == FULL_SUM ? 1 : owner->size.lengths[which == VERTICAL_SUM];
  return (CosivinaSignal){owner->extras[which], "", COSIVINA_ROW(length)};
}

// The list grows meanwhile if one sum reads another.
void tec_cosivina_write_sums(CosivinaModel *model) {
  for (size_t i = 0; i < model->sums.count; i++) {
    CosivinaElement *element = model->sums.items[i].owner;
    size_t which = model->sums.items[i].which;
    const char *name = element->extras[which];
    bool summed[] = {which != HORIZONTAL_SUM, which != VERTICAL_SUM, true};
    const char *axes = tec_cosivina_axes(model->arena, element->size, summed);
    g_string_append_printf(model->blocks, "  %s: {type: %s%s}\n", name,
                           axes ? "sum_over, axes: " : "sum", axes ? axes : "");
    tec_cosivina_connect(element, tec_cosivina_signal(element, 0), name, element->size);
  }
}

CosivinaSignal tec_cosivina_signal(CosivinaElement *reader, size_t input) {
  TecArena *arena = reader->model->arena;
  CosivinaElement *sender = reader->inputs.items[input].element;
  const char *component = reader->inputs.items[input].component;
  unsigned traits = sender->class->traits;
  bool is_output = strcmp(component, "output") == 0 && !(traits & COSIVINA_SILENT);
  bool is_earlier = sender < reader;
  bool has_lines = traits & COSIVINA_SUMS && sender->size.lengths[2] == 1;
  CosivinaSignal signal = {sender->name, "", sender->size};
  if (traits & COSIVINA_MATRIX) signal.size.lengths[0] = 1;
  if (traits & COSIVINA_FIELD && strcmp(component, "h") == 0) return resting_level(sender);
  if (traits & COSIVINA_FIELD && (is_output || strcmp(component, "activation") == 0)) {
    static const char *const PORTS[2][2] = {{".activation", ""}, {".next_activation", ".next"}};
    signal.address = tec_format(arena, "%s%s", sender->name, PORTS[is_earlier][is_output]);
    return signal;
  }
  if (traits & COSIVINA_SUMS && strcmp(component, "fullSum") == 0) {
    signal = sum_of_input(sender, FULL_SUM);
  } else if (has_lines && strcmp(component, "verticalSum") == 0) {
    signal = sum_of_input(sender, VERTICAL_SUM);
  } else if (has_lines && strcmp(component, "horizontalSum") == 0) {
    signal = sum_of_input(sender, HORIZONTAL_SUM);
  } else if (!is_output) {
    tec_cosivina_error(reader, "reads the component `%.80s` of `%.80s`, which cannot be imported",
                       component, sender->label);
  }
  if (!is_earlier && !(traits & COSIVINA_CONSTANT))
    signal.keys = tec_format(arena, ", delay: %s", tec_number_text(reader->model->dt).text);
  return signal;
}
