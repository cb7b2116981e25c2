#include "study/expect.h"

#include <math.h>
#include <string.h>

#include "numeric/statistics.h"
#include "study/design.h"
#include "study/identity.h"

const TecParam tec_expectation_keys[] = {
    TEC_PARAM(TecExpectation, that, TEC_NODE, .required = true,
              .help = "a condition on the metrics, such as `mean(rmse) < 0.1`"),
    TEC_PARAM(TecExpectation, where, TEC_NODE,
              .help = "`parameter: value` pairs that pick the variants; by default all"),
    {0},
};

static const TecProgram *compile_claim(TecStudy *study, const TecNode *that, const TecScope *scope,
                                       TecVariables metrics) {
  const TecExpr *expr = tec_read_expression(&study->reader, tec_bind(&study->reader, that, scope));
  TecCompilation compilation = tec_reader_compilation(&study->reader, 0);
  compilation.variables = metrics;
  return expr ? tec_compile(&compilation, expr) : NULL;
}

// A metric may report more values than its own, as `name.suffix`.
static TecVariables declared_metrics(TecStudy *study, const TecNode *that) {
  TecReader *reader = &study->reader;
  TecNames names =
      tec_node_keys(study->arena, tec_bind_top(reader, study->spec->metrics, study->scope));
  TecExprs uses = {0};
  tec_expr_collect_names(study->arena,
                         tec_read_expression(reader, tec_bind(reader, that, study->scope)), &uses);
  TEC_EACH(use, uses) {
    const char *name = (*use)->name;
    const char *stem = tec_format(study->arena, "%.*s", (int)strcspn(name, "."), name);
    if (strchr(name, '.') && tec_names_find(names, stem) >= 0)
      TEC_APPEND(study->arena, names, name);
  }
  TecVariables variables = {0};
  TEC_EACH(name, names)
    TEC_APPEND(study->arena, variables,
               (TecVariable){*name, .shape = TEC_VECTOR(MAX(study->seeds.count, 1))});
  return variables;
}

void tec_read_expectations(TecStudy *study) {
  TecReader *reader = &study->reader;
  TEC_EACH(item, tec_node_as_list(study->arena, study->spec->expect)->children) {
    TecExpectation expectation = {.that = item->value};
    if (item->value->kind != TEC_NODE_SCALAR &&
        !tec_load_params(reader, item->value, tec_expectation_keys, &expectation,
                         (TecLoading){"an expectation", .place = item->value->place})) {
      continue;
    }
    if (expectation.where &&
        tec_node_expect(reader->diagnostics, expectation.where, TEC_NODE_MAP, "`where`")) {
      TEC_EACH(condition, expectation.where->children) tec_check_param_name(study, condition->key);
      tec_bind(reader, expectation.where, study->scope);
    }
    compile_claim(study, expectation.that, study->scope, declared_metrics(study, expectation.that));
    TEC_APPEND(study->arena, study->expectations, expectation);
  }
}

static bool same_value(TecStudy *study, const TecNode *a, const TecNode *b) {
  g_autoptr(GString) left = g_string_new("");
  g_autoptr(GString) right = g_string_new("");
  tec_write_value_json(left, &study->reader, a);
  tec_write_value_json(right, &study->reader, b);
  return g_string_equal(left, right);
}

// A list matches a parameter that equals it, or any of its items.
static bool matches(TecStudy *study, const TecNode *where, const TecScope *scope) {
  for (size_t i = 0; where && i < where->children.count; i++) {
    const TecNode *actual = tec_scope_value(scope, where->children.items[i].key->text);
    const TecNode *wanted = tec_bind(&study->reader, where->children.items[i].value, scope);
    bool found = same_value(study, actual, wanted);
    TEC_EACH(option, wanted->children)
      found |= !option->key && same_value(study, actual, option->value);
    if (!found) return false;
  }
  return true;
}

static bool holds(TecStudy *study, const TecNode *that, const TecScope *scope,
                  const TecOutcome *outcome) {
  TecVariables metrics = {0};
  for (size_t i = 0; i < outcome->metrics.count; i++) {
    TEC_APPEND(study->arena, metrics,
               (TecVariable){outcome->metrics.items[i], TEC_VECTOR(outcome->done),
                             .constant = outcome->values[i]});
  }
  const TecProgram *program = compile_claim(study, that, scope, metrics);
  const double *truths = program ? tec_program_constant(program) : NULL;
  for (size_t i = 0; truths && i < tec_shape_size(tec_program_shape(program)); i++) {
    if (truths[i] == 0 || isnan(truths[i])) return false;
  }
  return truths != NULL;
}

bool tec_judge(TecStudy *study, const TecExpectation *expectation, const TecOutcome *outcomes,
               GString *reasons) {
  size_t matched = 0;
  size_t length = reasons->len;
  for (size_t i = 0; i < study->variants.count; i++) {
    const TecVariant *variant = &study->variants.items[i];
    const TecOutcome *outcome = &outcomes[i];
    const TecScope *scope =
        tec_scope_new(&study->reader, NULL, "", study->spec->params, variant->overrides);
    if (!matches(study, expectation->where, scope)) continue;
    matched++;
    if (outcome->failures.count > 0) {
      g_string_append_printf(reasons, "%s: %zu runs failed\n", variant->label,
                             outcome->failures.count);
    } else if (!holds(study, expectation->that, scope, outcome)) {
      g_string_append_printf(reasons, "%s: false with", variant->label);
      for (size_t k = 0; k < outcome->metrics.count; k++) {
        if (!strstr(expectation->that->text, outcome->metrics.items[k])) continue;
        g_string_append_printf(reasons, " mean(%s) = %.6g", outcome->metrics.items[k],
                               tec_mean(outcome->values[k], outcome->done));
      }
      g_string_append_c(reasons, '\n');
    }
  }
  if (matched == 0) g_string_append(reasons, "no variant matches\n");
  return reasons->len == length;
}
