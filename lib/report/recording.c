#include "report/recording.h"

#include <inttypes.h>
#include <string.h>

#include "tectum/progress.h"

// The output that a probe listens to, before whatever its connection carries.
static const TecSocket *source_of(const TecPlan *plan, const char *name, bool *is_direct) {
  TEC_EACH(probe, plan->probes) {
    if (strcmp(probe->name, name) != 0) continue;
    const TecSocket *from =
        probe->block->inputs.items[TEC_PROBE_VALUE]->links.items[0]->from.socket;
    *is_direct = !from->block->far_link;
    while (from->block->far_link && from->port.kind != TEC_WEIGHTS)
      from = from->block->inputs.items[0]->links.items[0]->from.socket;
    return from;
  }
  return NULL;
}

TecRole tec_probe_role(const TecPlan *plan, const TecStoredProbe *probe) {
  if (probe->is_spikes) return TEC_ROLE_SPIKES;
  bool is_direct = false;
  const TecSocket *source = plan ? source_of(plan, probe->name, &is_direct) : NULL;
  if (source && source->port.kind == TEC_WEIGHTS && probe->width > 1) return TEC_ROLE_WEIGHTS;
  if (g_str_has_suffix(probe->name, ".progress") &&
      probe->width * sizeof(double) == sizeof(TecProgress))
    return TEC_ROLE_PROGRESS;
  bool is_record = source && is_direct && strcmp(source->block->type->name, "objective") == 0 &&
                   g_strv_contains((const char *[]){"gap", "best", NULL}, source->port.name);
  return is_record ? TEC_ROLE_RECORD : TEC_ROLE_SIGNAL;
}

// Narrows the signal to one item along its first axis.
static bool apply_index(TecSignal *signal, const char *text, GError **error) {
  size_t length = signal->shape.rank ? signal->shape.axes[0] : 1;
  char *end = NULL;
  size_t index = g_ascii_isdigit(text[1]) ? g_ascii_strtoull(text + 1, &end, 10) : SIZE_MAX;
  if (signal->role == TEC_ROLE_SPIKES)
    return tec_set_error(error, "a probe of spikes takes no index: `%s`", signal->name);
  if (index >= length || strcmp(end, "]") != 0)
    return tec_set_error(error, "the index in `%s` must be a whole number from 0 to %zu",
                         signal->name, length - 1);
  signal->width /= length;
  signal->column = index * signal->width;
  signal->shape = signal->probe.shape;
  signal->shape.rank -= signal->shape.rank > 0;
  memcpy(signal->shape.axes, signal->probe.shape.axes + 1, (TEC_MAX_RANK - 1) * sizeof(size_t));
  signal->role = TEC_ROLE_SIGNAL;
  return true;
}

bool tec_signal_find(const TecPlotting *plotting, const TecPlan *plan, int64_t run_id,
                     const char *name, TecSignal *signal, GError **error) {
  TecStore *store = plotting->subject->store;
  const char *index = g_str_has_suffix(name, "]") ? strrchr(name, '[') : NULL;
  const char *stem = index ? tec_format(plotting->arena, "%.*s", (int)(index - name), name) : name;
  TecStoredProbes probes;
  if (!tec_store_probes_named(store, plotting->arena, run_id, stem, &probes, error)) return false;
  if (probes.count > 0) {
    const TecStoredProbe *probe = probes.items;
    *signal = (TecSignal){store,
                          name,
                          run_id,
                          *probe,
                          0,
                          probe->width,
                          probe->shape,
                          tec_probe_role(plan, probe),
                          plotting->plot->span};
    return !index || apply_index(signal, index, error);
  }
  if (!error || !tec_store_probes(store, plotting->arena, run_id, &probes, error)) return false;
  TecNames known = {0};
  TEC_EACH(probe, probes) TEC_APPEND(plotting->arena, known, probe->name);
  return tec_set_error(error, "run %" PRId64 " stored no probe `%s`%s", run_id, stem,
                       tec_suggest(plotting->arena, stem, known));
}

typedef struct {
  const TecSignal *signal;
  TecTakeSample *take;
  void *context;
} Passing;

static void pass_rows(void *context, const double *rows, size_t count) {
  const Passing *passing = context;
  const TecSignal *signal = passing->signal;
  // A time that was computed may miss the one that was typed by a rounding error.
  double first = signal->span ? signal->span[0] - 1e-12 * fabs(signal->span[0]) : -G_MAXDOUBLE;
  double last = signal->span ? MIN(signal->span[1] + 1e-12 * fabs(signal->span[1]), G_MAXDOUBLE)
                             : G_MAXDOUBLE;
  for (size_t i = 0; i < count; i++, rows += 1 + signal->probe.width) {
    if (rows[0] >= first && rows[0] <= last)
      passing->take(passing->context, rows[0], rows + 1 + signal->column);
  }
}

bool tec_signal_read(const TecSignal *signal, TecTakeSample *take, void *context, GError **error) {
  return tec_store_samples(signal->store, signal->run_id, &signal->probe, pass_rows,
                           &(Passing){signal, take, context}, error);
}

typedef struct {
  TecOutline outline;
  size_t width, finite, shortest_intervals;
} Outlining;

static void outline_sample(void *context, double time, const double *values) {
  Outlining *self = context;
  TecOutline *outline = &self->outline;
  if (outline->count++ == 0) outline->first = outline->last = time;
  double interval = time - outline->last;
  if (interval > 0 && interval < 0.999 * outline->interval) {
    outline->interval = interval;
    self->shortest_intervals = 0;
  }
  self->shortest_intervals += interval < 1.001 * outline->interval;
  outline->last = MAX(time, outline->last);
  for (size_t i = 0; i < self->width; i++) {
    if (!isfinite(values[i])) continue;
    tec_extend(&outline->values, values[i]);
    outline->mean += values[i];
    self->finite++;
  }
}

bool tec_signal_outline(const TecSignal *signal, TecOutline *outline, GError **error) {
  Outlining self = {{.interval = INFINITY, .values = TEC_NO_EXTENT}, signal->width};
  if (!tec_signal_read(signal, outline_sample, &self, error)) return false;
  *outline = self.outline;
  outline->mean /= (double)MAX(self.finite, 1);
  outline->is_regular = (double)self.shortest_intervals >= 0.9 * (double)outline->count - 1;
  if (!isfinite(outline->interval)) outline->interval = 1;
  return true;
}

// NaN if it depends on the run.
static double duration_of(const TecPhase *phase) {
  const double *repeat = phase->repeat ? tec_program_constant(phase->repeat) : &(double){1};
  const double *own = phase->duration ? tec_program_constant(phase->duration) : NULL;
  if (!repeat || phase->until || (!own && phase->children.count == 0)) return NAN;
  double duration = phase->children.count > 0 ? 0 : *own;
  TEC_EACH(child, phase->children) duration += duration_of(*child);
  return *repeat * duration;
}

double tec_plan_duration(const TecPlan *plan) {
  return plan ? duration_of(plan->phases.items[0]) : (double)NAN;
}

void tec_set_time_axis(const TecPlotting *plotting, const TecPlan *plan) {
  enum { MOST_PHASES = 16 };
  TecFigure *figure = plotting->figure;
  const TecGroup *clock = plan ? plan->groups.items[0] : NULL;
  figure->x = (TecAxis){"time", clock && clock->in_seconds ? "s" : NULL,
                        .is_log = plotting->plot->x_scale == TEC_SCALE_LOG};
  if (clock && !clock->in_seconds && clock->dt == 1)
    figure->x.name = "step", figure->x.is_whole = true;
  if (isnan(tec_plan_duration(plan))) return;
  const TecPhase *root = plan->phases.items[0];
  while (root->children.count == 1 && !root->children.items[0]->repeat)
    root = root->children.items[0];
  if (root->children.count < 2 || root->children.count > MOST_PHASES) return;
  double start = 0;
  TEC_EACH(child, root->children) {
    TEC_APPEND(plotting->arena, figure->milestones, (TecMilestone){start, (*child)->name});
    start += duration_of(*child);
  }
}
