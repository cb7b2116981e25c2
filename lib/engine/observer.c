// Samples the probes, passes their rows to the sink, and feeds the metrics.
#include <math.h>
#include <string.h>

#include "engine/engine.h"

enum { CHUNK_VALUES = 8192 };

// State of one metric's present window, and of its trials so far.
typedef struct {
  bool is_open;
  uint64_t first_step, samples;
  double trial_sum;
  uint64_t trials;
} Window;

typedef struct {
  const TecMetric *plan;
  TecInstance *instance;
  TecMeasure measure;
  Window *window;
} Meter;

typedef struct {
  TecRun *run;
  const TecProbe *plan;
  const TecClock *clock;
  const void *value;    // doubles, or TecSpikes
  const double *event;  // NULL if it samples without one
  bool *is_active;      // state
  TEC_LIST(Meter) meters;
  double *rows;  // NULL unless it stores
  size_t width, row_count, capacity;
} Sampler;

struct TecObserver {
  TecRun *run;
  Sampler *samplers;  // by probe
  Meter *meters;      // by metric
  double *values;     // by metric
  TecMachine **formulas;
  const char *reporting;  // the metric whose extra values are being stored, or NULL
};

bool tec_probe_records_spikes(const TecProbe *probe) {
  return probe->block->inputs.items[TEC_PROBE_VALUE]->port.kind == TEC_SPIKES;
}

size_t tec_probe_width(const TecProbe *probe) {
  return tec_probe_records_spikes(probe) ? 1 : tec_input_size(probe->block, TEC_PROBE_VALUE);
}

static void flush(Sampler *sampler) {
  const TecSink *sink = &sampler->run->options.sink;
  size_t probe = (size_t)(sampler->plan - sampler->run->plan->probes.items);
  if (sampler->row_count > 0) sink->trace(sink->context, probe, sampler->rows, sampler->row_count);
  sampler->row_count = 0;
}

static double *next_row(Sampler *sampler, double t) {
  if (sampler->row_count == sampler->capacity) flush(sampler);
  double *row = sampler->rows + sampler->row_count++ * (1 + sampler->width);
  *row = t;
  return row + 1;
}

static void record_signal(Sampler *sampler) {
  if (!sampler->rows) return;
  double *row = next_row(sampler, sampler->clock->t);
  if (sampler->width == 1) {
    *row = *(const double *)sampler->value;
  } else {
    memcpy(row, sampler->value, sampler->width * sizeof *row);
  }
}

static inline void feed(const Sampler *sampler, const Meter *meter, bool counts) {
  Window *window = meter->window;
  const TecMetric *plan = meter->plan;
  uint64_t step = sampler->clock->steps - window->first_step;
  if (!window->is_open || (double)step < plan->first_step || (double)step >= plan->end_step) return;
  double sample = (double)window->samples;
  window->samples += counts;
  if (sample < plan->samples[0] || sample >= plan->samples[1]) return;
  meter->measure.sample(meter->measure.self, tec_domain_time(sampler->run->domains, step));
}

static bool is_listening(const Sampler *sampler) {
  return *sampler->is_active && (!sampler->event || *sampler->event != 0);
}

static bool is_due(const Sampler *sampler) {
  size_t every = sampler->plan->every;
  return is_listening(sampler) && (every <= 1 || sampler->clock->steps % every == 0);
}

static void sample_signal(void *data) {
  Sampler *sampler = data;
  if (!is_due(sampler)) return;
  record_signal(sampler);
  TEC_EACH(meter, sampler->meters) feed(sampler, meter, true);
}

static void sample_spikes(void *data) {
  Sampler *sampler = data;
  if (!is_due(sampler)) return;
  const TecSpikes *spikes = sampler->value;
  double end_of_step = tec_domain_time(sampler->run->domains, sampler->clock->steps + 1);
  for (uint32_t i = 0; sampler->rows && i < spikes->count; i++)
    *next_row(sampler, end_of_step) = spikes->cells[i];
  TEC_EACH(meter, sampler->meters) feed(sampler, meter, true);
}

static Sampler make_sampler(TecRun *run, const TecProbe *probe) {
  TecInstance *instance = tec_instance_of(run, probe->block);
  size_t width = tec_probe_width(probe);
  size_t capacity = probe->every ? MAX(CHUNK_VALUES / (1 + width), 1) : 1;
  return (Sampler){run,
                   probe,
                   run->domains->clock,
                   instance->inputs[TEC_PROBE_VALUE],
                   tec_input_connected(probe->block, TEC_PROBE_EVENT)
                       ? tec_input(instance, TEC_PROBE_EVENT)
                       : NULL,
                   tec_raw_state(instance, "is_active", sizeof(bool), TEC_LASTING),
                   .rows = probe->store && run->options.sink.trace
                               ? tec_doubles(instance, capacity * (1 + width))
                               : NULL,
                   .width = width,
                   .capacity = capacity};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the machine writes to `result`.
static TecMachine *formula_machine(const TecObserver *observer, const TecMetric *metric,
                                   double *result) {
  TEC_LIST(double *) operands = {0};
  TEC_EACH(operand, metric->operands)
    TEC_APPEND(observer->run->arena, operands, &observer->values[*operand]);
  return tec_run_machine(observer->run, NULL, metric->formula, operands.count,
                         (TecMachineSetup){operands.items, .result = result});
}

TecObserver *tec_observer_new(TecRun *run) {
  const TecPlan *plan = run->plan;
  size_t count = plan->metrics.count;
  TecObserver *observer = TEC_NEW(run->arena, TecObserver);
  *observer = (TecObserver){run, TEC_NEW_ARRAY(run->arena, Sampler, plan->probes.count),
                            TEC_NEW_ARRAY(run->arena, Meter, count),
                            TEC_NEW_ARRAY(run->arena, double, count),
                            .formulas = TEC_NEW_ARRAY(run->arena, TecMachine *, count)};
  for (size_t i = 0; i < plan->probes.count; i++)
    observer->samplers[i] = make_sampler(run, &plan->probes.items[i]);
  for (size_t i = 0; i < count; i++) {
    const TecMetric *metric = &plan->metrics.items[i];
    if (metric->formula) {
      observer->formulas[i] = formula_machine(observer, metric, &observer->values[i]);
      continue;
    }
    TecInstance *instance = tec_instance_of(run, metric->block);
    observer->meters[i] = (Meter){metric, instance, instance->measure,
                                  tec_raw_state(instance, "window", sizeof(Window), TEC_LASTING)};
    if (metric->per_trial) tec_instance_keep_initial(instance);
    if (metric->probe == SIZE_MAX) continue;
    TEC_APPEND(run->arena, observer->samplers[metric->probe].meters, observer->meters[i]);
  }
  return observer;
}

#define EACH_SAMPLER(sampler, observer)         \
  for (Sampler *sampler = (observer)->samplers; \
       (sampler) < (observer)->samplers + (observer)->run->plan->probes.count; (sampler)++)

void tec_observer_schedule(TecObserver *observer, TecSequence *sequence, bool spikes) {
  EACH_SAMPLER(sampler, observer) {
    if (tec_probe_records_spikes(sampler->plan) != spikes || sampler->plan->every == 0 ||
        (!sampler->rows && sampler->meters.count == 0))
      continue;
    tec_sequence_add_one(observer->run, sequence, NULL, spikes ? sample_spikes : sample_signal,
                         sampler);
  }
}

void tec_observer_open(TecObserver *observer, const TecPhase *phase, uint64_t trial) {
  for (size_t i = 0; i < observer->run->plan->metrics.count; i++) {
    const Meter *meter = &observer->meters[i];
    if (!meter->plan || !meter->plan->phases[phase->index]) continue;
    meter->window->is_open =
        (double)trial >= meter->plan->trials[0] && (double)trial < meter->plan->trials[1];
    meter->window->first_step = observer->run->domains->clock->steps;
    meter->window->samples = 0;
  }
}

void tec_observer_close(TecObserver *observer, const TecPhase *phase, uint64_t trial) {
  const TecSink *sink = &observer->run->options.sink;
  for (size_t i = 0; i < observer->run->plan->metrics.count; i++) {
    const Meter *meter = &observer->meters[i];
    if (!meter->plan || !meter->plan->phases[phase->index] || !meter->window->is_open) continue;
    meter->window->is_open = false;
    if (meter->plan->probe == SIZE_MAX) meter->measure.sample(meter->measure.self, 0);
    if (!meter->plan->per_trial) continue;
    double value = meter->measure.finish(meter->measure.self);
    tec_instance_reset(meter->instance);
    if (sink->curve) sink->curve(sink->context, meter->plan->name, phase->name, trial, value);
    meter->window->trial_sum += value;
    meter->window->trials++;
  }
}

void tec_observer_focus(TecObserver *observer, const TecPhase *leaf) {
  EACH_SAMPLER(sampler, observer)
    *sampler->is_active = !sampler->plan->phases || sampler->plan->phases[leaf->index];
}

void tec_observer_closing_sample(TecObserver *observer) {
  EACH_SAMPLER(sampler, observer) {
    TEC_EACH(meter, sampler->meters) {
      if (meter->measure.wants_closing_sample && is_listening(sampler)) feed(sampler, meter, false);
    }
  }
}

void tec_observer_last_sample(TecObserver *observer) {
  EACH_SAMPLER(sampler, observer) {
    if (!tec_probe_records_spikes(sampler->plan)) sample_signal(sampler);
  }
}

void tec_observer_flush(TecObserver *observer) {
  EACH_SAMPLER(sampler, observer) flush(sampler);
}

void tec_report(TecInstance *instance, const char *suffix, double value) {
  TecRun *run = instance->run;
  const TecSink *sink = &run->options.sink;
  if (!run->observer->reporting || !sink->metric) return;
  sink->metric(sink->context, tec_format(run->arena, "%s.%s", run->observer->reporting, suffix),
               value);
}

void tec_observer_report(TecObserver *observer) {
  const TecRun *run = observer->run;
  const TecSink *sink = &run->options.sink;
  for (size_t i = 0; i < run->plan->metrics.count; i++) {
    const Meter *meter = &observer->meters[i];
    observer->reporting = run->plan->metrics.items[i].name;
    if (!meter->plan) {
      tec_machine_run(observer->formulas[i]);
    } else if (meter->plan->per_trial) {
      observer->values[i] = meter->window->trial_sum / (double)meter->window->trials;
    } else {
      observer->values[i] = meter->measure.finish(meter->measure.self);
    }
    if (sink->metric) sink->metric(sink->context, observer->reporting, observer->values[i]);
  }
}
