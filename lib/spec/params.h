// Loads a mapping into a struct, as its parameter table describes.
#pragma once

#include "spec/reader.h"

// A number that depends on live parameters, and is computed again when they change.
typedef struct {
  const TecParam *param;
  size_t offset;  // in the loaded struct
  const TecProgram *program;
} TecTuning;

typedef TEC_LIST(TecTuning) TecTunings;

typedef struct {
  const char *what;        // for messages: "a connection"
  TecPlace place;          // where a missing key is reported
  const TecParam *shared;  // keys that someone else reads; may be NULL
  const char *path;        // if phases may set the parameters, as `path.key`
  TecTunings *tunings;     // if so, receives them
} TecLoading;

// `map` is bound, or NULL for all defaults. Reports every error it finds.
bool tec_load_params(TecReader *reader, const TecNode *map, const TecParam *table, void *out,
                     TecLoading loading);
// Only the keys of `table`, leaving any others for a later tec_load_params.
bool tec_load_shared(TecReader *reader, const TecNode *map, const TecParam *table, void *out,
                     TecLoading loading);
// One value, into a variable of the type that `param.kind` names.
bool tec_load_value(TecReader *reader, const TecNode *node, TecParam param, void *out);

const TecParam *tec_find_param(const TecParam *table, const char *key);
// What `value` must be to suit `range`, such as "positive"; NULL if it does.
const char *tec_range_demand(TecRange range, double value);
// Whether the unit of `expr` is right for `unit`; reports why not. `name` is for the message.
bool tec_check_unit(TecReader *reader, const TecExpr *expr, TecUnit unit, const char *name);
