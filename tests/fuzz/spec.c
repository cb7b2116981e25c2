// Any text as a spec: it is refused with a message, or its first variant builds and steps.
#include "engine/run.h"
#include "numeric/linalg.h"
#include "study/study.h"

enum { STEPS = 20, MEMORY_LIMIT = 8 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void skip_trace(G_GNUC_UNUSED void *context, G_GNUC_UNUSED size_t probe,
                       G_GNUC_UNUSED const double *rows, G_GNUC_UNUSED size_t count) {}

static void skip_metric(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED double value) {}

static void skip_curve(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *phase, G_GNUC_UNUSED uint64_t trial,
                       G_GNUC_UNUSED double value) {}

static void take_some_steps(const TecStudy *study) {
  TecPlan *plan = tec_study_plan(study, 0);
  TecRun *run =
      tec_run_new(plan, &(TecRunOptions){.memory_limit = MEMORY_LIMIT,
                                         .sink = {NULL, skip_trace, skip_metric, skip_curve}});
  tec_run_advance(run, STEPS);
  tec_run_free(run);
  tec_plan_free(plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  tec_numeric_init();
  TecFiles *files = tec_files_new();
  tec_files_add(files, "spec.yaml", (const char *)bytes, length);
  tec_files_seal(files);
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  TecStudy *study = tec_study_load("spec.yaml", &(TecStudyOptions){.seeds = "1"},
                                   tec_builtin_registry(), files, diagnostics);
  g_autofree char *errors = tec_diagnostics_render(diagnostics);
  g_assert((study != NULL) == (*errors == '\0'));
  if (study) take_some_steps(study);
  tec_study_free(study);
  tec_diagnostics_free(diagnostics);
  tec_files_free(files);
  return 0;
}
