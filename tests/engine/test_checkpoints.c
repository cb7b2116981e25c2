// Every shipped experiment is cut off and resumed, which holds each block type to declaring all
// its state.
#include <stdio.h>

#include "study/study.h"
#include "support/harness.h"

enum { STEPS = 150 };

// Everything that a run has put out, and at last its state.
typedef struct {
  const TecPlan *plan;
  GPtrArray *streams;  // one for each probe, then one for the rest
} Output;

static void add_bytes(Output *output, size_t stream, const void *bytes, size_t count) {
  g_checksum_update(output->streams->pdata[stream], bytes, (gssize)count);
}

static void take_trace(void *context, size_t probe, const double *rows, size_t count) {
  Output *output = context;
  add_bytes(output, probe, rows,
            count * (1 + tec_probe_width(&output->plan->probes.items[probe])) * sizeof(double));
}

static void take_metric(void *context, G_GNUC_UNUSED const char *name, double value) {
  Output *output = context;
  add_bytes(output, output->plan->probes.count, &value, sizeof value);
}

static void take_curve(void *context, const char *name, G_GNUC_UNUSED const char *phase,
                       G_GNUC_UNUSED uint64_t trial, double value) {
  take_metric(context, name, value);
}

// Takes `steps` steps in `pieces`, each on a new run restored from the one before.
static char *digest_of(const TecPlan *plan, uint64_t steps, uint64_t pieces, size_t threads) {
  g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_checksum_free);
  for (size_t i = 0; i <= plan->probes.count; i++)
    g_ptr_array_add(streams, g_checksum_new(G_CHECKSUM_MD5));
  Output output = {plan, streams};
  TecRunOptions options = {3, threads, .sink = {&output, take_trace, take_metric, take_curve}};
  TecRun *run = tec_run_new(plan, &options);
  for (uint64_t piece = 1; tec_run_advance(run, steps / pieces) && piece < pieces; piece++)
    run = resume_run(run, plan, &options);
  g_assert_cmpstr(tec_run_error(run), ==, NULL);
  char *state = NULL;
  size_t length = 0;
  FILE *file = open_memstream(&state, &length);
  g_assert_true(tec_run_save(run, file));
  g_assert_cmpint(fclose(file), ==, 0);
  add_bytes(&output, plan->probes.count, state, length);
  free(state);
  tec_run_free(run);
  GString *digest = g_string_new("");
  for (guint i = 0; i < streams->len; i++)
    g_string_append(digest, g_checksum_get_string(streams->pdata[i]));
  return g_string_free(digest, FALSE);
}

static void assert_resumes(const char *path, uint64_t steps, uint64_t pieces) {
  TecFiles *files = tec_files_new();
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  TecStudy *study =
      tec_study_load(path, &(TecStudyOptions){0}, tec_builtin_registry(), files, diagnostics);
  g_assert_nonnull(study);
  TecPlan *plan = tec_study_plan(study, 0);
  g_autofree char *straight = digest_of(plan, steps, 1, 1);
  g_autofree char *resumed = digest_of(plan, steps, pieces, 2);
  g_assert_cmpstr(straight, ==, resumed);
  tec_plan_free(plan);
  tec_study_free(study);
  tec_diagnostics_free(diagnostics);
  tec_files_free(files);
}

static void a_protocol_resumes_after_any_step(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(
      folder, "spec.yaml",
      "params: {gain: 1}\nrun: {dt: 1 ms}\n"
      "modules: {fast: {clock: {steps: 3}, inputs: {x: f}, outputs: {y: f}, blocks: {f: {type: "
      "alpha, tau: 2 ms}}}}\n"
      "blocks:\n"
      "  x: {type: noise, std: $gain}\n  a: {type: ensemble, neurons: 9}\n  rule: {type: pes, "
      "rate: 1e-3*$gain}\n"
      "  fast: {type: fast}\n  plant: {type: ode, inputs: [u], equations: dx/dt = u - 99*x}\n"
      "connections:\n"
      "  - {from: x, to: a, delay: 3 ms}\n  - {from: a, to: fast, learn: rule, synapse: 4 ms}\n"
      "  - {from: x, to: fast.enable, function: x > 0}\n  - {from: fast, to: plant, transform: "
      "$gain}\n  - {from: plant, to: rule}\n"
      "phases:\n"
      "  - {name: train, repeat: 4, set: {gain: \"uniform(1, 2)\"}, phases: [{name: go, duration: "
      "5 ms, reset: [a]}, {name: wait, duration: 4 ms, until: x > 1}]}\n"
      "  - {name: test, duration: 9 ms, learn: false}\n"
      "probes: {y: {from: plant, every: 2 ms}, spikes: a.spikes}\n"
      "metrics: {size: {type: rms, of: y, per: trial}, rate: {type: firing_rate, of: spikes}}\n");
  g_autofree char *path = g_build_filename(folder->path, "spec.yaml", NULL);
  assert_resumes(path, 60, 60);
}

static void readouts_resume_after_any_step(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(
      folder, "spec.yaml",
      "blocks:\n"
      "  d: {type: episodes, generator: cylinder_bell_funnel, cases: 9, length: 3, split: {test: "
      "3}, standardise: true}\n"
      "  r: {type: reservoir, units: 11}\n"
      "  p: {type: pool, statistics: [mean, max]}\n"
      "  batch: {type: ridge_readout, trial_rows: 7}\n"
      "  online: {type: rls, forgetting: 0.99}\n"
      "connections: [{from: d, to: r}, {from: r, to: p}, {from: p, to: batch}, {from: r, to: "
      "online}, {from: d.target, to: batch.target}, {from: d.target, to: online.target}, {from: "
      "online.corrected, to: r.feedback}]\n"
      "phases: [{name: epoch, repeat: 2, phases: [{name: train, repeat: d.train, duration: 3, "
      "reset: true}, {name: test, repeat: d.test, duration: 3, reset: true, learn: false}]}]\n"
      "probes: {scores: batch, online: online, truth: d.target}\n"
      "metrics: {c: {type: confusion, of: scores, against: truth}}\n");
  g_autofree char *path = g_build_filename(folder->path, "spec.yaml", NULL);
  assert_resumes(path, 60, 60);
}

static void experiment_resumes(const void *path) {
  assert_resumes(path, STEPS, 2);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(a_protocol_resumes_after_any_step);
  ADD_TEST(readouts_resume_after_any_step);
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(
      shell(folder,
            "cd \"$PROJECT\" && find experiments -name '*.yaml' -not -path '*/modules/*' | sort"),
      ==, 0);
  g_auto(GStrv) experiments = g_strsplit(g_strchomp(folder->out), "\n", -1);
  for (char **name = experiments; *name; name++) {
    g_autofree char *title = g_strconcat("/", *name, NULL);
    g_test_add_data_func_full(title, project_path(*name), experiment_resumes, g_free);
  }
  return g_test_run();
}
