// Indexing and slicing, as in NumPy, except that a slice past the end is an error and that lists
// on several axes select their cross product.
#include "expr/select.h"

#include <inttypes.h>

#include "base/number.h"
#include "expr/compiler.h"

// The positions taken along one axis: `list`, or if that is NULL an arithmetic run.
typedef struct {
  size_t count;
  int64_t start, step;
  const int64_t *list;
  bool dropped;  // by a single index
} Axis;

static bool wrap(TecCompiler *compiler, TecPlace place, int64_t *index, size_t length,
                 bool is_end) {
  int64_t wrapped = *index < 0 ? *index + (int64_t)length : *index;
  if (wrapped < 0 || wrapped >= (int64_t)length + is_end) {
    return tec_error(compiler->diagnostics, place,
                     "index %" PRId64 " is out of range: the length is %zu, counted from 0", *index,
                     length);
  }
  *index = wrapped;
  return true;
}

static bool read_slice(TecCompiler *compiler, const TecExpr *slice, size_t length, Axis *axis) {
  int64_t step = 1;
  if (slice->args[2] && !tec_compile_integer(compiler, slice->args[2], &step)) return false;
  if (step == 0)
    return tec_error(compiler->diagnostics, slice->place, "a slice's step cannot be 0");
  int64_t ends[2] = {step > 0 ? 0 : (int64_t)length - 1, step > 0 ? (int64_t)length : -1};
  for (size_t k = 0; k < 2; k++) {
    const TecExpr *end = slice->args[k];
    if (end && !(tec_compile_integer(compiler, end, &ends[k]) &&
                 wrap(compiler, end->place, &ends[k], length, step > 0))) {
      return false;
    }
  }
  int64_t count = (ends[1] - ends[0] + step - (step > 0 ? 1 : -1)) / step;
  if (count < 1) return tec_error(compiler->diagnostics, slice->place, "this slice is empty");
  *axis = (Axis){(size_t)count, ends[0], .step = step};
  return true;
}

static bool read_list(TecCompiler *compiler, TecPlace place, TecOperand value, size_t length,
                      Axis *axis) {
  if (value.storage != TEC_CONSTANT) {
    return value.storage &&
           tec_error(compiler->diagnostics, place,
                     "an index that changes during the run must stand alone, as in `m[i][2]`");
  }
  size_t count = tec_shape_size(value.shape);
  int64_t *list = TEC_NEW_ARRAY(compiler->arena, int64_t, count);
  for (size_t i = 0; i < count; i++) {
    double number = value.values[value.offset + i];
    if (!tec_number_is_whole(number, &list[i])) {
      return tec_error(compiler->diagnostics, place, "an index must be a whole number, not %s",
                       tec_number_text(number).text);
    }
    if (!wrap(compiler, place, &list[i], length, false)) return false;
  }
  *axis = (Axis){count, .list = list, .dropped = value.shape.rank == 0};
  return true;
}

static bool combine(TecCompiler *compiler, TecPlace place, const Axis *axes, TecShape from,
                    TecSelection *selection) {
  TecShape shape = TEC_SCALAR;
  for (size_t k = 0; k < from.rank; k++) {
    if (!axes[k].dropped) shape.axes[shape.rank++] = axes[k].count;
  }
  uint32_t *indices = tec_compiler_array(compiler, place, shape, sizeof *indices);
  if (!indices) return false;
  bool contiguous = true;
  size_t size = tec_shape_size(shape);
  for (size_t i = 0; i < size; i++) {
    size_t rest = i;
    size_t stride = 1;
    size_t flat = 0;
    for (size_t k = from.rank; k-- > 0;) {
      size_t at = rest % axes[k].count;
      flat += stride * (size_t)(axes[k].list ? axes[k].list[at]
                                             : axes[k].start + (int64_t)at * axes[k].step);
      rest /= axes[k].count;
      stride *= from.axes[k];
    }
    indices[i] = (uint32_t)tec_selected(selection, flat);
    contiguous &= indices[i] == indices[0] + i;
  }
  *selection = (TecSelection){shape, indices[0], contiguous ? NULL : indices};
  return true;
}

// `lone` is the compiled subscript, if there is only one and it is no slice.
static bool narrow(TecCompiler *compiler, const TecExpr *index, const TecOperand *lone,
                   TecSelection *selection) {
  TecShape from = selection->shape.rank ? selection->shape : TEC_VECTOR(1);
  if (index->count - 1 > from.rank) {
    return tec_error(compiler->diagnostics, index->place, "%zu subscripts are too many for %s",
                     index->count - 1, tec_shape_text(compiler->arena, from));
  }
  Axis axes[TEC_MAX_RANK];
  for (size_t k = 0; k < from.rank; k++) {
    axes[k] = (Axis){from.axes[k], .step = 1};
    if (k + 1 >= index->count) continue;
    const TecExpr *subscript = index->args[k + 1];
    bool ok = subscript->kind == TEC_EXPR_SLICE
                  ? read_slice(compiler, subscript, from.axes[k], &axes[k])
                  : read_list(compiler, subscript->place,
                              lone ? *lone : tec_compile_node(compiler, subscript, TEC_SCALAR),
                              from.axes[k], &axes[k]);
    if (!ok) return false;
  }
  return combine(compiler, index->place, axes, from, selection);
}

bool tec_select(const TecCompilation *compilation, const TecExpr *index, TecSelection *selection) {
  TecCompiler compiler = tec_compiler_begin(compilation);
  return narrow(&compiler, index, NULL, selection);
}

// How `index` addresses `base`: by rows chosen in the run (`rows`), or else by `selection`.
typedef struct {
  TecInstruction rows;
  bool at_run_time;
  TecSelection selection;
} Access;

static bool resolve(TecCompiler *compiler, const TecExpr *index, TecShape base, Access *access) {
  *access = (Access){.selection.shape = base};
  if (index->count != 2 || index->args[1]->kind == TEC_EXPR_SLICE) {
    return narrow(compiler, index, NULL, &access->selection);
  }
  TecOperand lone = tec_compile_node(compiler, index->args[1], TEC_SCALAR);
  if (lone.storage <= TEC_CONSTANT) return narrow(compiler, index, &lone, &access->selection);
  if (base.rank == 0) base = TEC_VECTOR(1);
  size_t count = tec_shape_size(lone.shape);
  TecShape shape = count > 1 ? TEC_VECTOR(count) : TEC_SCALAR;
  for (size_t k = 1; k < base.rank; k++) shape.axes[shape.rank++] = base.axes[k];
  access->at_run_time = true;
  access->selection.shape = shape;
  access->rows =
      (TecInstruction){TEC_OP_PICK, .in[1] = lone, .place = index->place,
                       .extents = {count, base.axes[0], tec_shape_size(base) / base.axes[0]}};
  return true;
}

static const uint32_t *all_indices(TecCompiler *compiler, const TecSelection *selection) {
  size_t size = tec_shape_size(selection->shape);
  uint32_t *indices = TEC_NEW_ARRAY(compiler->arena, uint32_t, size);
  for (size_t i = 0; i < size; i++) indices[i] = (uint32_t)tec_selected(selection, i);
  return indices;
}

TecOperand tec_compile_index(TecCompiler *compiler, const TecExpr *index) {
  TecOperand base = tec_compile_node(compiler, index->args[0], TEC_SCALAR);
  Access access;
  if (!base.storage || !resolve(compiler, index, base.shape, &access)) return TEC_FAILED;
  const TecSelection *selection = &access.selection;
  if (access.at_run_time) {
    access.rows.in[0] = base;
    return tec_emit(compiler, access.rows, selection->shape);
  }
  // A view is safe only of memory that the program never writes.
  bool fixed =
      base.storage != TEC_TEMPORARY &&
      !(base.storage == TEC_VARIABLE && compiler->options->variables.items[base.index].writable);
  if (fixed && !selection->indices) {
    base.offset += selection->first;
    base.shape = selection->shape;
    return base;
  }
  TecInstruction gather = {TEC_OP_GATHER, .in = {base}, .indices = all_indices(compiler, selection),
                           .place = index->place};
  return tec_emit(compiler, gather, selection->shape);
}

bool tec_compile_indexed_store(TecCompiler *compiler, const TecExpr *index, TecOperand variable,
                               TecOperand value) {
  Access access;
  if (!resolve(compiler, index, variable.shape, &access)) return false;
  TecInstruction store = access.rows;
  store.opcode = access.at_run_time ? TEC_OP_PUT : TEC_OP_SCATTER;
  store.out = variable;
  store.in[0] = tec_emit_copy(compiler, index->place, value, access.selection.shape);
  store.count = tec_shape_size(access.selection.shape);
  if (!store.in[0].storage) return false;
  if (!access.at_run_time) store.indices = all_indices(compiler, &access.selection);
  TEC_APPEND(compiler->arena, compiler->program.code, store);
  return true;
}
