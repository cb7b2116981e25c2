// Shared by the passes that make a plan. After an error they go on, so that one check finds all;
// a block that is broken, or fed by one, reports nothing more.
#pragma once

#include "graph/plan.h"

enum { TEC_MOST_BLOCKS = 200000 };

typedef TEC_LIST(TecEndpoint) TecEndpoints;

// A port of a module: the inner ports that it stands for.
typedef struct {
  const char *name;
  TecEndpoints endpoints;  // none if its address has an error
} TecAlias;

typedef TEC_LIST(TecAlias) TecAliases;

// A group while it is planned.
typedef struct TecFrame {
  TecGroup *group;
  const struct TecFrame *outer;
  const char *prefix;  // the path with a dot, or ""
  const TecScope *scope;
  const TecOrigin *origin;
  const TecItem *definition;
  bool in_library;
  TecSeeding seeding;
  TecNames names;  // of what it holds
  TecAliases inputs, outputs;
} TecFrame;

// What a path names. With no field set, something that has an error.
typedef struct {
  TecBlock *block;  // a block, or the one that stands for a named connection
  TecFrame *module;
  bool is_bare;  // a named connection that carries nothing
  bool is_array;
  size_t copies;
} TecEntity;

// A `learn` key, bound once every connection is known.
typedef struct {
  TecBlock *rule;
  TecSocket *weights;
  TecEndpoint pre, post;
  TecPlace place;
  const TecOrigin *origin;
} TecLearning;

typedef struct {
  TecPlan *plan;
  TecReader *reader;
  TecArena *arena;
  TecDiagnostics *diagnostics;
  const TecSpec *spec;
  const TecRegistry *registry;
  TEC_LIST(TecLowering) lowerings;  // in the order they apply
  const TecParam *lowering_keys;    // the keys that they read
  GHashTable *entities;             // by path
  GHashTable *connection_paths;
  GHashTable *modules, *library;  // definitions by name
  TEC_LIST(TecLearning) learnings;
  GHashTable *probes, *metrics;  // positions by name, from 1
  TecFrame *top;
  size_t old_errors;
  size_t size;  // blocks, modules and connections so far
  bool is_counted, is_too_large;
  bool lost_a_link;  // so an unconnected input may be no error of its own
} TecPlanner;

// plan.c
bool tec_planner_has_errors(const TecPlanner *planner);

// block.c
TecBlock *tec_planner_block(TecPlanner *planner, const TecFrame *frame, const TecBlockType *type,
                            const char *name, const TecNode *node);
// Loads the block's parameters and calls `declare`. Phases set them as `set_path.key`.
void tec_block_load(TecBlock *block, const TecParam *shared, const char *set_path);
// Calls `callback`, if any, and marks the block broken if it reports an error.
void tec_block_call(TecBlock *block, void (*callback)(TecBlock *));
TecSocket *tec_find_socket(TecSockets sockets, const char *name);
// Appends the clock's variables and `dt`.
TecVariables tec_with_clock(TecArena *arena, TecVariables variables, const TecGroup *group);

// size.c
// Counts one more part of the model; false past the limit, or once no more errors would be shown.
bool tec_planner_grow(TecPlanner *planner, TecPlace place);
// Whether the plan's own memory is still within its limit.
bool tec_planner_has_room(TecPlanner *planner, TecPlace place);

// expand.c
// The module that a block's `type` names; NULL for a block type, or if there is none.
const TecItem *tec_find_module(TecPlanner *planner, const TecFrame *frame, const char *name,
                               bool *in_library);
bool tec_check_nesting(const TecPlanner *planner, const TecFrame *outer, const TecItem *definition,
                       TecPlace place);
void tec_expand(TecPlanner *planner, TecFrame *frame, const TecNode *blocks,
                const TecNode *connections);
// Gives `name` to `entity` within `frame`; false if it is taken.
bool tec_planner_name(TecPlanner *planner, TecFrame *frame, const char *name, TecPlace place,
                      TecEntity entity);
// How often a block or connection stands, by its keys `copies` and `if`.
typedef struct {
  bool is_array;
  size_t count;
} TecCopies;
bool tec_read_copies(const TecPlanner *planner, const TecFrame *frame, const TecNode *node,
                     TecCopies *copies);
// The definition of copy `index`, bound; NULL if `if` leaves it out.
const TecNode *tec_bind_copy(const TecPlanner *planner, const TecFrame *frame, const TecNode *node,
                             TecCopies copies, size_t index);

// conditions.c
// A bound condition: a number, `{word: [words]}`, or a list of those that must all hold.
bool tec_condition_holds(TecReader *reader, const TecNode *condition);
// Checks a module's parameters against its `choices` and `refuse`; either may be NULL.
bool tec_module_accepts(TecReader *reader, const TecScope *scope, const TecNode *choices,
                        const TecNode *refusals, TecPlace use);

// address.c. An input may be several, through a module's port. None after an error.
TecEndpoints tec_resolve(TecPlanner *planner, const TecFrame *frame, const TecNode *address,
                         bool is_input);

// connect.c
void tec_connect_all(TecPlanner *planner, TecFrame *frame, const TecNode *connections);
// Lowers the keys of `node` (may be NULL) to blocks between the endpoints. Returns the block that
// stands for the connection, if it has any.
TecBlock *tec_connect(TecPlanner *planner, const TecFrame *frame, const char *name,
                      TecEndpoint from, TecEndpoints to, const TecNode *node, TecPlace place);
TecLink *tec_link(TecPlanner *planner, TecEndpoint from, TecEndpoint to, const char *path,
                  TecPlace place);
// Feeds `input` with an expression whose free names are addresses.
void tec_connect_expression(TecPlanner *planner, const char *name, const TecNode *expression,
                            TecSocket *input);
void tec_collect_lowerings(TecPlanner *planner);

// learning.c
void tec_note_learning(TecPlanner *planner, const TecFrame *frame, const TecNode *rule,
                       TecLearning learning);
// The block's output of this kind, preferring the one marked as its activity; or NULL.
TecSocket *tec_activity_of(const TecBlock *block, TecKind kind);
void tec_bind_learning(TecPlanner *planner);

// shapes.c, schedule.c
void tec_infer_shapes(TecPlanner *planner);
bool tec_resolve_endpoint(const TecPlan *plan, TecEndpoint *endpoint);
void tec_schedule(TecPlanner *planner);

// phases.c, in the order called
void tec_collect_set_paths(TecPlanner *planner, const TecNode *phases);
typedef struct TecPhaseDrafts TecPhaseDrafts;
TecPhaseDrafts *tec_draft_phases(TecPlanner *planner, const TecNode *run, const TecNode *phases);
void tec_finish_phases(TecPlanner *planner, TecPhaseDrafts *drafts);
// By phase: whether `names` (one or a list) has it.
bool *tec_select_phases(TecPlanner *planner, const TecNode *names);

// weights.c
void tec_plan_weights(TecPlanner *planner, const TecNode *node);

// probes.c
void tec_plan_probes(TecPlanner *planner, const TecNode *probes);
// Adds a probe for each output that is a block's result.
void tec_plan_results(TecPlanner *planner);

// metrics.c
void tec_plan_metrics(TecPlanner *planner, const TecNode *metrics);
