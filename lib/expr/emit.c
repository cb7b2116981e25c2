// Adding instructions: broadcasting, constant folding, and stores.
#include <string.h>

#include "expr/compiler.h"

TecOperand tec_constant(TecShape shape, const double *values) {
  return values ? (TecOperand){TEC_CONSTANT, .values = values, .shape = shape} : TEC_FAILED;
}

TecOperand tec_constant_number(TecCompiler *compiler, double number) {
  return tec_constant(TEC_SCALAR, tec_copy(compiler->arena, &number, sizeof number));
}

TecOperand tec_temporary(TecCompiler *compiler, TecShape shape) {
  TEC_APPEND(compiler->arena, compiler->program.temporary_sizes, tec_shape_size(shape));
  return (TecOperand){TEC_TEMPORARY, compiler->program.temporary_sizes.count - 1, .shape = shape};
}

static bool size_is_allowed(TecCompiler *compiler, TecPlace place, TecShape shape) {
  size_t size = tec_shape_size(shape);
  if (size == 0) return tec_error(compiler->diagnostics, place, "this array is empty");
  size_t limit =
      compiler->options->largest_array ? compiler->options->largest_array : TEC_MAX_ELEMENTS;
  return size <= limit ||
         tec_error(compiler->diagnostics, place, "%s are past the limit of %zu in one expression",
                   tec_shape_text(compiler->arena, shape), limit);
}

void *tec_compiler_array(TecCompiler *compiler, TecPlace place, TecShape shape, size_t item_size) {
  if (!size_is_allowed(compiler, place, shape)) return NULL;
  void *array = tec_try_alloc_lines(compiler->arena, tec_shape_size(shape) * item_size);
  if (!array) tec_error(compiler->diagnostics, place, "there is not enough memory for this array");
  return array;
}

static TecOperand fold(TecCompiler *compiler, const TecInstruction *instruction, TecShape shape) {
  double *out = tec_compiler_array(compiler, instruction->place, shape, sizeof(double));
  double *in[3] = {0};
  for (size_t k = 0; k < 3; k++) {
    const TecOperand *operand = &instruction->in[k];
    if (operand->storage == TEC_CONSTANT) in[k] = (double *)operand->values + operand->offset;
  }
  if (instruction->opcode == TEC_OP_REDUCE) {
    in[1] = tec_alloc(compiler->arena, instruction->extents[1] * sizeof(double));
  }
  if (out) tec_execute(instruction, out, in);
  return tec_constant(shape, out);
}

TecOperand tec_emit(TecCompiler *compiler, TecInstruction instruction, TecShape shape) {
  if (!size_is_allowed(compiler, instruction.place, shape)) return TEC_FAILED;
  instruction.count = tec_shape_size(shape);
  bool constant = instruction.in[0].storage == TEC_CONSTANT;
  for (size_t k = 1; k < 3; k++) constant &= instruction.in[k].storage <= TEC_CONSTANT;
  if (constant) return fold(compiler, &instruction, shape);
  if (instruction.opcode == TEC_OP_REDUCE) {
    instruction.in[1] = tec_temporary(compiler, TEC_VECTOR(instruction.extents[1]));
  }
  instruction.out = tec_temporary(compiler, shape);
  TEC_APPEND(compiler->arena, compiler->program.code, instruction);
  return instruction.out;
}

// The length of the axis `back` places from the last; 1 if there is none.
static size_t trailing_axis(TecShape shape, size_t back) {
  return back < shape.rank ? shape.axes[shape.rank - 1 - back] : 1;
}

bool tec_broadcast_shape(TecCompiler *compiler, TecPlace place, TecShape *shape, TecShape other) {
  TecShape joint = {.rank = shape->rank > other.rank ? shape->rank : other.rank};
  for (size_t back = 0; back < joint.rank; back++) {
    size_t a = trailing_axis(*shape, back);
    size_t b = trailing_axis(other, back);
    if (a != b && a != 1 && b != 1) {
      return tec_error(compiler->diagnostics, place, "cannot combine %s with %s",
                       tec_shape_text(compiler->arena, *shape),
                       tec_shape_text(compiler->arena, other));
    }
    joint.axes[joint.rank - 1 - back] = a == 1 ? b : a;
  }
  *shape = joint;
  return true;
}

// Repeats `value` along the axes it lacks. Single values are left for the machine to repeat.
static TecOperand stretch(TecCompiler *compiler, TecPlace place, TecOperand value, TecShape shape) {
  size_t size = tec_shape_size(shape);
  if (tec_shape_size(value.shape) == 1 || tec_shape_size(value.shape) == size) return value;
  uint32_t *indices = tec_compiler_array(compiler, place, shape, sizeof *indices);
  if (!indices) return TEC_FAILED;
  for (size_t i = 0; i < size; i++) {
    size_t rest = i;
    size_t stride = 1;
    for (size_t back = 0; back < shape.rank; back++) {
      size_t length = trailing_axis(value.shape, back);
      indices[i] += (uint32_t)(rest % trailing_axis(shape, back) % length * stride);
      rest /= trailing_axis(shape, back);
      stride *= length;
    }
  }
  return tec_emit(
      compiler, (TecInstruction){TEC_OP_GATHER, .in = {value}, .indices = indices, .place = place},
      shape);
}

static TecOperand emit_map(TecCompiler *compiler, TecPlace place, const char *name,
                           TecFactors factors, const TecOperand *args, size_t count) {
  TecShape shape = TEC_SCALAR;
  for (size_t k = 0; k < count; k++) {
    if (!args[k].storage || !tec_broadcast_shape(compiler, place, &shape, args[k].shape)) {
      return TEC_FAILED;
    }
  }
  TecInstruction map = {TEC_OP_MAP, .function = tec_find_function(name, count), .factors = factors,
                        .place = place};
  for (size_t k = 0; k < count; k++) {
    map.in[k] = stretch(compiler, place, args[k], shape);
    if (!map.in[k].storage) return TEC_FAILED;
  }
  return tec_emit(compiler, map, shape);
}

TecOperand tec_emit_map(TecCompiler *compiler, TecPlace place, const char *name,
                        const TecOperand *args, size_t count) {
  return emit_map(compiler, place, name, (TecFactors){0}, args, count);
}

TecOperand tec_emit_weighted_sum(TecCompiler *compiler, TecPlace place, TecFactors factors,
                                 const TecOperand *args, size_t count) {
  return emit_map(compiler, place, TEC_WEIGHTED_SUM, factors, args, count);
}

// The instruction that copies `value` to `shape`; its input has failed if they do not fit.
static TecInstruction copying(TecCompiler *compiler, TecPlace place, TecOperand value,
                              TecShape shape) {
  TecInstruction copy = {TEC_OP_MAP, .count = tec_shape_size(shape),
                         .function = tec_find_function("+", 1), .place = place};
  bool broadcasts = value.shape.rank <= shape.rank;
  for (size_t back = 0; back < value.shape.rank; back++) {
    size_t length = trailing_axis(value.shape, back);
    broadcasts &= length == 1 || length == trailing_axis(shape, back);
  }
  if (broadcasts || tec_shape_size(value.shape) == 1 || tec_shape_fits(value.shape, shape)) {
    copy.in[0] = stretch(compiler, place, value, shape);
  } else {
    tec_error(compiler->diagnostics, place, "this gives %s, but %s %s needed",
              tec_shape_text(compiler->arena, value.shape), tec_shape_text(compiler->arena, shape),
              tec_shape_size(shape) == 1 ? "is" : "are");
  }
  return copy;
}

TecOperand tec_emit_copy(TecCompiler *compiler, TecPlace place, TecOperand value, TecShape shape) {
  TecInstruction copy = copying(compiler, place, value, shape);
  return copy.in[0].storage ? tec_emit(compiler, copy, shape) : TEC_FAILED;
}

// Whether the last instruction made `value` element by element, for no one else.
static bool is_fresh(const TecCompiler *compiler, TecOperand value, size_t size) {
  if (value.storage != TEC_TEMPORARY) return false;
  const TecInstruction *last = &compiler->program.code.items[compiler->program.code.count - 1];
  TEC_EACH(local, compiler->locals) {
    if (local->value.storage == TEC_TEMPORARY && local->value.index == value.index) return false;
  }
  return last->opcode == TEC_OP_MAP && last->out.storage == TEC_TEMPORARY &&
         last->out.index == value.index && last->count == size &&
         compiler->program.temporary_sizes.items[value.index] == size;
}

bool tec_emit_store(TecCompiler *compiler, TecPlace place, TecOperand target, TecOperand value) {
  TecInstruction copy = copying(compiler, place, value, target.shape);
  if (!copy.in[0].storage) return false;
  copy.out = target;
  if (is_fresh(compiler, copy.in[0], copy.count)) {
    compiler->program.code.items[compiler->program.code.count - 1].out = target;
  } else {
    TEC_APPEND(compiler->arena, compiler->program.code, copy);
  }
  return true;
}

TecOperand tec_emit_joined(TecCompiler *compiler, TecPlace place, const TecOperand *parts,
                           size_t count, TecShape shape) {
  bool constant = true;
  for (size_t k = 0; k < count; k++) constant &= parts[k].storage == TEC_CONSTANT;
  if (!size_is_allowed(compiler, place, shape)) return TEC_FAILED;
  double *values = constant ? tec_compiler_array(compiler, place, shape, sizeof(double)) : NULL;
  if (constant && !values) return TEC_FAILED;
  TecOperand whole = constant ? tec_constant(shape, values) : tec_temporary(compiler, shape);
  TecOperand part = whole;
  for (size_t k = 0; k < count; k++) {
    part.shape = parts[k].shape;
    size_t size = tec_shape_size(part.shape);
    if (constant) {
      memcpy(values + part.offset, parts[k].values + parts[k].offset, size * sizeof(double));
    } else {
      TecInstruction copy = copying(compiler, place, parts[k], part.shape);
      copy.out = part;
      TEC_APPEND(compiler->arena, compiler->program.code, copy);
    }
    part.offset += size;
  }
  return whole;
}
