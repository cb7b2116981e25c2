// What a block may ask while a run is built and stepped.
#pragma once

#include "tectum/block.h"

// The cells that fired in this step.
typedef struct {
  uint32_t count;
  uint32_t cells[];
} TecSpikes;

// The rows in use, of the port's capacity.
typedef struct {
  uint64_t count;
  double rows[];
} TecBatch;

// Dense: values[target * stride + source], with `starts` NULL. Sparse: the synapses of source s
// are [starts[s], starts[s + 1]), and synapse k has targets[k] and values[k].
typedef struct {
  size_t target_count, source_count, stride;
  double *values;
  const size_t *starts;
  const uint32_t *targets;
  const struct TecArrivals
      *arrivals;  // the spikes that reach the synapses; NULL if it carries none
} TecWeights;

// Neurons that represent a vector, as decoders see them.
typedef struct TecPopulation {
  size_t neurons, dimensions;
  const double *activity;  // this step's, padded to whole vectors
  // The vectors that decoders are fitted on, one per row.
  const double *(*points)(struct TecPopulation *population, size_t *count);
  // Writes each neuron's steady rate at `count` points, in rows of tec_padded(neurons).
  void (*rates)(const struct TecPopulation *population, const double *points, size_t count,
                double *rates);
  double *encoders;  // dimensions x tec_padded(neurons), scaled by gain / radius
} TecPopulation;

// Doubles, so that expressions can read them.
typedef struct {
  double t, step, phase_t, phase_index, trial;
  double dt;
  uint64_t steps;        // taken so far, and never reset: the counter for random draws
  uint64_t phase_start;  // `steps` when the present trial began
} TecClock;

typedef enum {
  TEC_EMIT,         // outputs from state; must be repeatable
  TEC_COMPUTE,      // direct outputs, changing no state and drawing nothing; may be repeated
  TEC_RESPOND,      // direct outputs, exactly once a step; may draw and change state
  TEC_ADVANCE,      // state from t to t + dt; thresholds
  TEC_DELIVER,      // spike inputs are valid from here on
  TEC_LEARN,        // skipped while a phase switches this block's learning off
  TEC_RESET,        // of the cells that fired
  TEC_DISABLE,      // when a module around the block stops being enabled
  TEC_TUNE,         // before the first step, and whenever a phase has changed parameters
  TEC_PHASE_START,  // before the first step of each phase that has no phases inside
  TEC_PHASE_END,    // after its last step
  TEC_RUN_END,      // after the last phase
  TEC_STAGE_COUNT,
} TecStage;

typedef enum {
  TEC_DYNAMIC,  // a reset restores the values it had when `build` returned
  TEC_LEARNED,  // survives resets, and can be saved to start another run
  TEC_LASTING,  // survives resets: cursors, counters, gathered statistics
} TecLifetime;

const TecBlock *tec_block(const TecInstance *instance);
// This run's copy of the configuration, in which phases change the tunable numbers.
const void *tec_params(const TecInstance *instance);
const TecClock *tec_clock(const TecInstance *instance);
// For what makes the network: encoders, wiring, initial weights. A run that starts from saved
// weights draws these as the run that learned them did.
TecStream tec_stream(const TecInstance *instance, const char *purpose);
// The seed behind tec_stream, for a block that numbers its own variants.
uint64_t tec_seed(const TecInstance *instance);
// For noise, stimuli and shuffling, which always follow the run's own seed.
TecStream tec_noise_stream(const TecInstance *instance, const char *purpose);
// The command behind a name from tec_require_program; NULL, after failing the run, if there is
// none.
const char *tec_program_command(TecInstance *instance, const char *name);
// What the program that hosts the run passed for its own block types.
void *tec_host_context(const TecInstance *instance);
TecArena *tec_run_arena(const TecInstance *instance);
// Whether the present phase lets this block learn.
bool tec_learning(const TecInstance *instance);
// False while the receiver of an output of jumps is in a disabled module, and so must get none.
const bool *tec_receiver_enabled(const TecInstance *instance, size_t output);
// Whether the run is inside a phase of this name, at any depth.
bool tec_in_phase(const TecInstance *instance, const char *name);

// Port memory, fixed for the run. Outputs are aligned and padded; inputs may be views.
const double *tec_input(const TecInstance *instance, size_t input);
double *tec_output(const TecInstance *instance, size_t output);
const TecSpikes *tec_input_spikes(const TecInstance *instance, size_t input);
TecSpikes *tec_output_spikes(const TecInstance *instance, size_t output);
const TecBatch *tec_input_batch(const TecInstance *instance, size_t input);
TecBatch *tec_output_batch(const TecInstance *instance, size_t output);
// Weights and populations: the owner publishes a struct, and is built before its readers.
void tec_publish(TecInstance *instance, size_t output, void *published);
void *tec_published(const TecInstance *instance, size_t input);

// Zeroed, aligned, padded memory for the run, during `build` only. If there is too little, the
// run fails and these do not return.
void *tec_buffer(TecInstance *instance, size_t count, size_t item_size);
double *tec_doubles(TecInstance *instance, size_t count);
// The same, but valid only until the next call by any block or the end of `build`.
double *tec_scratch(TecInstance *instance, size_t count);
#define TEC_SELF(instance, Type) ((Type *)tec_buffer(instance, 1, sizeof(Type)))
// State: everything that one step leaves for the next, free of pointers. The engine resets and
// checkpoints it, and fails the run if an array from tec_state stops being finite.
double *tec_state(TecInstance *instance, const char *name, size_t count, TecLifetime lifetime);
void *tec_raw_state(TecInstance *instance, const char *name, size_t bytes, TecLifetime lifetime);

// Schedules an operation. Those of one block and stage run in the order given.
void tec_on(TecInstance *instance, TecStage stage, void (*run)(void *self), void *self);
// Fails the run, naming the block and the time. It stops after this step, or after `build`.
void tec_fail(TecInstance *instance, const char *format, ...) TEC_PRINTF(2, 3);

// How many threads this run may use, and a loop over them. Results must not depend on the number.
size_t tec_threads(const TecInstance *instance);
void tec_parallel(const TecInstance *instance, size_t tasks, void (*run)(void *self, size_t task),
                  void *self);

// How many tasks to make of `items`, if a thread is worth starting for each `least` of them.
size_t tec_task_count(const TecInstance *instance, size_t items, size_t least);

// Task `task` of `tasks` takes the items from its start up to that of the next.
static inline size_t tec_task_start(size_t items, size_t task, size_t tasks) {
  return items * task / tasks;
}

// Ties a program that runs in each step to arrays, one per variable of the block's own.
TecMachine *tec_machine(TecInstance *instance, const TecProgram *program, const char *purpose,
                        const double *const *variables, double *result);
// The same for a program from tec_block_array. Its draws are new whenever `counter` changes.
TecMachine *tec_array_machine(TecInstance *instance, const TecProgram *program, const char *purpose,
                              const double *const *variables, double *result,
                              const uint64_t *counter);
// Runs a program from tec_block_array into a new array.
double *tec_evaluate(TecInstance *instance, const TecProgram *program, const char *purpose,
                     const double *const *variables);

// Part of a smooth system: `count` state values, and where `derive` writes their derivatives.
typedef struct {
  double *values;
  const double *derivatives;
  size_t count;
} TecSystemPart;

typedef struct {
  int method;  // position in tec_integrator_methods
  double tolerance;
  const TecSystemPart *parts;
  size_t part_count;
  void (*derive)(void *self);
  void *self;
} TecSystem;

// Has the engine advance a system, as one with those it is wired to that share its method.
void tec_integrate(TecInstance *instance, TecSystem system);

// Makes the block a metric. Its dynamic state is reset before each trial that is measured alone.
typedef struct {
  void (*sample)(void *self, double t);  // t counts from the start of the metric's phase
  double (*finish)(void *self);          // NaN if there is no value
  void *self;
  bool wants_closing_sample;  // also sample the state in which a phase ends
} TecMeasure;

void tec_measure(TecInstance *instance, TecMeasure measure);
// From `finish`: stores one more value, as the metric `name.suffix`.
void tec_report(TecInstance *instance, const char *suffix, double value);
