// The JSON Schema of specs, in draft 7, which every YAML editor reads. Wherever a spec has a value
// it may have `null` or a `$parameter` instead, which only `tectum check` can follow.
#include "schema.h"

#include <stdio.h>
#include <string.h>

#include "plugins.h"
#include "study/expect.h"

static const char *const KIND_NAMES[] = {"section", "block", "metric", "module"};

static const char VALUE_DEFINITIONS[] =
    "{'deferred': {'type': ['string', 'null'], 'pattern': '[$]'},"
    " 'text': {'type': ['string', 'number', 'boolean', 'null']},"
    " 'flag': {'anyOf': [{'type': 'boolean'}, {'enum': ['yes', 'no', 'on', 'off', 0, 1]},"
    "                    {'$ref': '#/definitions/deferred'}]},"
    " 'expression': {'items': {'$ref': '#/definitions/expression'}, 'minItems': 1,"
    "                'required': ['file'], 'additionalProperties': false,"
    "                'properties': {'file': {'description': 'a table of numbers'},"
    "                               'columns': {'description': 'which of its columns'}}},"
    " 'statements': {'type': ['string', 'array', 'null'],"
    "                'items': {'$ref': '#/definitions/statements'}},"
    " 'entries': {'type': ['string', 'array', 'object', 'null'],"
    "             'additionalProperties': {'$ref': '#/definitions/expression'}},"
    " 'timeline': {'type': ['object', 'string', 'null'], 'pattern': '[$]',"
    "              'additionalProperties': {'$ref': '#/definitions/expression'}}}";

static json_t *reference(const char *name) {
  return json_pack("{s s+}", "$ref", "#/definitions/", name);
}

static const char *definition_name(const Catalogue *catalogue, const Topic *topic) {
  return tec_format(catalogue->arena, "%s.%s", KIND_NAMES[topic->kind], topic->type.name);
}

// These take ownership of their arguments, and return the object.
static json_t *with(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value);
  return object;
}

static json_t *either(json_t *first, json_t *second) {
  return json_pack("{s [oo]}", "anyOf", first, second);
}

static json_t *container(const char *type, const char *keyword, json_t *contents) {
  return json_pack("{s [sss] s s s o}", "type", type, "string", "null", "pattern", "[$]", keyword,
                   contents);
}

static json_t *one_or_list(json_t *item) {
  return either(json_pack("{s s s O}", "type", "array", "items", item), item);
}

static json_t *word_schema(json_t *words) {
  return either(json_pack("{s o}", "enum", words), reference("deferred"));
}

static json_t *number_schema(const TecParam *param) {
  json_t *schema = json_pack("{s [sss]}", "type", param->kind == TEC_INTEGER ? "integer" : "number",
                             "string", "null");
  if (param->range != TEC_ANY)
    with(schema, param->range == TEC_POSITIVE ? "exclusiveMinimum" : "minimum", json_integer(0));
  return param->range == TEC_FRACTION ? with(schema, "maximum", json_integer(1)) : schema;
}

static json_t *mapping_schema(const Catalogue *catalogue, const TecParam *table);

static json_t *value_schema(const Catalogue *catalogue, const TecParam *param) {
  json_t *part = NULL;
  switch (param->kind) {
    case TEC_NUMBER:
    case TEC_INTEGER:
      return number_schema(param);
    case TEC_FLAG:
      return reference("flag");
    case TEC_CHOICE:
      part = json_array();
      for (const char *const *choice = param->choices; *choice; choice++)
        json_array_append_new(part, json_string(*choice));
      return word_schema(part);
    case TEC_TEXT:
    case TEC_FILE:
      return reference("text");
    case TEC_WORDS:
      return one_or_list(reference("text"));
    case TEC_SHAPE:
    case TEC_EXPRESSION:
      return reference("expression");
    case TEC_STATEMENTS:
      return reference("statements");
    case TEC_ENTRIES:
      return reference("entries");
    case TEC_TIMELINE:
      return reference("timeline");
    case TEC_GROUP:
    case TEC_GROUPS:
      part =
          either(mapping_schema(catalogue, param->fields), value_schema(catalogue, param->fields));
      return param->kind == TEC_GROUP ? part : one_or_list(part);
    case TEC_NODE:
      if (!param->fields) break;
      part = mapping_schema(catalogue, param->fields);
      json_object_del(part, "type");
      json_object_del(part, "pattern");
      return part;
  }
  return json_object();
}

static json_t *described(const Catalogue *catalogue, json_t *schema, const TecParam *param) {
  const char *meaning = param_meaning(catalogue->arena, param);
  if (param->fallback)
    meaning = tec_format(catalogue->arena, "%s%sby default %s", meaning, *meaning ? "; " : "",
                         param->fallback);
  return *meaning ? with(schema, "description", json_string(meaning)) : schema;
}

static void add_keys(const Catalogue *catalogue, json_t *mapping, const TecParam *table) {
  for (const TecParam *param = table; param && param->key; param++) {
    with(json_object_get(mapping, "properties"), param->key,
         described(catalogue, value_schema(catalogue, param), param));
    if (!param->required) continue;
    if (!json_object_get(mapping, "required")) with(mapping, "required", json_array());
    json_array_append_new(json_object_get(mapping, "required"), json_string(param->key));
  }
}

static json_t *mapping_schema(const Catalogue *catalogue, const TecParam *table) {
  json_t *mapping =
      with(container("object", "additionalProperties", json_false()), "properties", json_object());
  add_keys(catalogue, mapping, table);
  return mapping;
}

// The keys that all blocks, or all metrics, share are checked by their section.
static json_t *type_schema(const Catalogue *catalogue, const Topic *topic) {
  bool is_metric = topic->kind == TOPIC_METRIC;
  json_t *schema = mapping_schema(catalogue, topic->type.params);
  for (const TecPort *port = topic->type.inputs; is_metric && port && port->name; port++) {
    add_keys(catalogue, schema,
             (const TecParam[]){{port->name, .kind = TEC_TEXT,
                                 .required = port->flags & TEC_REQUIRED, .help = port->help},
                                {0}});
  }
  json_t *properties = json_object_get(schema, "properties");
  for (const TecParam *shared = is_metric ? tec_metric_keys : tec_block_keys; shared->key; shared++)
    with(properties, shared->key, json_object());
  return with(schema, "description", json_string(topic->type.help));
}

static bool is_type_for(const Topic *topic, bool metric) {
  return topic->kind != TOPIC_SECTION && (topic->kind == TOPIC_METRIC) == metric;
}

static json_t *type_names(const Catalogue *catalogue, bool metric) {
  json_t *names = metric ? json_pack("[s]", "expression") : json_array();
  json_t *help =
      metric ? json_pack("[s]", "An expression of other metrics, as `value`.") : json_array();
  TEC_EACH(topic, catalogue->topics) {
    if (!is_type_for(topic, metric)) continue;
    json_array_append_new(names, json_string(topic->type.name));
    json_array_append_new(help, json_string(topic->type.help));
  }
  return json_pack("{s o s o}", "enum", names, "enumDescriptions", help);
}

// A block's `type` may also be a module of the spec's own, which takes any keys.
static void dispatch_on_type(const Catalogue *catalogue, json_t *section, bool metric) {
  json_t *cases = json_array();
  TEC_EACH(topic, catalogue->topics) {
    if (!is_type_for(topic, metric)) continue;
    json_t *condition = json_pack("{s s s [s] s {s {s s}}}", "type", "object", "required", "type",
                                  "properties", "type", "const", topic->type.name);
    json_array_append_new(cases, json_pack("{s o s o}", "if", condition, "then",
                                           reference(definition_name(catalogue, topic))));
  }
  json_object_del(section, "additionalProperties");
  with(section, "allOf", cases);
  json_t *type = json_object_get(json_object_get(section, "properties"), "type");
  json_object_update_new(
      type, metric ? either(reference("metric_types"), reference("deferred"))
                   : either(reference("block_types"), json_pack("{s s}", "type", "string")));
}

static json_t *carried_schema(const Catalogue *catalogue, const Carried *carried) {
  if (!carried->bare) return value_schema(catalogue, &carried->param);
  // Keys beside it may supply what the block requires.
  json_t *own = mapping_schema(catalogue, carried->type->params);
  json_object_del(own, "required");
  json_t *typed = json_pack("{s s s [s] s {s {s s}}}", "type", "object", "required", "type",
                            "properties", "type", "type", "string");
  with(typed, "allOf", json_pack("[o]", reference("section.block")));
  return json_pack("{s [ooo]}", "anyOf", own, value_schema(catalogue, carried->bare), typed);
}

static void define_carried(const Catalogue *catalogue, json_t *definitions) {
  TEC_EACH(carried, catalogue->carried) {
    const char *name = tec_format(catalogue->arena, "carried.%s", carried->param.key);
    const char *meaning = param_meaning(catalogue->arena, &carried->param);
    json_t *schema = json_object_get(definitions, name);
    if (schema) {
      meaning = tec_format(catalogue->arena, "%s\nor %s",
                           json_string_value(json_object_get(schema, "description")), meaning);
    } else {
      schema = json_pack("{s []}", "anyOf");
      with(definitions, name, schema);
    }
    with(schema, "description", json_string(meaning));
    json_array_append_new(json_object_get(schema, "anyOf"), carried_schema(catalogue, carried));
  }
}

static json_t *held_schema(const Catalogue *catalogue, const Topic *held) {
  json_t *item = reference(definition_name(catalogue, held));
  if (held->holding == HELD_ALONE) return item;
  if (held->holding == HELD_BY_NAME) return container("object", "additionalProperties", item);
  return held->type.params == tec_expectation_keys ? one_or_list(item)
                                                   : container("array", "items", item);
}

static json_t *section_schema(const Catalogue *catalogue, const Topic *topic) {
  const TecParam *keys = topic->type.params;
  json_t *schema = mapping_schema(catalogue, keys);
  json_t *properties = json_object_get(schema, "properties");
  TEC_EACH(held, catalogue->topics) {
    json_t *property = held->holder ? json_object_get(properties, held->holder) : NULL;
    if (property) json_object_update_new(property, held_schema(catalogue, held));
  }
  TEC_EACH(carried, catalogue->carried) {
    if (!topic->carries) break;
    with(properties, carried->param.key,
         reference(tec_format(catalogue->arena, "carried.%s", carried->param.key)));
  }
  if (keys == tec_block_keys || keys == tec_metric_keys)
    dispatch_on_type(catalogue, schema, keys == tec_metric_keys);
  if (keys == tec_probe_keys || keys == tec_metric_keys || keys == tec_expectation_keys) {
    with(schema, "type", json_pack("[sss]", "object", "string", "number"));
    json_object_del(schema, "pattern");
  }
  return schema;
}

static json_t *spec_schema(const Catalogue *catalogue) {
  g_autofree char *values = g_strdelimit(g_strdup(VALUE_DEFINITIONS), "'", '"');
  json_t *definitions = json_loads(values, 0, NULL);
  with(definitions, "block_types", type_names(catalogue, false));
  with(definitions, "metric_types", type_names(catalogue, true));
  define_carried(catalogue, definitions);
  TEC_EACH(topic, catalogue->topics) {
    with(definitions, definition_name(catalogue, topic),
         topic->kind == TOPIC_SECTION ? section_schema(catalogue, topic)
                                      : type_schema(catalogue, topic));
  }
  // Without modules of its own, a spec has only the types known here.
  json_t *has_modules = either(json_pack("{s [s]}", "required", "modules"),
                               json_pack("{s [s]}", "required", "include"));
  json_t *closed =
      json_pack("{s {s {s {s {s o}}}}}", "properties", "blocks", "additionalProperties",
                "properties", "type", either(reference("block_types"), reference("deferred")));
  return json_pack("{s s s s s s s [o] s {s o} s o s o}", "$schema",
                   "http://json-schema.org/draft-07/schema#", "title", "A Tectum experiment",
                   "type", "object", "allOf", reference("section.spec"), "if", "not", has_modules,
                   "then", closed, "definitions", definitions);
}

const char *schema_text(const Catalogue *catalogue) {
  json_t *schema = spec_schema(catalogue);
  g_autofree char *text = json_dumps(schema, JSON_INDENT(1));
  json_decref(schema);
  return tec_format(catalogue->arena, "%s\n", text);
}

static int schema(const Command *command, char ***words) {
  g_auto(GStrv) plugins = NULL;
  const GOptionEntry options[] = {PLUGIN_OPTION(&plugins), {0}};
  if (!parse_options(command, words, options, 0, 0)) return STATUS_USAGE;
  g_autoptr(TecArena) arena = tec_arena_new();
  const TecRegistry *registry = load_registry(arena, plugins);
  if (!registry) return STATUS_USAGE;
  Catalogue catalogue = catalogue_of(arena, registry);
  fputs(schema_text(&catalogue), stdout);
  return STATUS_OK;
}

const Command schema_command = {"schema", "", "Print the JSON Schema of specs, for editors",
                                schema};
