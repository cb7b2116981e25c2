// Loads a study, and checks every variant before anything runs.
#include "base/table.h"
#include "study/design.h"
#include "study/expect.h"
#include "study/identity.h"

typedef struct {
  const TecNode *grid, *seeds;
} StudyKeys;

const TecParam tec_study_keys[] = {
    TEC_PARAM(StudyKeys, grid, TEC_NODE,
              .help = "`parameter: [values]`; every combination is a variant"),
    TEC_PARAM(StudyKeys, seeds, TEC_NODE,
              .help = "a count, `A..B`, a list, or \"@FILE\"; by default the seed 0"),
    {0},
};

// Variants that turn out to be the same model are run once.
static bool check_variants(TecStudy *study, const char *model_text) {
  TecDiagnostics *diagnostics = study->reader.diagnostics;
  GHashTable *digests = tec_table_new(study->arena);
  size_t kept = 0;
  size_t failed = 0;
  for (size_t i = 0; i < study->variants.count && failed < 100; i++) {
    TecVariant variant = study->variants.items[i];
    TecPlan *plan = tec_plan_new(study->spec, variant.overrides, study->registry, diagnostics);
    failed += !plan;
    if (plan) tec_identify_variant(study, model_text, plan, &variant);
    if (plan && g_hash_table_add(digests, (void *)variant.digest))
      study->variants.items[kept++] = variant;
    tec_plan_free(plan);
  }
  study->variants.count = kept;
  return failed == 0;
}

static bool read_study(TecStudy *study, const TecStudyOptions *options) {
  TecReader *reader = &study->reader;
  const TecSpec *spec = study->spec;
  study->scope = tec_scope_new(reader, NULL, "", spec->params, NULL);
  StudyKeys keys = {0};
  if (spec->study) {
    tec_load_params(reader, tec_bind_top(reader, spec->study, study->scope), tec_study_keys, &keys,
                    (TecLoading){"`study`", .place = spec->study->place});
  }
  tec_design_seeds(study, options->seeds ? tec_option_node(study, "--seeds", options->seeds, 0)
                                         : tec_bind(reader, keys.seeds, study->scope));
  tec_design_variants(study, keys.grid, options->settings);
  tec_read_expectations(study);
  g_autoptr(GString) model_text = g_string_new("");
  tec_spec_write_model(model_text, spec);
  if (!check_variants(study, model_text->str)) return false;
  study->revision_digest = tec_identify_revision(study, model_text->str);
  return true;
}

TecStudy *tec_study_load(const char *path, const TecStudyOptions *options,
                         const TecRegistry *registry, TecFiles *files,
                         TecDiagnostics *diagnostics) {
  size_t old_errors = tec_diagnostics_count(diagnostics);
  TecArena *arena = tec_arena_new();
  TecStudy *study = TEC_NEW(arena, TecStudy);
  *study = (TecStudy){arena,
                      {arena, diagnostics, .files = files},
                      registry,
                      .spec = tec_spec_load(arena, files, path, diagnostics)};
  if (study->spec && read_study(study, options) && tec_diagnostics_count(diagnostics) == old_errors)
    return study;
  tec_arena_free(arena);
  return NULL;
}

void tec_study_free(TecStudy *study) {
  if (study) tec_arena_free(study->arena);
}

static void free_diagnostics(void *diagnostics) {
  tec_diagnostics_free(diagnostics);
}

TecPlan *tec_study_plan(const TecStudy *study, size_t variant) {
  TecDiagnostics *none = tec_diagnostics_new();
  TecPlan *plan =
      tec_plan_new(study->spec, study->variants.items[variant].overrides, study->registry, none);
  g_assert(plan);  // planning is deterministic, and it succeeded when the study was loaded
  tec_arena_defer(plan->arena, free_diagnostics, none);
  return plan;
}
