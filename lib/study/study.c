// Loads a study, and checks every variant before anything runs.
#include <stdatomic.h>

#include "base/table.h"
#include "study/design.h"
#include "study/expect.h"
#include "study/identity.h"
#include "study/search.h"

enum { MOST_INVALID = 100, MOST_KEPT_PLANS = 64, FEWEST_TO_SHARE = 256 };

const TecParam tec_study_keys[] = {
    TEC_PARAM(TecDesign, variants, TEC_NODE, .help = "`name: {parameter: value}`; named variants"),
    TEC_PARAM(TecDesign, grid, TEC_NODE,
              .help = "`parameter: [values]` or a range; every combination is a variant"),
    TEC_PARAM(TecDesign, zip, TEC_NODE,
              .help = "like `grid`, but the parameters take their values in step"),
    TEC_PARAM(TecDesign, random, TEC_NODE, .help = "a random sample: `count`, `params`, `seed`"),
    TEC_PARAM(TecDesign, sobol, TEC_NODE, .help = "like `random`, but spread evenly"),
    TEC_PARAM(TecDesign, exclude, TEC_NODE,
              .help = "variants to leave out: `{parameter: value}`, or conditions on `$names`"),
    TEC_PARAM(TecDesign, search, TEC_NODE, .fields = tec_search_keys,
              .help = "has an optimiser tune parameters against a metric"),
    TEC_PARAM(TecDesign, seeds, TEC_NODE,
              .help = "a count, `A..B`, a list, or \"@FILE\"; by default the seed 0"),
    {0},
};

static void free_diagnostics(void *diagnostics) {
  tec_diagnostics_free(diagnostics);
}

// The plan has diagnostics of its own, so that any thread may make and use it.
static TecPlan *plan_quietly(const TecStudy *study, const TecVariant *variant) {
  TecDiagnostics *own = tec_diagnostics_new();
  TecPlan *plan = tec_plan_new(study->spec, variant->overrides, study->registry, own);
  if (!plan || !tec_check_programs(study, plan, own)) {
    tec_plan_free(plan);
    tec_diagnostics_free(own);
    return NULL;
  }
  tec_arena_defer(plan->arena, free_diagnostics, own);
  return plan;
}

void tec_explain_variant(const TecStudy *study, const TecVariant *variant,
                         TecDiagnostics *diagnostics) {
  TecPlan *plan = tec_plan_new(study->spec, variant->overrides, study->registry, diagnostics);
  if (plan) tec_check_programs(study, plan, diagnostics);
  tec_plan_free(plan);
}

static double constant_or_one(const TecProgram *program) {
  const double *value = program ? tec_program_constant(program) : NULL;
  return value ? *value : 1;
}

static double phase_length(const TecPhase *phase) {
  double length = phase->children.count ? 0 : constant_or_one(phase->duration);
  TEC_EACH(child, phase->children) length += phase_length(*child);
  return length * constant_or_one(phase->repeat);
}

// Steps times values.
static double guess_cost(const TecPlan *plan) {
  double values = 0;
  TEC_EACH(block, plan->blocks) {
    TEC_EACH(output, (*block)->outputs)
      values += (double)tec_shape_size((*output)->shape) * (double)(*block)->group->domain->steps;
  }
  return values * phase_length(plan->phases.items[0]) / plan->groups.items[0]->dt;
}

void tec_check_variants(TecStudy *study, TecVariants variants, bool stops_early) {
  atomic_size_t invalid = 0;
#pragma omp parallel for schedule(dynamic, 16) if (variants.count >= FEWEST_TO_SHARE)
  for (size_t i = 0; i < variants.count; i++) {
    if (stops_early && invalid >= MOST_INVALID) continue;
    TecVariant *variant = &variants.items[i];
    TecPlan *plan = plan_quietly(study, variant);
    invalid += !plan;
    if (!plan) continue;
    tec_identify_variant(study, plan, variant);
    variant->cost = guess_cost(plan);
    if (i < MOST_KEPT_PLANS) variant->plan = g_steal_pointer(&plan);
    tec_plan_free(plan);
  }
}

// Variants that turn out to be the same model are run once.
static bool keep_distinct_variants(TecStudy *study) {
  g_autoptr(GHashTable) digests = g_hash_table_new(g_str_hash, g_str_equal);
  size_t kept = 0;
  size_t invalid = 0;
  TEC_EACH(variant, study->variants) {
    if (!variant->model.digest) {
      if (invalid++ < MOST_INVALID) tec_explain_variant(study, variant, study->reader.diagnostics);
    } else if (g_hash_table_add(digests, (void *)variant->model.digest)) {
      study->variants.items[kept++] = *variant;
    } else {
      tec_plan_free(variant->plan);
    }
  }
  study->variants.count = kept;
  return invalid == 0;
}

static bool read_study(TecStudy *study) {
  TecReader *reader = &study->reader;
  const TecSpec *spec = study->spec;
  const char *seeds = study->options.seeds;
  study->scope = tec_scope_new(reader, NULL, "", spec->params, NULL);
  TecDesign design = {0};
  if (spec->study) {
    tec_load_params(reader, tec_follow_param(study, spec->study), tec_study_keys, &design,
                    (TecLoading){"`study`", .place = spec->study->place});
  }
  study->search = design.search;
  tec_design_seeds(study, seeds ? tec_option_node(study, "--seeds", seeds, 0)
                                : tec_bind(reader, design.seeds, study->scope));
  tec_design_variants(study, &design);
  tec_identify_study(study);
  tec_check_variants(study, study->variants, true);
  bool are_valid = keep_distinct_variants(study);
  if (study->search) tec_check_search(study, &design);
  tec_read_expectations(study);
  return are_valid;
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
                      tec_spec_load(arena, files, path, diagnostics),
                      .options = *options,
                      .recipes = tec_table_new(arena)};
  if (study->spec && read_study(study) && tec_diagnostics_count(diagnostics) == old_errors)
    return study;
  tec_study_free(study);
  return NULL;
}

void tec_study_free(TecStudy *study) {
  if (!study) return;
  TEC_EACH(variant, study->variants) tec_plan_free(variant->plan);
  tec_arena_free(study->arena);
}

TecPlan *tec_study_plan(const TecStudy *study, size_t variant) {
  TecVariant *chosen = &study->variants.items[variant];
  TecPlan *plan = __atomic_exchange_n(&chosen->plan, NULL, __ATOMIC_ACQ_REL);
  if (!plan) plan = plan_quietly(study, chosen);
  g_assert(plan);  // planning is deterministic, and it succeeded when the study was loaded
  return plan;
}
