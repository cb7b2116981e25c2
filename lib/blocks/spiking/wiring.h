// Which cells a connection joins, and values that differ by synapse.
#pragma once

#include "blocks/spiking/space.h"

#define TEC_MOST_SYNAPSES ((size_t)1 << 31)
enum { TEC_PAIRS_AT_ONCE = 1024 };

typedef enum {
  TEC_WIRE_ALL_TO_ALL,
  TEC_WIRE_ONE_TO_ONE,
  TEC_WIRE_BY_CHANCE,
  TEC_WIRE_IN_DEGREE,
  TEC_WIRE_OUT_DEGREE,
  TEC_WIRE_NEARBY,
  TEC_WIRE_LIST,
} TecPattern;

// A number for each synapse.
typedef struct {
  enum { TEC_SAME, TEC_BY_FORMULA, TEC_BY_POSITION, TEC_BY_MATRIX } kind;
  const TecProgram *program;
  bool reads_distance;
} TecPerSynapse;

typedef struct {
  const double *values;
  size_t stride;
} TecListColumn;

// The variables of formulas; the columns of a file follow them.
enum { TEC_PAIR_SOURCE, TEC_PAIR_TARGET, TEC_PAIR_DISTANCE, TEC_PAIR_FIRST_COLUMN };

typedef struct {
  const char *name;
  const TecExpr *probability, *sources, *targets, *positions, *target_positions, *period;
  const TecSource *file;
  double in_degree, out_degree, radius;
  bool autapses;

  TecPattern pattern;
  size_t source_count, target_count;
  size_t degree, list_length;
  TecListColumn listed_sources, listed_targets;
  TecNames variables;
  TEC_LIST(TecListColumn) columns;
  TecPerSynapse chance;         // that a candidate is kept, if it has a program
  const uint32_t *own_targets;  // by source: the target to leave out; or NULL
  TecSpace space;
} TecWiring;

extern const TecParam tec_wiring_params[];

// Both report errors. The block's parameter is called `wiring`.
bool tec_plan_wiring(const TecBlock *block, TecWiring *wiring, size_t sources, size_t targets);
bool tec_plan_per_synapse(const TecBlock *block, const TecWiring *wiring, const TecExpr *expr,
                          TecPerSynapse *plan);

// Some of a connection's synapses, in the order in which they are made.
typedef struct {
  size_t count, first;  // `first` synapses came before these
  uint32_t sources[TEC_PAIRS_AT_ONCE], targets[TEC_PAIRS_AT_ONCE];
} TecPairs;

typedef struct TecWirer TecWirer;

TecWirer *tec_wirer_new(TecInstance *instance, const TecWiring *wiring);
// Passes every synapse to `visit`, the same ones on each call, until it returns false.
void tec_wirer_run(TecWirer *wirer, bool (*visit)(void *context, const TecPairs *pairs),
                   void *context);

typedef struct TecPairValues TecPairValues;

TecPairValues *tec_pair_values_new(TecInstance *instance, const TecWiring *wiring,
                                   const TecPerSynapse *plan, const char *purpose);
// One value for each pair, valid until the next call.
const double *tec_pair_values(TecPairValues *values, const TecPairs *pairs);
