// The plan of one variant: typed blocks and links in the order they run. Read-only once made.
#pragma once

#include <jansson.h>

#include "expr/select.h"
#include "spec/spec.h"
#include "tectum/registry.h"

typedef struct TecPlan TecPlan;
typedef struct TecLink TecLink;
typedef TEC_LIST(TecBlock *) TecBlocks;

// A port of one block.
typedef struct {
  TecPort port;
  TecBlock *block;
  size_t index;  // among the block's inputs, or its outputs
  TecShape shape;
  bool has_shape;
  TecNames element_names;
  TEC_LIST(TecLink *) links;  // into an input: in path order
} TecSocket;

typedef TEC_LIST(TecSocket *) TecSockets;

typedef struct {
  TecSocket *socket;
  TecExprs subscripts;
  TecSelection selection;  // what they pick, once shapes are known
  bool is_resolved;
} TecEndpoint;

struct TecLink {
  TecEndpoint from, to;
  const char *path;
  TecPlace place;
  const TecOrigin *origin;
};

// The whole model, or one instance of a module.
typedef struct TecGroup {
  const char *path;    // "" for the whole model
  const char *module;  // the name of its type; NULL for the whole model
  const struct TecGroup *parent;
  const struct TecGroup *domain;  // the nearest group with a clock: itself or an ancestor
  size_t index;
  double dt;
  bool in_seconds;
  size_t steps;       // with a clock of its own: steps per outer step
  TecBlock *control;  // holds the inputs `enable` and `reset`, if either is connected
} TecGroup;

enum { TEC_CONTROL_ENABLE, TEC_CONTROL_RESET };

// Where random streams start: the run's seed unless one is pinned, then `path`.
typedef struct {
  bool is_pinned;
  uint64_t seed;
  const char *path;
} TecSeeding;

struct TecBlock {
  const TecBlockType *type;
  const char *path;
  size_t index;  // in path order
  TecPlan *plan;
  const TecGroup *group;
  void *config;
  TecTunings tunings;
  TecSeeding seeding;
  TecSockets inputs, outputs;
  bool is_metric, is_learned;
  // For planning only.
  const TecNode *node;
  const TecOrigin *origin;
  const TecLink *far_link;  // the end of the connection that this block is part of
  bool awaits_target, is_checked, is_broken;
};

typedef struct {
  size_t slot;
  const TecProgram *value;
} TecSetting;

// The root phase is the whole run. Programs see tec_clock_variables first.
typedef struct TecPhase {
  const char *name, *path;
  size_t index;  // in file order; the root is 0
  const struct TecPhase *parent;
  TEC_LIST(struct TecPhase *) children;
  const TecProgram *duration, *repeat;  // either may be NULL
  bool repeats;
  const TecBlock *until;  // its input is the condition; may be NULL
  TEC_LIST(TecSetting) settings;
  TecBlocks resets;
  const bool *learns;  // by block; NULL if all do
} TecPhase;

enum { TEC_PROBE_VALUE, TEC_PROBE_EVENT };

typedef struct {
  const char *name;
  const TecBlock *block;
  size_t every;  // steps; 0 takes only the last sample
  bool store;
  const bool *phases;  // by phase: whether it samples there
} TecProbe;

typedef struct {
  const char *name;
  const TecBlock *block;  // NULL for an expression of other metrics
  const TecProgram *formula;
  TEC_LIST(size_t) operands;  // the earlier metrics that are its variables
  size_t probe;               // whose samples drive it; SIZE_MAX to sample as each window closes
  const bool *phases;         // by phase: whether each trial of it is a window
  bool per_trial;
  double first_step, end_step;   // within a window
  double samples[2], trials[2];  // half-open ranges
} TecMetric;

// Learned state to start from, by the name of each array.
typedef struct {
  const TecBlock *block;
  const json_t *states;
} TecSavedBlock;

struct TecPlan {
  TecArena *arena;
  TecReader reader;  // with the live parameters and the data files
  const TecScope *scope;
  TecBlocks blocks;  // in path order
  TecBlocks order;   // each after those it needs in the same step
  TEC_LIST(TecLink *) links;
  TEC_LIST(TecGroup *) groups;
  TEC_LIST(TecPhase *) phases;
  TEC_LIST(TecProbe) probes;
  TEC_LIST(TecMetric) metrics;  // expressions last
  TecVariables exports;
  TecNames programs;  // that the command line must name
  const TecRegistry *registry;
  TEC_LIST(const TecFamily *) objective_families;  // whose objectives it uses
  bool saves_weights;
  struct {
    uint64_t seed;  // that drew the encoders and wiring they were learned on
    TEC_LIST(TecSavedBlock) blocks;
  } saved_weights;
};

// Plans `spec` with the parameters in the map `overrides` (may be NULL) replaced. The plan
// borrows both. NULL after reporting every error found.
TecPlan *tec_plan_new(const TecSpec *spec, const TecNode *overrides, const TecRegistry *registry,
                      TecDiagnostics *diagnostics);
void tec_plan_free(TecPlan *plan);

// The fields of TecClock that expressions read, in its order.
enum { TEC_CLOCK_VARIABLES = 5 };
extern const char *const tec_clock_variables[TEC_CLOCK_VARIABLES];

// The tables of the spec's own sections, for help.
extern const TecParam tec_run_keys[], tec_module_keys[], tec_block_keys[], tec_connection_keys[],
    tec_phase_keys[], tec_probe_keys[], tec_metric_keys[];

// A duration in steps of `dt`, rounded; or if `dt` is 0 a number of trials. NULL, or what is wrong.
const char *tec_phase_count(double value, double dt, uint64_t *count);
// Whether `link` makes its receiver wait for its sender within a step.
bool tec_link_is_direct(const TecLink *link);
// The innermost group around `group`, on the same clock, that can be disabled; or NULL.
const TecGroup *tec_group_gate(const TecGroup *group);
// Whether `path` is `name` or lies inside it.
bool tec_path_within(const char *path, const char *name);
// The plan as text for people, and as a Graphviz digraph.
void tec_plan_describe(GString *out, const TecPlan *plan);
void tec_plan_write_dot(GString *out, const TecPlan *plan, const char *name);
const char *tec_kind_name(TecKind kind);
