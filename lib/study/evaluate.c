#include "study/evaluate.h"

#include <string.h>

#include "study/design.h"

TecVariant tec_variant_at(TecStudy *study, const char *name, const TecVariant *base,
                          const TecNode *point) {
  TecNode *overrides = tec_node_new(study->arena, TEC_NODE_MAP, point->place);
  g_autoptr(GString) label = g_string_new(name);
  if (strcmp(base->label, TEC_DEFAULT_LABEL) != 0)
    g_string_append_printf(label, "%s%s", name ? ", " : "", base->label);
  TEC_EACH(item, point->children) {
    tec_node_add(study->arena, overrides, item->key, item->value);
    tec_label_add(label, item->key->text, item->value);
  }
  TEC_EACH(item, base->overrides->children) {
    if (!tec_node_item(point, item->key->text))
      tec_node_add(study->arena, overrides, item->key, item->value);
  }
  return (TecVariant){
      overrides, name,
      .label = label->len ? tec_format(study->arena, "%s", label->str) : base->label};
}

static TecOutcome refusal(TecStudy *study, const TecVariant *variant) {
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  tec_explain_variant(study, variant, diagnostics);
  g_autofree char *errors = tec_diagnostics_render(diagnostics);
  tec_diagnostics_free(diagnostics);
  TecOutcome outcome = {0};
  TEC_APPEND(
      study->arena, outcome.failures,
      (TecFailure){.reason = tec_format(study->arena, "%.*s", (int)strcspn(errors, "\n"), errors)});
  return outcome;
}

const TecOutcome *tec_study_evaluate(TecStudy *study, TecVariants variants, TecStore *store,
                                     const TecExecution *execution, TecLaunch *launch,
                                     GError **error) {
  tec_check_variants(study, variants, false);
  TecStudy batch = *study;
  batch.variants = (TecVariants){0};
  g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
  TEC_EACH(variant, variants) {
    if (!variant->model.digest || g_hash_table_contains(positions, variant->model.digest)) {
      tec_plan_free(variant->plan);
      continue;
    }
    g_hash_table_insert(positions, (void *)variant->model.digest,
                        GSIZE_TO_POINTER(batch.variants.count));
    TEC_APPEND(study->arena, batch.variants, *variant);
  }
  const TecOutcome *distinct = tec_study_execute(&batch, store, execution, launch, error)
                                   ? tec_read_outcomes(&batch, launch, store, study->arena, error)
                                   : NULL;
  TEC_EACH(variant, batch.variants) tec_plan_free(variant->plan);
  if (!distinct) return NULL;
  TecOutcome *outcomes = TEC_NEW_ARRAY(study->arena, TecOutcome, variants.count);
  for (size_t i = 0; i < variants.count; i++) {
    const char *digest = variants.items[i].model.digest;
    outcomes[i] = digest ? distinct[GPOINTER_TO_SIZE(g_hash_table_lookup(positions, digest))]
                         : refusal(study, &variants.items[i]);
  }
  return outcomes;
}
