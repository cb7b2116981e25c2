#include "tectum/model.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/plugins.h"
#include "base/table.h"
#include "engine/engine.h"
#include "numeric/linalg.h"
#include "numeric/vector.h"
#include "study/study.h"

// A probe that the host has asked for.
typedef struct {
  const TecProbe *probe;
  TecOps refresh;
  const void *value;  // doubles, or TecSpikes
  size_t size;
} Reading;

struct TecModel {
  TecArena *arena;
  TecFiles *files;
  TecDiagnostics *diagnostics;
  TecStudy *study;
  TecPlan *plan;
  TecRun *run;
  GHashTable *readings, *sockets, *metrics;  // by the name that the host uses
  bool has_ended;
  const char *error;
};

static bool fail(TecModel *model, const char *message) {
  if (!model->error) model->error = message;
  return false;
}

#define FAIL(model, ...) fail(model, tec_format((model)->arena, __VA_ARGS__))

static void remember(TecModel *model, GHashTable *table, const char *name, const void *value) {
  g_hash_table_insert(table, tec_format(model->arena, "%s", name), (void *)value);
}

static void keep_metric(void *context, const char *name, double value) {
  TecModel *model = context;
  remember(model, model->metrics, name, tec_copy(model->arena, &value, sizeof value));
}

static bool load(TecModel *model, const char *path, const TecModelOptions *options) {
  g_autoptr(GError) error = NULL;
  const TecRegistry *registry =
      tec_plugins_load(model->arena, tec_builtin_registry(), options->plugins, &error);
  if (!registry) return FAIL(model, "%s", error->message);
  if (options->text) tec_files_add(model->files, path, options->text, strlen(options->text));
  model->study =
      tec_study_load(path, &(TecStudyOptions){.settings = options->settings, .seeds = "1"},
                     registry, model->files, model->diagnostics);
  if (!model->study) {
    g_autofree char *errors = tec_diagnostics_render(model->diagnostics);
    return FAIL(model, "%s", g_strchomp(errors));
  }
  if (model->study->variants.count > 1) {
    return FAIL(model, "%s has %zu variants; choose one with `settings`, such as %s", path,
                model->study->variants.count, model->study->variants.items[0].label);
  }
  model->plan = tec_study_plan(model->study, 0);
  return true;
}

TecModel *tec_model_open(const char *path, const TecModelOptions *options) {
  static const TecModelOptions DEFAULTS = {0};
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, tec_numeric_init);
  if (!options) options = &DEFAULTS;
  TecArena *arena = tec_arena_new();
  TecModel *model = TEC_NEW(arena, TecModel);
  *model = (TecModel){arena,
                      tec_files_new(),
                      tec_diagnostics_new(),
                      .readings = tec_table_new(arena),
                      .sockets = tec_table_new(arena),
                      .metrics = tec_table_new(arena)};
  if (!load(model, path, options)) return model;
  model->run = tec_run_new(model->plan, &(TecRunOptions){.seed = options->seed,
                                                         .threads = options->threads,
                                                         .sink = {model, .metric = keep_metric}});
  tec_model_step(model, 0);
  return model;
}

void tec_model_close(TecModel *model) {
  if (!model) return;
  tec_run_free(model->run);
  tec_plan_free(model->plan);
  tec_study_free(model->study);
  tec_diagnostics_free(model->diagnostics);
  tec_files_free(model->files);
  tec_arena_free(model->arena);
}

const char *tec_model_error(const TecModel *model) {
  return model->error;
}

bool tec_model_step(TecModel *model, uint64_t steps) {
  if (model->error) return false;
  TecRun *run = model->run;
  // The engine may return early, between trials.
  uint64_t end = tec_run_steps(run) + MIN(steps, INT64_MAX);
  do {
    model->has_ended = !tec_run_advance(run, end - tec_run_steps(run));
  } while (!model->has_ended && tec_run_steps(run) < end);
  model->error = tec_run_error(run);
  return !model->has_ended;
}

double tec_model_time(const TecModel *model) {
  uint64_t steps = model->run ? tec_run_steps(model->run) : 0;
  return steps ? tec_domain_time(model->run->domains, steps) : 0;
}

static const Reading *find_reading(TecModel *model, const char *name) {
  if (model->error) return NULL;
  const Reading *known = g_hash_table_lookup(model->readings, name);
  if (known) return known;
  TecNames names = {0};
  TEC_EACH(probe, model->plan->probes) {
    if (strcmp(probe->name, name) != 0) continue;
    Reading *reading = TEC_NEW(model->arena, Reading);
    *reading = (Reading){probe, tec_assemble_observation(model->run, probe->block),
                         tec_input(tec_instance_of(model->run, probe->block), TEC_PROBE_VALUE),
                         tec_input_size(probe->block, TEC_PROBE_VALUE)};
    remember(model, model->readings, name, reading);
    return reading;
  }
  TEC_EACH(probe, model->plan->probes) TEC_APPEND(model->arena, names, probe->name);
  FAIL(model, "unknown probe `%s`%s", name, tec_suggest(model->arena, name, names));
  return NULL;
}

static bool check_count(TecModel *model, const char *name, size_t size, size_t count) {
  return count == size || FAIL(model, "`%s` has %s, not %zu", name,
                               tec_shape_text(model->arena, TEC_VECTOR(size)), count);
}

size_t tec_model_size(TecModel *model, const char *probe) {
  const Reading *reading = find_reading(model, probe);
  return reading ? reading->size : 0;
}

static bool copy_reading(TecModel *model, const Reading *reading, double *values) {
  if (tec_probe_records_spikes(reading->probe)) {
    const TecSpikes *spikes = reading->value;
    memset(values, 0, reading->size * sizeof *values);
    for (uint32_t i = 0; i < spikes->count; i++) values[spikes->cells[i]]++;
    return true;
  }
  unsigned mode = tec_flush_denormals();
  tec_run_ops(reading->refresh);
  tec_restore_float_mode(mode);
  memcpy(values, reading->value, reading->size * sizeof *values);
  model->error = tec_run_error(model->run);
  return !model->error;
}

bool tec_model_read(TecModel *model, const char *probe, double *values, size_t count) {
  const Reading *reading = find_reading(model, probe);
  if (reading && check_count(model, probe, reading->size, count) &&
      copy_reading(model, reading, values)) {
    return true;
  }
  for (size_t i = 0; i < count; i++) values[i] = NAN;
  return false;
}

static const TecSocket *find_state(TecModel *model, const char *address) {
  if (model->error) return NULL;
  const TecSocket *found = g_hash_table_lookup(model->sockets, address);
  if (found) return found;
  g_autoptr(TecArena) scratch = tec_arena_new();
  TecNames states = {0};
  TEC_EACH(block, model->plan->blocks) {
    TEC_EACH(each, (*block)->outputs) {
      const TecSocket *output = *each;
      const char *whole = tec_format(scratch, "%s.%s", (*block)->path, output->port.name);
      bool is_state = output->port.kind == TEC_SIGNAL && output->port.flags & TEC_STATE;
      if (is_state) TEC_APPEND(scratch, states, whole);
      if (strcmp(address, whole) != 0 &&
          (output->index > 0 || strcmp(address, (*block)->path) != 0))
        continue;
      if (!is_state) {
        FAIL(model,
             "`%s` is no state, so a write would not last; take inputs through a `state` block",
             address);
        return NULL;
      }
      remember(model, model->sockets, address, output);
      return output;
    }
  }
  FAIL(model, "unknown output `%s`%s", address, tec_suggest(scratch, address, states));
  return NULL;
}

bool tec_model_write(TecModel *model, const char *address, const double *values, size_t count) {
  const TecSocket *output = find_state(model, address);
  if (!output || !check_count(model, address, tec_shape_size(output->shape), count)) return false;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) return FAIL(model, "value %zu for `%s` is not finite", i, address);
  }
  memcpy(tec_output(tec_instance_of(model->run, output->block), output->index), values,
         count * sizeof *values);
  return true;
}

double tec_model_metric(TecModel *model, const char *name) {
  if (model->error) return NAN;
  const double *value = g_hash_table_lookup(model->metrics, name);
  if (value) return *value;
  TecNames names = {0};
  TEC_EACH(metric, model->plan->metrics) TEC_APPEND(model->arena, names, metric->name);
  if (model->has_ended) {
    FAIL(model, "unknown metric `%s`%s", name, tec_suggest(model->arena, name, names));
  } else {
    FAIL(model, "the metric `%s` has no value until the run ends", name);
  }
  return NAN;
}
