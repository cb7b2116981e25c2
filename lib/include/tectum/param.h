// Parameter tables. One table drives loading, validation and help.
#pragma once

#include "tectum/expr.h"

// Each kind names the type of the struct field that it fills.
typedef enum {
  TEC_NUMBER,      // double
  TEC_INTEGER,     // int64_t
  TEC_FLAG,        // bool
  TEC_CHOICE,      // int: position in `choices`
  TEC_TEXT,        // const char *
  TEC_WORDS,       // TecNames, from one word or a list
  TEC_SHAPE,       // TecShape, from a length or a list of lengths
  TEC_EXPRESSION,  // const TecExpr *, which the block compiles
  TEC_STATEMENTS,  // TecStatements
  TEC_ENTRIES,     // TecEntries, from a list of names or a mapping of names to expressions
  TEC_TIMELINE,    // TecTimeline, from a mapping of rising times to expressions
  TEC_GROUP,       // a struct described by `fields`; a bare value fills its first field
  TEC_GROUPS,      // TEC_LIST of such structs, each `size` bytes
  TEC_FILE,        // const TecSource *: the file's bytes, which join the run's identity
  TEC_NODE,        // const TecNode *, unread; for the spec's own sections
} TecParamKind;

typedef enum { TEC_NO_UNIT, TEC_TIME, TEC_RATE } TecUnit;
typedef enum { TEC_ANY, TEC_POSITIVE, TEC_NON_NEGATIVE, TEC_FRACTION } TecRange;

typedef struct TecParam {
  const char *key;  // NULL ends a table
  size_t offset;
  TecParamKind kind;
  TecUnit unit;
  TecRange range;
  bool required;
  bool tunable;          // a phase may set it
  const char *fallback;  // the default, as a user would write it; without one the field is zero
  const char *const *choices;  // NULL-terminated
  const struct TecParam *fields;
  size_t size;
  const char *help;
} TecParam;

// A row whose key is the field's name.
#define TEC_PARAM(Struct, field, ...) \
  { .key = #field, .offset = offsetof(Struct, field), .kind = __VA_ARGS__ }

typedef struct {
  const char *name;
  TecPlace place;
  const TecExpr *value;  // NULL in a list of names
} TecEntry;

typedef TEC_LIST(TecEntry) TecEntries;

typedef struct {
  double time;
  const TecExpr *value;
} TecMoment;

typedef TEC_LIST(TecMoment) TecTimeline;
