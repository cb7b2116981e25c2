// Walks the tree of phases and trials, and takes the steps. Its position is ordinary state.
#include <string.h>

#include "base/number.h"
#include "engine/engine.h"
#include "numeric/vector.h"

// Large arrays are checked for divergence once in this many steps, and when a phase ends.
enum { THOROUGH_CHECK_STEPS = 16 };

typedef enum { ENTER, START_TRIAL, STEP, END_TRIAL, FINISHED } Action;

typedef struct {
  size_t phase;
  Action action;
  uint64_t end_step;
  bool needs_tuning;
} Position;

typedef struct {
  uint64_t trial, trials;  // of the present visit
  uint64_t total;          // trials over all visits: it numbers curves and keys draws
} Cursor;

typedef struct {
  TecMachine *machine;
  double *live, *fresh, *outside;
  size_t bytes;
} Setting;

typedef struct {
  Cursor *cursor;
  const TecPhase *next;  // sibling
  TecMachine *duration, *repeat;
  double number;  // what either last computed
  Setting *settings;
  TecOps refresh_until;
  const double *until;
} Stage;

typedef struct {
  TecInstance *instance;
  const TecTuning *tuning;
  TecMachine *machine;
} Tuner;

struct TecProtocol {
  Position *position;
  Stage *stages;  // by phase
  TEC_LIST(Tuner) tuners;
};

static TecMachine *phase_machine(TecRun *run, const TecPhase *phase, const TecProgram *program,
                                 const char *purpose, TecMachineSetup setup) {
  if (!program) return NULL;
  TecStream phases = tec_stream_named(tec_stream_from_seed(run->options.seed), "phases:");
  setup.stream = tec_stream_named(tec_stream_named(phases, phase->path), purpose);
  return tec_run_machine(run, NULL, program, 0, setup);
}

static void prepare_stage(TecRun *run, const TecPhase *phase, Stage *stages) {
  Stage *stage = &stages[phase->index];
  stage->cursor = tec_run_state(run, NULL, "cursor", sizeof(Cursor), TEC_LASTING, false);
  TecMachineSetup setup = {.result = &stage->number, .counter = &stage->cursor->total};
  stage->duration = phase_machine(run, phase, phase->duration, ":duration", setup);
  stage->repeat = phase_machine(run, phase, phase->repeat, ":repeat", setup);
  stage->settings = TEC_NEW_ARRAY(run->arena, Setting, phase->settings.count);
  for (size_t i = 0; i < phase->settings.count; i++) {
    const TecSetting *planned = &phase->settings.items[i];
    const TecLive *live = &run->plan->reader.lives.items[planned->slot];
    size_t bytes = tec_shape_size(live->shape) * sizeof(double);
    setup.result = tec_run_buffer(run, NULL, bytes, 1);
    stage->settings[i] = (Setting){
        phase_machine(run, phase, planned->value, live->path, setup), run->lives[planned->slot],
        setup.result, tec_run_state(run, NULL, "outside", bytes, TEC_LASTING, false), bytes};
  }
  if (phase->until) {
    stage->refresh_until = tec_assemble_observation(run, phase->until);
    stage->until = tec_input(tec_instance_of(run, phase->until), 0);
  }
  TEC_EACH(block, phase->resets) tec_instance_keep_initial(tec_instance_of(run, *block));
  for (size_t i = 1; i < phase->children.count; i++) {
    stages[phase->children.items[i - 1]->index].next = phase->children.items[i];
  }
}

TecProtocol *tec_protocol_new(TecRun *run) {
  TecProtocol *protocol = TEC_NEW(run->arena, TecProtocol);
  protocol->position = tec_run_state(run, NULL, "position", sizeof(Position), TEC_LASTING, false);
  protocol->position->needs_tuning = true;
  protocol->stages = TEC_NEW_ARRAY(run->arena, Stage, run->plan->phases.count);
  TEC_EACH(phase, run->plan->phases) prepare_stage(run, *phase, protocol->stages);
  TEC_EACH(block, run->plan->blocks) {
    TecInstance *instance = tec_instance_of(run, *block);
    TEC_EACH(tuning, (*block)->tunings) {
      TecMachineSetup setup = {.result =
                                   (double *)(void *)((char *)instance->params + tuning->offset)};
      TEC_APPEND(
          run->arena, protocol->tuners,
          (Tuner){instance, tuning, tec_run_machine(run, instance, tuning->program, 0, setup)});
    }
  }
  return protocol;
}

const TecPhase *tec_present_phase(const TecRun *run) {
  return run->protocol ? run->plan->phases.items[run->protocol->position->phase] : NULL;
}

static void tune(TecRun *run) {
  TEC_EACH(tuner, run->protocol->tuners) {
    tec_machine_run(tuner->machine);
    double value = 0;
    memcpy(&value, (char *)tuner->instance->params + tuner->tuning->offset, sizeof value);
    const char *demand = tec_range_demand(tuner->tuning->param->range, value);
    if (!demand) continue;
    tec_fail(tuner->instance, "a phase sets `%s` to %s, but it must be %s",
             tuner->tuning->param->key, tec_number_text(value).text, demand);
    return;
  }
  tec_run_ops(run->events[TEC_TUNE]);
}

static void refresh(TecRun *run) {
  const TecPhase *phase = tec_present_phase(run);
  for (size_t i = 0; i < run->plan->blocks.count; i++)
    run->instances[i].learns = !phase->learns || phase->learns[i];
  if (run->protocol->position->needs_tuning) tune(run);
  run->protocol->position->needs_tuning = false;
}

void tec_protocol_resume(TecRun *run) {
  Position *position = run->protocol->position;
  if (position->phase >= run->plan->phases.count) {
    tec_run_fail(run, "the checkpoint is damaged");
    return;
  }
  position->needs_tuning = true;
  unsigned mode = tec_flush_denormals();
  if (position->action == STEP) refresh(run);
  tec_restore_float_mode(mode);
}

// Every clock shows the phase, and the trial of the innermost phase that repeats.
static void set_clocks(TecRun *run, const TecPhase *phase, const TecPhase *counted) {
  while (counted && !counted->repeats) counted = counted->parent;
  TEC_EACH(group, run->plan->groups) {
    TecClock *clock = run->domains[(*group)->index].clock;
    if (!clock) continue;
    clock->trial = counted ? (double)run->protocol->stages[counted->index].cursor->trial : 0;
    clock->phase_index = phase->parent ? (double)phase->index - 1 : 0;
    clock->phase_start = clock->steps;
    clock->phase_t = 0;
  }
}

static uint64_t compute_count(TecRun *run, const TecPhase *phase, TecMachine *machine, double dt) {
  uint64_t count = 0;
  tec_machine_run(machine);
  const char *problem = tec_phase_count(run->protocol->stages[phase->index].number, dt, &count);
  if (problem) tec_run_fail(run, "phase `%s`: %s", phase->path, problem);
  return count;
}

static Action enter(TecRun *run, const TecPhase *phase, Stage *stage) {
  set_clocks(run, phase, phase->parent);
  stage->cursor->trial = 0;
  stage->cursor->trials = stage->repeat ? compute_count(run, phase, stage->repeat, 0) : 1;
  for (size_t i = 0; i < phase->settings.count; i++) {
    memcpy(stage->settings[i].outside, stage->settings[i].live, stage->settings[i].bytes);
    run->live_setters[phase->settings.items[i].slot]++;
  }
  return START_TRIAL;
}

static Action leave(TecRun *run, const TecPhase *phase, const Stage *stage, Position *position) {
  for (size_t i = 0; i < phase->settings.count; i++) {
    memcpy(stage->settings[i].live, stage->settings[i].outside, stage->settings[i].bytes);
    run->live_setters[phase->settings.items[i].slot]--;
    tec_update_following_lives(run);
    position->needs_tuning = true;
  }
  if (!phase->parent) return FINISHED;
  position->phase = (stage->next ? stage->next : phase->parent)->index;
  return stage->next ? ENTER : END_TRIAL;
}

static Action start_trial(TecRun *run, const TecPhase *phase, Stage *stage, Position *position) {
  if (stage->cursor->trial == stage->cursor->trials) return leave(run, phase, stage, position);
  set_clocks(run, phase, phase);
  for (size_t i = 0; i < phase->settings.count; i++) {
    const Setting *setting = &stage->settings[i];
    tec_machine_run(setting->machine);
    memcpy(setting->live, setting->fresh, setting->bytes);
    tec_update_following_lives(run);
    position->needs_tuning = true;
  }
  TEC_EACH(block, phase->resets) tec_instance_reset(tec_instance_of(run, *block));
  TEC_EACH(block, phase->resets) tec_run_ops(tec_instance_of(run, *block)->stages[TEC_EMIT]);
  tec_observer_open(run->observer, phase, stage->cursor->total);
  if (phase->children.count > 0) {
    position->phase = phase->children.items[0]->index;
    return ENTER;
  }
  const TecClock *clock = run->domains->clock;
  position->end_step = stage->duration
                           ? clock->steps + compute_count(run, phase, stage->duration, clock->dt)
                           : UINT64_MAX;
  refresh(run);
  tec_run_ops(run->events[TEC_PHASE_START]);
  tec_observe_inner_domains(run);
  tec_observer_focus(run->observer, phase);
  return STEP;
}

static bool trial_is_over(const Stage *stage, const TecClock *clock, const Position *position) {
  if (clock->steps == position->end_step) return true;
  if (!stage->until) return false;
  tec_run_ops(stage->refresh_until);
  return *stage->until != 0;
}

static Action take_steps(TecRun *run, const Stage *stage, const Position *position,
                         uint64_t *budget) {
  TecDomain *whole = run->domains;
  for (; !trial_is_over(stage, whole->clock, position); --*budget) {
    if (*budget == 0) return STEP;
    tec_domain_step(whole);
    if (run->error || !tec_run_is_finite(run, whole->clock->steps % THOROUGH_CHECK_STEPS == 0))
      return STEP;
  }
  if (!tec_run_is_finite(run, true)) return STEP;
  tec_run_ops(whole->observe);
  tec_observer_closing_sample(run->observer);
  tec_run_ops(run->events[TEC_PHASE_END]);
  return END_TRIAL;
}

static Action end_trial(TecRun *run, const TecPhase *phase, const Stage *stage) {
  if (!phase->parent) tec_run_ops(run->events[TEC_RUN_END]);
  if (!phase->parent) tec_observer_last_sample(run->observer);
  tec_observer_close(run->observer, phase, stage->cursor->total);
  stage->cursor->trial++;
  stage->cursor->total++;
  return START_TRIAL;
}

bool tec_run_advance(TecRun *run, uint64_t steps) {
  if (run->error || run->protocol->position->action == FINISHED) return false;
  Position *position = run->protocol->position;
  unsigned mode = tec_flush_denormals();
  // Trials of no length take no steps, so they are bounded too.
  for (uint64_t trials = MAX(steps, 1024);
       !run->error && position->action != FINISHED && trials > 0;) {
    const TecPhase *phase = tec_present_phase(run);
    Stage *stage = &run->protocol->stages[phase->index];
    if (position->action == ENTER) {
      position->action = enter(run, phase, stage);
    } else if (position->action == START_TRIAL) {
      position->action = start_trial(run, phase, stage, position);
    } else if (position->action == END_TRIAL) {
      position->action = end_trial(run, phase, stage);
      trials--;
    } else {
      position->action = take_steps(run, stage, position, &steps);
      if (position->action == STEP) break;
    }
  }
  if (position->action == FINISHED && !run->error) tec_observer_report(run->observer);
  tec_restore_float_mode(mode);
  bool goes_on = !run->error && position->action != FINISHED;
  if (!goes_on) tec_observer_flush(run->observer);
  return goes_on;
}
