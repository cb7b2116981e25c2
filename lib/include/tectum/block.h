// Block types, and what a block may ask while a plan is made. See instance.h for running.
#pragma once

#include "tectum/param.h"

typedef enum {
  TEC_SIGNAL,      // doubles; links into one input add up
  TEC_SPIKES,      // TecSpikes; the shape counts the cells
  TEC_BATCH,       // TecBatch; the shape is capacity x width, and links concatenate
  TEC_WEIGHTS,     // TecWeights, published by the projection that applies them
  TEC_POPULATION,  // TecPopulation, published; the shape is that of the represented vector
  TEC_JUMPS,       // an output adds straight into the receiver's state output of the same name
} TecKind;

enum {
  // An input that TEC_COMPUTE or TEC_RESPOND reads (and no later stage), or an output they write.
  TEC_DIRECT = 1,
  TEC_STATE = 2,       // an output whose array is itself dynamic state
  TEC_REQUIRED = 4,    // an input that must be connected; others read zero when they are not
  TEC_BROADCAST = 8,   // an input where a single value reaches every element
  TEC_ACTIVITY = 16,   // the output that learning rules see as this block's activity
  TEC_UNWATCHED = 32,  // a state output that may hold NaN or infinity
  TEC_KEPT = 64,       // a state output that is learned, so survives resets
  TEC_RESULT = 128,    // a signal output whose last value is stored, as the probe `block.port`
};

typedef struct {
  const char *name;  // NULL ends a table
  TecKind kind;
  unsigned flags;
  const char *help;
} TecPort;

#define TEC_PORTS(...) \
  (const TecPort[]) {  \
    __VA_ARGS__, {     \
      0                \
    }                  \
  }

typedef struct TecBlock TecBlock;        // a block in a plan: one per variant, then read-only
typedef struct TecInstance TecInstance;  // a block in a run: one per seed

typedef struct {
  const char *name;
  const char *help;
  const TecParam *params;
  size_t size;  // of the configuration: the parameters, then whatever the callbacks derive
  const TecPort *inputs, *outputs;  // the first of each is the main one; either may be NULL
  const char *more_ports;           // help on the ports that `declare` adds
  // Optional. The parameters are loaded: add ports, and set the shapes they determine.
  void (*declare)(TecBlock *block);
  // Optional. Every input has its shape: set the other output shapes, and compile expressions.
  void (*check)(TecBlock *block);
  // Draw constants, declare state and schedule operations.
  void (*build)(TecInstance *instance);
} TecBlockType;

// The block's configuration, writable until `check` returns.
void *tec_config(const TecBlock *block);
TecArena *tec_block_arena(const TecBlock *block);
TecDiagnostics *tec_block_diagnostics(const TecBlock *block);
const char *tec_block_path(const TecBlock *block);
double tec_dt(const TecBlock *block);
// Whether dt has a unit, so that times are in seconds.
bool tec_in_seconds(const TecBlock *block);
// Whether the spec gives the parameter `key`.
bool tec_given(const TecBlock *block, const char *key);
// Reports an error at the parameter `key`, or at the block if that is NULL or not given.
bool tec_block_error(const TecBlock *block, const char *key, const char *format, ...)
    TEC_PRINTF(3, 4);
// `time` in steps; reports an error at `key` unless that is a whole number.
bool tec_whole_steps(const TecBlock *block, const char *key, double time, size_t *steps);

// Ports are numbered in table order, then in the order added.
size_t tec_add_input(TecBlock *block, TecPort port);
size_t tec_add_output(TecBlock *block, TecPort port);
// Turns an input and a state output into direct ones, for settings that leave a block no state.
void tec_make_direct(TecBlock *block, size_t input, size_t output);
void tec_set_input_shape(TecBlock *block, size_t input, TecShape shape);
void tec_set_output_shape(TecBlock *block, size_t output, TecShape shape);
TecShape tec_input_shape(const TecBlock *block, size_t input);
TecShape tec_output_shape(const TecBlock *block, size_t output);
size_t tec_input_count(const TecBlock *block);
size_t tec_input_size(const TecBlock *block, size_t input);
size_t tec_output_size(const TecBlock *block, size_t output);
// These three are valid from `check` on. A block is learned if a rule is bound to its weights;
// it then awaits its target.
bool tec_is_learned(const TecBlock *block);
bool tec_input_connected(const TecBlock *block, size_t input);
bool tec_output_used(const TecBlock *block, size_t output);
// How many neurons the population behind an input has.
size_t tec_sender_activity_size(const TecBlock *block, size_t input);
// The elements that a slice picks from a population input's vector; NULL for all, in order.
const uint32_t *tec_input_selection(const TecBlock *block, size_t input);

// Names the elements of an output, such as classes. Borrowed.
void tec_name_elements(TecBlock *block, size_t output, TecNames names);
// Those names, if one whole output feeds the whole input; else none. Valid from `check` on.
TecNames tec_input_element_names(const TecBlock *block, size_t input);

// Called in `declare`: delays `check` until the shape at the far end is known, if it can be.
void tec_await_target(TecBlock *block);
// The shape that the main output must have at the end of its connection, if known.
bool tec_target_shape(const TecBlock *block, TecShape *shape);
// Declares that the block runs the external program which the command line gives this name.
void tec_require_program(TecBlock *block, const char *name);
// Whether the spec has a phase of this name. Valid from `check` on.
bool tec_has_phase(const TecBlock *block, const char *name);
// Offers a number to phases as `block.name`, such as how many episodes a data set has.
void tec_export(TecBlock *block, const char *name, double value);

// Programs that run in each step. They see `variables`, the clock and live parameters, and may
// draw. `shape` is what the result must broadcast to, or NULL. NULL after an error.
const TecProgram *tec_block_formula(const TecBlock *block, const TecExpr *expr,
                                    TecVariables variables, const TecShape *shape);
const TecProgram *tec_block_statements(const TecBlock *block, TecStatements statements,
                                       TecVariables variables, const TecShape *draw_shape);
// A program that tec_evaluate runs once per seed. It may draw, and sees only `variables`.
const TecProgram *tec_block_array(const TecBlock *block, const TecExpr *expr,
                                  TecVariables variables, const TecShape *shape);
// The same, but it may read live parameters: run it with tec_array_machine at TEC_TUNE.
const TecProgram *tec_block_tunable_array(const TecBlock *block, const TecExpr *expr,
                                          const TecShape *shape);
// The shape that `expr` spells as a length or a list of lengths.
bool tec_block_shape(const TecBlock *block, const TecExpr *expr, TecShape *shape);

#define TEC_NO_VARIABLES ((TecVariables){0})
