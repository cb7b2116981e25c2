#include "study/expect.h"

#include <math.h>
#include <string.h>

#include "numeric/statistics.h"
#include "study/aggregates.h"
#include "study/design.h"
#include "study/filter.h"
#include "study/search.h"

#define OTHER "against."

const TecParam tec_expectation_keys[] = {
    TEC_PARAM(TecExpectation, that, TEC_NODE, .required = true,
              .help = "a condition on the metrics, such as `mean(rmse) < 0.1`"),
    TEC_PARAM(
        TecExpectation, where, TEC_NODE,
        .help = "picks the variants, by `parameter: value`, name or condition; by default all"),
    TEC_PARAM(TecExpectation, against, TEC_NODE,
              .help = "picks a variant to compare each with; its metrics are `against.NAME`"),
    {0},
};

// NULL after reporting an error.
static const TecProgram *compile_claim(TecReader *reader, const TecNode *that,
                                       const TecScope *scope, TecVariables metrics,
                                       TecPValues *p_values) {
  const TecExpr *expr = tec_read_expression(reader, tec_bind(reader, that, scope));
  TecCompilation compilation = tec_reader_compilation(reader, 0);
  compilation.variables = metrics;
  if (expr) expr = tec_fold_aggregates(&compilation, expr, p_values);
  return expr ? tec_compile(&compilation, expr) : NULL;
}

static TecExprs names_used(TecReader *reader, const TecNode *that, const TecScope *scope) {
  TecExprs uses = {0};
  tec_expr_collect_names(reader->arena, tec_read_expression(reader, tec_bind(reader, that, scope)),
                         &uses);
  return uses;
}

// A metric may report more values than its own, as `name.suffix`.
static TecVariables declared_metrics(TecStudy *study, const TecExpectation *expectation) {
  TecArena *arena = study->arena;
  TecNames names =
      tec_node_keys(arena, tec_bind_top(&study->reader, study->spec->metrics, study->scope));
  TEC_EACH(use, names_used(&study->reader, expectation->that, study->scope)) {
    const char *name = (*use)->name;
    const char *own =
        name + (expectation->against && g_str_has_prefix(name, OTHER) ? strlen(OTHER) : 0);
    if (strchr(name, '.') &&
        tec_names_find(names, tec_format(arena, "%.*s", (int)strcspn(own, "."), own)) >= 0) {
      TEC_APPEND(arena, names, name);
    }
  }
  TecVariables variables = {0};
  TEC_EACH(name, names)
    TEC_APPEND(arena, variables,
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
    if (expectation.where) tec_check_filter(study, expectation.where);
    if (expectation.against) tec_check_filter(study, expectation.against);
    compile_claim(reader, expectation.that, study->scope, declared_metrics(study, &expectation),
                  &(TecPValues){0});
    TEC_APPEND(study->arena, study->expectations, expectation);
  }
}

// A claim in one variant.
typedef struct {
  size_t variant, other;  // `other` is the variant itself if the claim has no `against`
  TecPValues p_values;
} Case;

typedef struct {
  TecStudy *study;
  const TecExpectation *expectation;
  const TecOutcome *outcomes;
  TecArena *arena;
  GString *reasons;
  TEC_LIST(Case) cases;
} Trial;

// All that `against` leaves as it is. Two variants are counterparts if they agree in it.
static const char *remainder_of(const Trial *trial, const TecVariant *variant) {
  const TecNode *against = trial->expectation->against;
  const TecNode *named = variant->name ? tec_node_get(trial->study->named, variant->name) : NULL;
  bool picks_name = tec_filter_names(trial->study, against) != NULL;
  TEC_EACH(item, against->children)
    picks_name |= tec_some_variant_sets(trial->study, item->key->text);
  g_autoptr(GString) text = g_string_new("");
  TEC_EACH(item, variant->overrides->children) {
    if (tec_node_item(against, item->key->text) || tec_is_searched(trial->study, item->key->text) ||
        tec_node_get(named, item->key->text) == item->value)
      continue;
    tec_node_write(text, item->value);
  }
  return tec_format(trial->arena, "%s %s", text->str, named && !picks_name ? variant->name : "");
}

// If `against` picks one variant, all are compared with that; else each with its counterpart.
static void find_cases(Trial *trial) {
  const TecStudy *study = trial->study;
  const TecNode *against = trial->expectation->against;
  g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
  const TecVariant *last = NULL;
  size_t picked = 0;
  TEC_EACH(variant, study->variants) {
    if (!against || !tec_filter_matches(study, against, variant)) continue;
    const char *key = remainder_of(trial, variant);
    g_hash_table_insert(others, (void *)key, g_hash_table_contains(others, key) ? NULL : variant);
    last = variant;
    picked++;
  }
  TEC_EACH(variant, study->variants) {
    if (!tec_filter_matches(study, trial->expectation->where, variant)) continue;
    if (study->search && strcmp(variant->name, TEC_START) == 0) continue;
    const TecVariant *other = variant;
    if (against)
      other = picked == 1 ? last : g_hash_table_lookup(others, remainder_of(trial, variant));
    if (!other) {
      g_string_append_printf(trial->reasons, "%s: `against` picks no single counterpart\n",
                             variant->label);
    } else if (!against || other != variant) {
      TEC_APPEND(trial->arena, trial->cases,
                 (Case){(size_t)(variant - study->variants.items),
                        .other = (size_t)(other - study->variants.items)});
    }
  }
}

static void add_metrics(TecArena *arena, TecVariables *metrics, const char *prefix,
                        const TecOutcome *outcome) {
  for (size_t i = 0; i < outcome->metrics.count; i++) {
    TEC_APPEND(arena, *metrics,
               (TecVariable){tec_format(arena, "%s%s", prefix, outcome->metrics.items[i]),
                             TEC_VECTOR(outcome->done), .constant = outcome->values[i]});
  }
}

static void explain(const Trial *trial, const Case *one, TecExprs uses, TecVariables metrics) {
  g_string_append_printf(trial->reasons, "%s: false with",
                         trial->study->variants.items[one->variant].label);
  TEC_EACH(use, uses) {
    TEC_EACH(metric, metrics) {
      if (strcmp(metric->name, (*use)->name) != 0) continue;
      g_string_append_printf(trial->reasons, " mean(%s) = %.6g", metric->name,
                             tec_mean(metric->constant, tec_shape_size(metric->shape)));
    }
  }
  TEC_EACH(p, one->p_values.values) g_string_append_printf(trial->reasons, " p = %.3g", *p);
  g_string_append_c(trial->reasons, '\n');
}

// The first time only gathers the p-values; the second, with those corrected, judges.
static void try_case(const Trial *trial, Case *one, bool judges) {
  const TecStudy *study = trial->study;
  const TecOutcome *own = &trial->outcomes[one->variant];
  const TecOutcome *other = &trial->outcomes[one->other];
  if (own->failures.count > 0 || other->failures.count > 0) {
    size_t failing = own->failures.count > 0 ? one->variant : one->other;
    if (judges) {
      g_string_append_printf(trial->reasons, "%s: %zu of its runs failed\n",
                             study->variants.items[failing].label,
                             trial->outcomes[failing].failures.count);
    }
    return;
  }
  g_autoptr(TecArena) arena = tec_arena_new();
  TecReader reader;
  const TecScope *scope =
      tec_variant_scope(study, &study->variants.items[one->variant], arena, &reader);
  TecVariables metrics = {0};
  add_metrics(arena, &metrics, "", own);
  if (trial->expectation->against) add_metrics(arena, &metrics, OTHER, other);
  one->p_values.arena = trial->arena;
  one->p_values.next = 0;
  const TecNode *that = trial->expectation->that;
  const TecProgram *program = compile_claim(&reader, that, scope, metrics, &one->p_values);
  const double *truths = program ? tec_program_constant(program) : NULL;
  bool holds = truths != NULL;
  for (size_t i = 0; holds && i < tec_shape_size(tec_program_shape(program)); i++)
    holds = truths[i] != 0 && !isnan(truths[i]);
  if (judges && !holds) explain(trial, one, names_used(&reader, that, scope), metrics);
}

// Each p-value of the claim is one family of tests, over the variants that it is judged in.
static void correct_p_values(const Trial *trial) {
  size_t families = 0;
  TEC_EACH(one, trial->cases) families = MAX(families, one->p_values.values.count);
  double *family = TEC_NEW_ARRAY(trial->arena, double, trial->cases.count);
  for (size_t k = 0; k < families; k++) {
    size_t count = 0;
    TEC_EACH(one, trial->cases) {
      if (k < one->p_values.values.count) family[count++] = one->p_values.values.items[k];
    }
    tec_holm(family, count);
    count = 0;
    TEC_EACH(one, trial->cases) {
      if (k < one->p_values.values.count) one->p_values.values.items[k] = family[count++];
    }
  }
}

bool tec_judge(TecStudy *study, const TecExpectation *expectation, const TecOutcome *outcomes,
               GString *reasons) {
  g_autoptr(TecArena) arena = tec_arena_new();
  size_t length = reasons->len;
  Trial trial = {study, expectation, outcomes, arena, .reasons = reasons};
  find_cases(&trial);
  if (trial.cases.count == 0) g_string_append(reasons, "no variant matches\n");
  TEC_EACH(one, trial.cases) try_case(&trial, one, false);
  correct_p_values(&trial);
  TEC_EACH(one, trial.cases) try_case(&trial, one, true);
  return reasons->len == length;
}
