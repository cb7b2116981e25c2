#include "study/filter.h"

#include <string.h>

#include "study/design.h"
#include "study/identity.h"

const TecScope *tec_variant_scope(const TecStudy *study, const TecVariant *variant, TecArena *arena,
                                  TecReader *reader) {
  *reader = (TecReader){arena, study->reader.diagnostics, .files = study->reader.files};
  return tec_scope_new(reader, NULL, "", study->spec->params, variant->overrides);
}

const TecNode *tec_filter_names(const TecStudy *study, const TecNode *filter) {
  if (filter->kind == TEC_NODE_SCALAR) return filter->unbound ? NULL : filter;
  return tec_node_item(study->spec->params, "variant") ? NULL : tec_node_get(filter, "variant");
}

// NULL after reporting why it is no condition.
static const double *evaluate(TecReader *reader, const TecScope *scope, const TecNode *condition) {
  const TecExpr *expr = tec_read_expression(reader, tec_bind(reader, condition, scope));
  TecCompilation compilation = tec_reader_compilation(reader, 0);
  compilation.result_shape = &TEC_SCALAR;
  const TecProgram *program = expr ? tec_compile(&compilation, expr) : NULL;
  return program ? tec_program_constant(program) : NULL;
}

static bool check_name(TecStudy *study, const TecNode *name) {
  if (tec_node_item(study->named, name->text)) return true;
  return tec_error(study->reader.diagnostics, name->place, "no variant is named `%s`%s", name->text,
                   study->named ? tec_suggest(study->arena, name->text,
                                              tec_node_keys(study->arena, study->named))
                                : "; write `{parameter: value}`, or a condition on `$names`");
}

bool tec_check_filter(TecStudy *study, const TecNode *filter) {
  TecReader *reader = &study->reader;
  const TecNode *names = tec_filter_names(study, filter);
  bool ok = true;
  TEC_EACH(name, tec_node_as_list(study->arena, names)->children)
    ok &= check_name(study, name->value);
  if (filter->kind == TEC_NODE_SCALAR)
    return names ? ok : evaluate(reader, study->scope, filter) != NULL;
  if (!tec_node_expect(reader->diagnostics, filter, TEC_NODE_MAP, "a choice of variants"))
    return false;
  TEC_EACH(item, filter->children)
    ok &= item->value == names || tec_check_param_name(study, item->key);
  tec_bind(reader, filter, study->scope);
  return ok;
}

// A list matches a parameter that equals it, or any of its items.
static bool value_matches(TecReader *reader, const TecNode *actual, const TecNode *wanted) {
  bool found = actual && tec_same_value(reader, actual, wanted);
  TEC_EACH(option, wanted->children)
    found |= actual && !option->key && tec_same_value(reader, actual, option->value);
  return found;
}

bool tec_filter_matches(const TecStudy *study, const TecNode *filter, const TecVariant *variant) {
  if (!filter) return true;
  g_autoptr(TecArena) arena = tec_arena_new();
  const TecNode *names = tec_filter_names(study, filter);
  bool matches = !names;
  TEC_EACH(name, tec_node_as_list(arena, names)->children)
    matches |= g_strcmp0(name->value->text, variant->name) == 0;
  TecReader reader;
  const TecScope *scope = tec_variant_scope(study, variant, arena, &reader);
  if (filter->kind == TEC_NODE_SCALAR && !names) {
    const double *truth = evaluate(&reader, scope, filter);
    return truth && *truth != 0;
  }
  TEC_EACH(item, filter->children) {
    if (!matches || item->value == names) continue;
    matches = value_matches(&reader, tec_scope_value(scope, item->key->text),
                            tec_bind(&reader, item->value, scope));
  }
  return matches;
}
