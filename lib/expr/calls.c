// Compiling calls: element-wise functions, reductions, array builders and random draws.
#include <math.h>
#include <string.h>

#include "expr/compiler.h"

enum { LARGEST_UNROLLED_POWER = 16 };

typedef struct {
  TecCompiler *compiler;
  const TecExpr *expr;
  TecShape draw_shape;
} Call;

static bool is_named(const Call *call, const char *name) {
  return strcmp(call->expr->name, name) == 0;
}

static TecOperand argument(const Call *call, size_t k) {
  return tec_compile_node(call->compiler, call->expr->args[k], TEC_SCALAR);
}

static TecOperand unary(const Call *call, const char *name, TecOperand a) {
  return tec_emit_map(call->compiler, call->expr->place, name, &a, 1);
}

static TecOperand binary(const Call *call, const char *name, TecOperand a, TecOperand b) {
  return tec_emit_map(call->compiler, call->expr->place, name, (TecOperand[]){a, b}, 2);
}

static TecOperand emit(const Call *call, TecInstruction instruction, TecShape shape) {
  instruction.place = call->expr->place;
  return tec_emit(call->compiler, instruction, shape);
}

static TecOperand refuse(const Call *call, const char *reason) {
  tec_error(call->compiler->diagnostics, call->expr->place, "`%s` %s", call->expr->name, reason);
  return TEC_FAILED;
}

// x^n by squaring, which is many times faster than pow.
static TecOperand whole_power(const Call *call, TecOperand base, int64_t exponent) {
  if (exponent == 1) return base;
  TecOperand half = whole_power(call, base, exponent / 2);
  TecOperand square = binary(call, "*", half, half);
  return exponent % 2 ? binary(call, "*", square, base) : square;
}

// Arguments without draws go first, so that `x + normal()` draws once for each element of x.
static TecOperand elementwise(const Call *call) {
  const TecExpr *expr = call->expr;
  TecOperand args[3] = {0};
  TecShape draw_shape = call->draw_shape;
  for (int drawing = 0; drawing < 2; drawing++) {
    for (size_t k = 0; k < expr->count; k++) {
      if (expr->args[k]->has_draw != drawing) continue;
      args[k] = tec_compile_node(call->compiler, expr->args[k], draw_shape);
      if (tec_shape_size(args[k].shape) > tec_shape_size(draw_shape)) draw_shape = args[k].shape;
    }
  }
  if (is_named(call, "^") && args[1].storage == TEC_CONSTANT && args[1].shape.rank == 0) {
    double exponent = args[1].values[args[1].offset];
    if (exponent >= 1 && exponent <= LARGEST_UNROLLED_POWER && exponent == floor(exponent) &&
        args[0].storage != TEC_CONSTANT) {
      return whole_power(call, args[0], (int64_t)exponent);
    }
  }
  return tec_emit_map(call->compiler, expr->place, expr->name, args, expr->count);
}

static TecOperand weighted_sum(const Call *call) {
  const TecExpr *expr = call->expr;
  const double *k = expr->args[0]->values;
  TecOperand args[3] = {0};
  for (size_t i = 1; i < expr->count; i++)
    args[i - 1] = tec_compile_node(call->compiler, expr->args[i], call->draw_shape);
  return tec_emit_weighted_sum(call->compiler, expr->place, (TecFactors){k[0], k[1], k[2], k[3]},
                               args, expr->count - 1);
}

static TecOperand reduction(const Call *call) {
  TecOperand value = argument(call, 0);
  if (!value.storage) return value;
  TecInstruction reduce = {TEC_OP_REDUCE, .in = {value},
                           .extents = {1, tec_shape_size(value.shape), 1},
                           .reduction = tec_find_reduction(call->expr->name)};
  TecShape shape = TEC_SCALAR;
  if (call->expr->count == 2) {
    int64_t along = 0;
    if (!tec_compile_integer(call->compiler, call->expr->args[1], &along)) return TEC_FAILED;
    if (along < 0 || along >= (int64_t)value.shape.rank) return refuse(call, "has no such axis");
    reduce.extents[1] = value.shape.axes[along];
    for (size_t axis = 0; axis < value.shape.rank; axis++) {
      if (axis == (size_t)along) continue;
      shape.axes[shape.rank++] = value.shape.axes[axis];
      reduce.extents[axis < (size_t)along ? 0 : 2] *= value.shape.axes[axis];
    }
  }
  return emit(call, reduce, shape);
}

static TecOperand matrix_product(const Call *call) {
  TecOperand a = argument(call, 0);
  TecOperand b = argument(call, 1);
  if (!a.storage || !b.storage) return TEC_FAILED;
  size_t rows = a.shape.rank == 2 ? a.shape.axes[0] : 1;
  size_t columns = b.shape.rank == 2 ? b.shape.axes[1] : 1;
  size_t inner = tec_shape_size(a.shape) / rows;
  if (a.shape.rank > 2 || b.shape.rank > 2 || inner * columns != tec_shape_size(b.shape)) {
    TecArena *arena = call->compiler->arena;
    return refuse(call, tec_format(arena, "cannot multiply %s by %s",
                                   tec_shape_text(arena, a.shape), tec_shape_text(arena, b.shape)));
  }
  TecShape shape = TEC_SCALAR;
  if (a.shape.rank == 2) shape.axes[shape.rank++] = rows;
  if (b.shape.rank == 2) shape.axes[shape.rank++] = columns;
  return emit(call,
              (TecInstruction){TEC_OP_PRODUCT, .in = {a, b}, .extents = {rows, inner, columns}},
              shape);
}

static TecOperand outer(const Call *call) {
  TecOperand a = argument(call, 0);
  TecOperand b = argument(call, 1);
  a.shape = TEC_MATRIX(tec_shape_size(a.shape), 1);
  b.shape = TEC_VECTOR(tec_shape_size(b.shape));
  return binary(call, "*", a, b);
}

static TecOperand transpose(const Call *call) {
  TecOperand value = argument(call, 0);
  if (!value.storage || value.shape.rank < 2) return value;
  if (value.shape.rank > 2) return refuse(call, "takes a matrix");
  size_t rows = value.shape.axes[0];
  size_t columns = value.shape.axes[1];
  uint32_t *indices = TEC_NEW_ARRAY(call->compiler->arena, uint32_t, rows * columns);
  for (size_t i = 0; i < rows * columns; i++)
    indices[i] = (uint32_t)(i % rows * columns + i / rows);
  return emit(call, (TecInstruction){TEC_OP_GATHER, .in = {value}, .indices = indices},
              TEC_MATRIX(columns, rows));
}

static TecOperand reshape(const Call *call) {
  TecOperand value = argument(call, 0);
  size_t size = tec_shape_size(value.shape);
  if (!value.storage || !tec_compile_shape(call->compiler, call->expr->args[1], &value.shape)) {
    return TEC_FAILED;
  }
  return tec_shape_size(value.shape) == size ? value
                                             : refuse(call, "must keep the number of values");
}

static TecOperand concat(const Call *call) {
  size_t count = call->expr->count;
  TecOperand *parts = TEC_NEW_ARRAY(call->compiler->arena, TecOperand, count);
  size_t size = 0;
  for (size_t k = 0; k < count; k++) {
    parts[k] = argument(call, k);
    if (!parts[k].storage) return TEC_FAILED;
    size += tec_shape_size(parts[k].shape);
  }
  return tec_emit_joined(call->compiler, call->expr->place, parts, count, TEC_VECTOR(size));
}

static TecOperand size_of(const Call *call) {
  TecOperand value = argument(call, 0);
  if (!value.storage) return value;
  return tec_constant_number(call->compiler, (double)tec_shape_size(value.shape));
}

static TecOperand scan(const Call *call) {
  TecOperand value = argument(call, 0);
  if (!value.storage) return value;
  TecOpcode opcode = is_named(call, "sort") ? TEC_OP_SORT : TEC_OP_CUMSUM;
  return emit(call, (TecInstruction){opcode, .in = {value}},
              TEC_VECTOR(tec_shape_size(value.shape)));
}

static TecOperand filled(const Call *call) {
  TecShape shape;
  if (!tec_compile_shape(call->compiler, call->expr->args[0], &shape)) return TEC_FAILED;
  return tec_emit_copy(call->compiler, call->expr->place,
                       tec_constant_number(call->compiler, is_named(call, "ones")), shape);
}

// first, first + 1, ... up to but without the value of the argument `k`.
static TecOperand count_up(const Call *call, int64_t first, size_t k) {
  int64_t end = 0;
  if (!tec_compile_integer(call->compiler, call->expr->args[k], &end)) return TEC_FAILED;
  TecShape shape = TEC_VECTOR(end > first ? end - first : 0);
  double *values = tec_compiler_array(call->compiler, call->expr->place, shape, sizeof(double));
  for (size_t i = 0; values && i < shape.axes[0]; i++) values[i] = (double)first + (double)i;
  return tec_constant(shape, values);
}

static TecOperand range(const Call *call) {
  int64_t first = 0;
  if (call->expr->count == 2 && !tec_compile_integer(call->compiler, call->expr->args[0], &first)) {
    return TEC_FAILED;
  }
  return count_up(call, first, call->expr->count - 1);
}

static TecOperand eye(const Call *call) {
  TecOperand row = count_up(call, 0, 0);
  TecOperand column = row;
  column.shape = TEC_MATRIX(row.shape.axes[0], 1);
  return binary(call, "==", column, row);
}

// (a (n - 1 - i) + b i) / (n - 1), which is symmetric about the middle.
static TecOperand linspace(const Call *call) {
  TecOperand up = count_up(call, 0, 2);
  if (!up.storage || up.shape.axes[0] == 1) return up.storage ? argument(call, 0) : up;
  TecOperand last = tec_constant_number(call->compiler, (double)up.shape.axes[0] - 1);
  TecOperand low = binary(call, "*", argument(call, 0), binary(call, "-", last, up));
  TecOperand high = binary(call, "*", argument(call, 1), up);
  return binary(call, "/", binary(call, "+", low, high), last);
}

// Standard deviates for a draw with `count` parameters, which it compiles into `parameters`.
// One more argument is the shape.
static TecOperand deviates(const Call *call, TecOpcode opcode, TecOperand *parameters,
                           size_t count) {
  TecCompiler *compiler = call->compiler;
  const TecExpr *expr = call->expr;
  if (!(compiler->options->allow & TEC_ALLOW_DRAWS)) {
    return refuse(call, "draws at random, but this value must be the same for every seed");
  }
  TecShape shape = call->draw_shape;
  for (size_t k = 0; k < count && k < expr->count && parameters; k++) {
    parameters[k] = argument(call, k);
    if (tec_shape_size(parameters[k].shape) > tec_shape_size(shape)) shape = parameters[k].shape;
  }
  if (expr->count > count && !tec_compile_shape(compiler, expr->args[count], &shape)) {
    return TEC_FAILED;
  }
  compiler->program.draws = true;
  return emit(call, (TecInstruction){.opcode = opcode}, shape);
}

// uniform(low, high), randint(low, high) and normal(mean, deviation).
static TecOperand affine_draw(const Call *call) {
  if (call->expr->count == 1) return refuse(call, "takes two parameters, or none");
  bool normal = is_named(call, "normal");
  TecOperand given[2] = {0};
  TecOperand value = deviates(call, normal ? TEC_OP_NORMAL : TEC_OP_UNIFORM, given, 2);
  if (call->expr->count == 0) return value;
  TecOperand spread = normal ? given[1] : binary(call, "-", given[1], given[0]);
  value = binary(call, "*", spread, value);
  return binary(call, "+", given[0],
                is_named(call, "randint") ? unary(call, "floor", value) : value);
}

static TecOperand exponential(const Call *call) {
  TecOperand mean = {0};
  TecOperand logarithm = unary(call, "log", deviates(call, TEC_OP_UNIFORM, &mean, 1));
  return binary(call, "*", unary(call, "-", mean), logarithm);
}

// Elements of a vector, or one row of a matrix.
static TecOperand choice(const Call *call) {
  TecOperand options = argument(call, 0);
  if (!options.storage || options.shape.rank == 0) return options;
  size_t rows = options.shape.axes[0];
  size_t width = tec_shape_size(options.shape) / rows;
  Call inner = {call->compiler, call->expr, width > 1 ? TEC_SCALAR : call->draw_shape};
  TecOperand scaled = binary(call, "*", deviates(&inner, TEC_OP_UNIFORM, NULL, 1),
                             tec_constant_number(call->compiler, (double)rows));
  TecOperand index = unary(call, "floor", scaled);
  if (!index.storage) return index;
  size_t count = tec_shape_size(index.shape);
  TecShape shape = count > 1 ? TEC_MATRIX(count, width) : TEC_VECTOR(width);
  return emit(
      call, (TecInstruction){TEC_OP_PICK, .in = {options, index}, .extents = {count, rows, width}},
      width > 1 ? shape : index.shape);
}

static const struct {
  const char *name;
  size_t fewest, most;
  TecOperand (*compile)(const Call *call);
} FORMS[] = {
    {"@", 2, 2, matrix_product},
    {"dot", 2, 2, matrix_product},
    {"outer", 2, 2, outer},
    {"transpose", 1, 1, transpose},
    {"reshape", 2, 2, reshape},
    {"concat", 1, SIZE_MAX, concat},
    {"size", 1, 1, size_of},
    {"sort", 1, 1, scan},
    {"cumsum", 1, 1, scan},
    {"zeros", 1, 1, filled},
    {"ones", 1, 1, filled},
    {"range", 1, 2, range},
    {"eye", 1, 1, eye},
    {"linspace", 3, 3, linspace},
    {"uniform", 0, 3, affine_draw},
    {"normal", 0, 3, affine_draw},
    {"randint", 2, 3, affine_draw},
    {"exponential", 1, 2, exponential},
    {"choice", 1, 2, choice},
};

TecOperand tec_compile_call(TecCompiler *compiler, const TecExpr *expr, TecShape draw_shape) {
  Call call = {compiler, expr, draw_shape};
  if (is_named(&call, TEC_WEIGHTED_SUM)) return weighted_sum(&call);
  if (tec_find_function(expr->name, expr->count)) return elementwise(&call);
  if (tec_find_reduction(expr->name) && (expr->count == 1 || expr->count == 2)) {
    return reduction(&call);
  }
  TecNames known = {0};
  for (size_t i = 0; i < TEC_COUNT(FORMS); i++) {
    if (is_named(&call, FORMS[i].name) && expr->count >= FORMS[i].fewest &&
        expr->count <= FORMS[i].most) {
      return FORMS[i].compile(&call);
    }
  }
  for (size_t i = 0; i < TEC_COUNT(FORMS); i++) TEC_APPEND(compiler->arena, known, FORMS[i].name);
  tec_function_names(compiler->arena, &known);
  if (tec_names_find(known, expr->name) >= 0) {
    return refuse(&call, tec_format(compiler->arena, "does not take %zu argument%s", expr->count,
                                    expr->count == 1 ? "" : "s"));
  }
  tec_error(compiler->diagnostics, expr->place, "unknown function `%s`%s", expr->name,
            tec_suggest(compiler->arena, expr->name, known));
  return TEC_FAILED;
}
