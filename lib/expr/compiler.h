// Shared by the files of the compiler. Operands that failed pass through silently.
#pragma once

#include "expr/program.h"

typedef struct {
  const char *name;
  TecOperand value;
} TecLocal;

typedef struct {
  const TecCompilation *options;
  TecArena *arena;
  TecDiagnostics *diagnostics;
  TecProgram program;
  TEC_LIST(TecLocal) locals;
} TecCompiler;

#define TEC_FAILED ((TecOperand){0})

TecCompiler tec_compiler_begin(const TecCompilation *options);
// `draw_shape` is the shape of draws that their arguments do not determine.
TecOperand tec_compile_node(TecCompiler *compiler, const TecExpr *expr, TecShape draw_shape);
TecOperand tec_compile_call(TecCompiler *compiler, const TecExpr *expr, TecShape draw_shape);
TecOperand tec_compile_index(TecCompiler *compiler, const TecExpr *index);
// Stores `value` in the elements of `variable` that `index` picks.
bool tec_compile_indexed_store(TecCompiler *compiler, const TecExpr *index, TecOperand variable,
                               TecOperand value);

TecOperand tec_constant(TecShape shape, const double *values);
TecOperand tec_constant_number(TecCompiler *compiler, double number);
TecOperand tec_temporary(TecCompiler *compiler, TecShape shape);
// Zeroed memory for `shape`; NULL after reporting that it is empty or too large.
void *tec_compiler_array(TecCompiler *compiler, TecPlace place, TecShape shape, size_t item_size);
// Adds an instruction with a new result of `shape`, or folds it if its inputs are constant.
TecOperand tec_emit(TecCompiler *compiler, TecInstruction instruction, TecShape shape);
// The element-wise function `name` of `count` operands, broadcast as in NumPy.
TecOperand tec_emit_map(TecCompiler *compiler, TecPlace place, const char *name,
                        const TecOperand *args, size_t count);
TecOperand tec_emit_weighted_sum(TecCompiler *compiler, TecPlace place, TecFactors factors,
                                 const TecOperand *args, size_t count);
// A copy of `value`, broadcast to `shape`.
TecOperand tec_emit_copy(TecCompiler *compiler, TecPlace place, TecOperand value, TecShape shape);
// Writes `value`, broadcast, into `target`.
bool tec_emit_store(TecCompiler *compiler, TecPlace place, TecOperand target, TecOperand value);
// The operands end to end, as an array of `shape`.
TecOperand tec_emit_joined(TecCompiler *compiler, TecPlace place, const TecOperand *parts,
                           size_t count, TecShape shape);
bool tec_broadcast_shape(TecCompiler *compiler, TecPlace place, TecShape *shape, TecShape other);

// A whole number, or a list of lengths, known when compiling.
bool tec_compile_integer(TecCompiler *compiler, const TecExpr *expr, int64_t *integer);
bool tec_compile_shape(TecCompiler *compiler, const TecExpr *expr, TecShape *shape);
