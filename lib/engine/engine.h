// Shared by the files of the engine.
#pragma once

#include <setjmp.h>

#include "engine/run.h"
#include "tectum/instance.h"

// With `run` NULL, a guard: `self` points to a flag, and while that is false `skip` entries are
// skipped.
typedef struct {
  void (*run)(void *self);
  void *self;
  size_t skip;
} TecOp;

typedef TEC_LIST(TecOp) TecOps;

// A list of operations being assembled.
typedef struct {
  TecOps ops;
  const bool *guard;
  size_t guard_position;
} TecSequence;

static inline void tec_run_ops(TecOps ops) {
  for (size_t i = 0; i < ops.count; i++) {
    const TecOp *op = &ops.items[i];
    if (op->run) {
      op->run(op->self);
    } else if (!*(const bool *)op->self) {
      i += op->skip;
    }
  }
}

// One array of state. Together they are everything that a step leaves for the next.
typedef struct {
  const TecInstance *owner;  // NULL for the engine's own
  const char *name;
  void *data;
  size_t bytes;
  TecLifetime lifetime;
  bool is_watched;      // it holds doubles that must stay finite
  const void *initial;  // kept only if something resets it
} TecState;

// When an input is collected from its links.
typedef enum {
  TEC_GATHER_DIRECT,
  TEC_GATHER_LATE,
  TEC_GATHER_SPIKES,
  TEC_GATHER_COUNT
} TecGatherTime;

struct TecInstance {
  TecRun *run;
  const TecBlock *block;
  void *params;
  void **inputs, **outputs;
  TecOps gathers[TEC_GATHER_COUNT];
  TecOps stages[TEC_STAGE_COUNT];
  TEC_LIST(TecState *) states;
  TecOp update;  // of a module's control: decides whether the module is enabled
  const TecSystem *system;
  TecMeasure measure;
  bool is_built, learns;
};

// The run-time side of a group. Only groups with a clock use the fields from `clock` on.
typedef struct {
  TecRun *run;
  const TecGroup *group;
  bool *is_enabled;  // state
  TecClock *clock;   // state
  double rate;       // 1 / dt if that is a whole number, else 0
  TecOps latches;    // copies for clocked modules that feed each other
  TecSequence solves, commits;
  TecOps step, observe;
} TecDomain;

// In seconds of the wall clock.
typedef struct {
  double alone_until, gain;
  double pause_per_loss;
} TecThreadAccount;

typedef struct TecObserver TecObserver;
typedef struct TecProtocol TecProtocol;

struct TecRun {
  const TecPlan *plan;
  TecRunOptions options;
  TecArena *arena;
  TecArena *scratch;  // while building
  jmp_buf out_of_memory;
  bool lacked_memory;
  TecThreadAccount thread_account;
  TecInstance *instances;  // by block
  TecDomain *domains;      // by group
  double **lives;          // by slot, as are the next two
  TecMachine **live_defaults;
  uint64_t *live_setters;  // state: how many of the present phases set it
  TEC_LIST(TecState *) states;
  TEC_LIST(const double *) watched_values;    // of small arrays, checked in every step
  TEC_LIST(const TecState *) watched_arrays;  // large ones, checked less often
  TecOps events[TEC_STAGE_COUNT];             // tuning, and the start and end of phases
  TecObserver *observer;
  TecProtocol *protocol;
  const char *error;
};

static inline TecInstance *tec_instance_of(const TecRun *run, const TecBlock *block) {
  return &run->instances[block->index];
}

static inline TecDomain *tec_domain_of(const TecRun *run, const TecBlock *block) {
  return &run->domains[block->group->domain->index];
}

// memory.c. `owner` may be NULL.
void *tec_run_buffer(TecRun *run, const TecInstance *owner, size_t count, size_t item_size);
void *tec_run_state(TecRun *run, TecInstance *owner, const char *name, size_t bytes,
                    TecLifetime lifetime, bool is_watched);
// Remembers the dynamic state as it is now, for tec_instance_reset.
void tec_instance_keep_initial(TecInstance *instance);
void tec_instance_reset(const TecInstance *instance);
// Whether the small arrays, or all watched ones, are finite; fails the run if not.
bool tec_run_is_finite(TecRun *run, bool thoroughly);

// instance.c
uint64_t tec_structure_seed(const TecRun *run);
void tec_run_fail(TecRun *run, const char *format, ...) TEC_PRINTF(2, 3);
// A machine that reads `variables` and then the clock of `domain`, as tec_with_clock lists them.
TecMachine *tec_run_machine(TecRun *run, TecInstance *owner, const TecProgram *program,
                            size_t own_count, TecMachineSetup setup);

// lives.c
void tec_prepare_lives(TecRun *run);
// Recomputes those that no phase sets at present and whose default reads others.
void tec_update_following_lives(const TecRun *run);

// gather.c
void tec_allocate_outputs(TecInstance *instance);
void tec_wire_inputs(TecInstance *instance);

// sequence.c
void tec_sequence_add(TecRun *run, TecSequence *sequence, const TecBlock *block, TecOps ops);
void tec_sequence_add_one(TecRun *run, TecSequence *sequence, const TecBlock *block,
                          void (*op)(void *), void *self);
void tec_assemble_steps(TecRun *run);
// What brings the inputs of `wanted` up to date between steps.
TecOps tec_assemble_observation(TecRun *run, const TecBlock *wanted);
// The time after `steps` steps.
double tec_domain_time(const TecDomain *domain, uint64_t steps);
void tec_domain_step(TecDomain *domain);
void tec_observe_inner_domains(const TecRun *run);

// systems.c
void tec_couple_systems(TecRun *run);

// observer.c
TecObserver *tec_observer_new(TecRun *run);
// Adds the sampling of every probe of spikes, or of every other.
void tec_observer_schedule(TecObserver *observer, TecSequence *sequence, bool spikes);
void tec_observer_open(TecObserver *observer, const TecPhase *phase, uint64_t trial);
void tec_observer_close(TecObserver *observer, const TecPhase *phase, uint64_t trial);
void tec_observer_focus(TecObserver *observer, const TecPhase *leaf);
void tec_observer_closing_sample(TecObserver *observer);
void tec_observer_last_sample(TecObserver *observer);
// Passes the rows recorded so far to the sink.
void tec_observer_flush(TecObserver *observer);
void tec_observer_report(TecObserver *observer);

// protocol.c
TecProtocol *tec_protocol_new(TecRun *run);
const TecPhase *tec_present_phase(const TecRun *run);
// After state is restored: derives what follows from the phase, such as the learning switches.
void tec_protocol_resume(TecRun *run);

// weights.c
void tec_load_weights(TecRun *run);
