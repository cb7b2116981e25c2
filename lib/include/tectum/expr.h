// The expression language: syntax trees, compiled programs, and machines that run them.
#pragma once

#include "tectum/diagnostics.h"
#include "tectum/random.h"
#include "tectum/shape.h"

typedef enum {
  TEC_EXPR_NUMBER,
  TEC_EXPR_ARRAY,  // constant `values` of `shape`
  TEC_EXPR_NAME,
  TEC_EXPR_LIVE,   // a parameter that phases set; args[0] is its value outside them
  TEC_EXPR_CALL,   // functions and operators alike, by `name`
  TEC_EXPR_LIST,   // [a, b]
  TEC_EXPR_INDEX,  // args[0][args[1], ...]
  TEC_EXPR_SLICE,  // start:stop:step, each possibly NULL
} TecExprKind;

typedef struct TecExpr {
  TecExprKind kind;
  TecPlace place;
  const char *name;
  double number;
  const double *values;
  TecShape shape;  // of an array or a live parameter
  size_t slot;     // of a live parameter
  const struct TecExpr **args;
  size_t count;
  int time_power;  // 1 for a time, -1 for a rate, 0 for a bare number
  bool has_draw, has_live;
  size_t nodes, depth;  // of the whole tree, counting shared branches each time
} TecExpr;

// `target = value`, `target[index] = value` or `dx/dt = value`.
typedef struct {
  const char *target;      // "dx/dt" for a derivative; NULL for a program's result
  const char *derived;     // "x" for a derivative, else NULL
  const TecExpr *indexed;  // the whole left side if it has an index, else NULL
  const TecExpr *value;
  TecPlace place;
} TecStatement;

typedef TEC_LIST(TecStatement) TecStatements;

typedef struct {
  const char *name;
  TecShape shape;
  bool writable;
  const double *constant;  // its values, if known when compiling
} TecVariable;

typedef TEC_LIST(TecVariable) TecVariables;

typedef enum {
  TEC_ALLOW_DRAWS = 1,
  TEC_ALLOW_LIVES = 2,
  TEC_FREEZE_LIVES = 4,  // live parameters take their value outside phases
} TecAllow;

typedef struct {
  TecArena *arena;
  TecDiagnostics *diagnostics;
  TecVariables variables;
  unsigned allow;
  const TecShape *result_shape;  // what the result must broadcast to; NULL to infer it
  const TecShape *draw_shape;    // of draws that nothing else gives a shape; NULL for one value
  size_t largest_array;          // in values; 0 for the usual limit
} TecCompilation;

typedef struct TecProgram TecProgram;

// Both return NULL after reporting why. Assigning to a name that is no variable makes a local.
const TecProgram *tec_compile(const TecCompilation *compilation, const TecExpr *expr);
const TecProgram *tec_compile_statements(const TecCompilation *compilation,
                                         TecStatements statements);

TecShape tec_program_shape(const TecProgram *program);
size_t tec_program_variable_count(const TecProgram *program);
// The result, if it was known when compiling; else NULL.
const double *tec_program_constant(const TecProgram *program);
bool tec_program_draws(const TecProgram *program);
// Whether it reads any variable.
bool tec_program_varies(const TecProgram *program);

typedef struct {
  double *const *variables;  // one array per variable, in the order compiled
  double *const *lives;      // by slot
  double *result;
  TecStream stream;
  const uint64_t *counter;  // draws are new whenever this changes
  void (*on_fault)(void *context, TecPlace place, const char *message);
  void *context;
} TecMachineSetup;

// A program tied to memory. It keeps nothing between runs.
typedef struct TecMachine TecMachine;

// NULL if memory runs out.
TecMachine *tec_machine_new(TecArena *arena, const TecProgram *program,
                            const TecMachineSetup *setup);
// Takes a TecMachine; the signature is that of an engine operation.
void tec_machine_run(void *machine);

// Building and reading trees. `args` is copied.
const TecExpr *tec_expr_number(TecArena *arena, TecPlace place, double number);
const TecExpr *tec_expr_array(TecArena *arena, TecPlace place, TecShape shape,
                              const double *values);
const TecExpr *tec_expr_name(TecArena *arena, TecPlace place, const char *name);
const TecExpr *tec_expr_call(TecArena *arena, TecPlace place, const char *name,
                             const TecExpr *const *args, size_t count);
// Completes `node` from its children, which it must own.
const TecExpr *tec_expr_finish(TecArena *arena, TecExpr node);

typedef TEC_LIST(const TecExpr *) TecExprs;

// Appends the first use of each name in `expr` that `uses` lacks.
void tec_expr_collect_names(TecArena *arena, const TecExpr *expr, TecExprs *uses);
// Whether the language itself gives `name` a value (pi, true, ms and so on).
bool tec_expr_is_constant_name(const char *name);
