// Syntax trees to programs: names, lists and statements.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "expr/compiler.h"
#include "expr/equations.h"
#include "expr/select.h"

TecCompiler tec_compiler_begin(const TecCompilation *options) {
  return (TecCompiler){options, options->arena, options->diagnostics,
                       .program.variable_count = options->variables.count};
}

static const TecVariable *find_variable(const TecCompiler *compiler, const char *name) {
  TEC_EACH(variable, compiler->options->variables) {
    if (strcmp(variable->name, name) == 0) return variable;
  }
  return NULL;
}

static TecLocal *find_local(const TecCompiler *compiler, const char *name) {
  TEC_EACH(local, compiler->locals) {
    if (strcmp(local->name, name) == 0) return local;
  }
  return NULL;
}

static TecOperand variable_operand(const TecCompiler *compiler, const TecVariable *variable) {
  if (variable->constant) return tec_constant(variable->shape, variable->constant);
  return (TecOperand){TEC_VARIABLE, (size_t)(variable - compiler->options->variables.items),
                      .shape = variable->shape};
}

static TecOperand unknown_name(TecCompiler *compiler, const char *name, TecPlace place) {
  TecNames known = {0};
  TEC_EACH(variable, compiler->options->variables) {
    if (!strpbrk(variable->name, "/#")) TEC_APPEND(compiler->arena, known, variable->name);
  }
  TEC_EACH(local, compiler->locals) TEC_APPEND(compiler->arena, known, local->name);
  const char *hint = tec_suggest(compiler->arena, name, known);
  if (known.count == 0) hint = tec_format(compiler->arena, "; a parameter is written `$%s`", name);
  if (tec_find_unit(name, strlen(name))) hint = "; a unit follows a number, as in `20 ms`";
  tec_error(compiler->diagnostics, place, "unknown name `%s`%s", name, hint);
  return TEC_FAILED;
}

static TecOperand compile_name(TecCompiler *compiler, const TecExpr *expr) {
  const TecLocal *local = find_local(compiler, expr->name);
  if (local) return local->value;
  const TecVariable *variable = find_variable(compiler, expr->name);
  if (variable) {
    compiler->program.varies |= !variable->constant;
    return variable_operand(compiler, variable);
  }
  double value = 0;
  if (tec_find_constant(expr->name, &value)) return tec_constant_number(compiler, value);
  return unknown_name(compiler, expr->name, expr->place);
}

static TecOperand compile_live(TecCompiler *compiler, const TecExpr *expr) {
  if (compiler->options->allow & TEC_FREEZE_LIVES) {
    return tec_compile_node(compiler, expr->args[0], TEC_SCALAR);
  }
  if (compiler->options->allow & TEC_ALLOW_LIVES) {
    return (TecOperand){TEC_LIVE, expr->slot, .shape = expr->shape};
  }
  tec_error(compiler->diagnostics, expr->place,
            "a phase sets `%s`, but this value is fixed for the whole run", expr->name);
  return TEC_FAILED;
}

static TecOperand compile_list(TecCompiler *compiler, const TecExpr *list) {
  TecOperand *items = TEC_NEW_ARRAY(compiler->arena, TecOperand, list->count);
  bool failed = false;
  bool all_single = true;
  for (size_t i = 0; i < list->count; i++) {
    items[i] = tec_compile_node(compiler, list->args[i], TEC_SCALAR);
    failed |= !items[i].storage;
    // One-element signals count as numbers, but [[1], [2]] stays a column.
    TecExprKind kind = list->args[i]->kind;
    all_single &=
        tec_shape_size(items[i].shape) == 1 && kind != TEC_EXPR_LIST && kind != TEC_EXPR_ARRAY;
  }
  if (failed) return TEC_FAILED;
  TecShape item = all_single ? TEC_SCALAR : items[0].shape;
  for (size_t i = 1; i < list->count; i++) {
    if (tec_shape_equal(items[i].shape, item)) continue;
    tec_error(compiler->diagnostics, list->args[i]->place,
              "this item has %s, but the first has %s; `concat` joins unequal parts",
              tec_shape_text(compiler->arena, items[i].shape),
              tec_shape_text(compiler->arena, item));
    return TEC_FAILED;
  }
  if (item.rank == TEC_MAX_RANK) {
    tec_error(compiler->diagnostics, list->place, "an array has at most %d axes", TEC_MAX_RANK);
    return TEC_FAILED;
  }
  TecShape shape = {item.rank + 1, {list->count}};
  memcpy(shape.axes + 1, item.axes, item.rank * sizeof(size_t));
  return tec_emit_joined(compiler, list->place, items, list->count, shape);
}

TecOperand tec_compile_node(TecCompiler *compiler, const TecExpr *expr, TecShape draw_shape) {
  switch (expr->kind) {
    case TEC_EXPR_NUMBER:
      return tec_constant(TEC_SCALAR, &expr->number);
    case TEC_EXPR_ARRAY:
      return tec_constant(expr->shape, expr->values);
    case TEC_EXPR_NAME:
      return compile_name(compiler, expr);
    case TEC_EXPR_LIVE:
      return compile_live(compiler, expr);
    case TEC_EXPR_CALL:
      return tec_compile_call(compiler, expr, draw_shape);
    case TEC_EXPR_LIST:
      return compile_list(compiler, expr);
    case TEC_EXPR_INDEX:
      return tec_compile_index(compiler, expr);
    case TEC_EXPR_SLICE:
      break;
  }
  tec_error(compiler->diagnostics, expr->place, "a slice cannot stand here");
  return TEC_FAILED;
}

// Up to `most` whole numbers; returns how many, or 0 after reporting why not.
static size_t compile_integers(TecCompiler *compiler, const TecExpr *expr, size_t most,
                               int64_t *integers) {
  TecOperand value = tec_compile_node(compiler, expr, TEC_SCALAR);
  if (!value.storage) return 0;
  size_t count = tec_shape_size(value.shape);
  if (value.storage != TEC_CONSTANT) {
    return tec_error(compiler->diagnostics, expr->place, "this must be known before the run");
  }
  if (count > most) {
    return tec_error(compiler->diagnostics, expr->place, "expected at most %zu here, not %s", most,
                     tec_shape_text(compiler->arena, value.shape));
  }
  for (size_t i = 0; i < count; i++) {
    double number = value.values[value.offset + i];
    if (tec_number_is_whole(number, &integers[i])) continue;
    return tec_error(compiler->diagnostics, expr->place, "expected a whole number, not %s",
                     tec_number_text(number).text);
  }
  return count;
}

bool tec_compile_integer(TecCompiler *compiler, const TecExpr *expr, int64_t *integer) {
  return compile_integers(compiler, expr, 1, integer) == 1;
}

bool tec_compile_shape(TecCompiler *compiler, const TecExpr *expr, TecShape *shape) {
  int64_t lengths[TEC_MAX_RANK];
  *shape = (TecShape){.rank = compile_integers(compiler, expr, TEC_MAX_RANK, lengths)};
  for (size_t axis = 0; axis < shape->rank; axis++) {
    if (lengths[axis] < 1) {
      return tec_error(compiler->diagnostics, expr->place, "a length must be at least 1");
    }
    shape->axes[axis] = (size_t)lengths[axis];
  }
  if (tec_shape_size(*shape) > TEC_MAX_ELEMENTS) {
    return tec_error(compiler->diagnostics, expr->place, "this is past the limit of %zu values",
                     TEC_MAX_ELEMENTS);
  }
  return shape->rank > 0;
}

bool tec_evaluate_shape(const TecCompilation *compilation, const TecExpr *expr, TecShape *shape) {
  TecCompiler compiler = tec_compiler_begin(compilation);
  return tec_compile_shape(&compiler, expr, shape);
}

bool tec_evaluate_integer(const TecCompilation *compilation, const TecExpr *expr,
                          int64_t *integer) {
  TecCompiler compiler = tec_compiler_begin(compilation);
  return tec_compile_integer(&compiler, expr, integer);
}

static TecShape default_draw_shape(const TecCompilation *compilation) {
  if (compilation->result_shape) return *compilation->result_shape;
  return compilation->draw_shape ? *compilation->draw_shape : TEC_SCALAR;
}

const TecProgram *tec_compile(const TecCompilation *compilation, const TecExpr *expr) {
  TecCompiler compiler = tec_compiler_begin(compilation);
  TecProgram *program = &compiler.program;
  TecOperand value = tec_compile_node(&compiler, expr, default_draw_shape(compilation));
  if (!value.storage) return NULL;
  program->shape = compilation->result_shape ? *compilation->result_shape : value.shape;
  TecOperand result = {TEC_VARIABLE, program->variable_count, .shape = program->shape};
  if (!tec_emit_store(&compiler, expr->place, result, value)) return NULL;
  if (value.storage == TEC_CONSTANT) {
    if (tec_shape_size(value.shape) != tec_shape_size(program->shape)) {
      value = tec_emit_copy(&compiler, expr->place, value, program->shape);
    }
    if (!value.storage) return NULL;
    program->constant = value.values + value.offset;
  }
  return tec_copy(compiler.arena, program, sizeof *program);
}

static bool define_local(TecCompiler *compiler, const TecStatement *statement) {
  TecOperand value =
      tec_compile_node(compiler, statement->value, default_draw_shape(compiler->options));
  // A later statement may change the variable, and the local must keep the old value.
  if (value.storage == TEC_VARIABLE) {
    value = tec_emit_copy(compiler, statement->place, value, value.shape);
  }
  TecLocal *local = find_local(compiler, statement->target);
  if (local) {
    local->value = value;
  } else {
    TEC_APPEND(compiler->arena, compiler->locals, (TecLocal){statement->target, value});
  }
  return value.storage != TEC_NOWHERE;
}

static bool compile_statement(TecCompiler *compiler, const TecStatement *statement) {
  const TecVariable *variable = find_variable(compiler, statement->target);
  if (!variable && statement->derived) {
    return tec_error(compiler->diagnostics, statement->place, "a derivative cannot stand here");
  }
  if (!variable && !statement->indexed) return define_local(compiler, statement);
  if (!variable || !variable->writable) {
    return tec_error(compiler->diagnostics, statement->place, "`%s` cannot be assigned to here",
                     statement->target);
  }
  TecOperand target = variable_operand(compiler, variable);
  TecOperand value =
      tec_compile_node(compiler, statement->value, statement->indexed ? TEC_SCALAR : target.shape);
  if (!value.storage) return false;
  if (statement->indexed) {
    return tec_compile_indexed_store(compiler, statement->indexed, target, value);
  }
  return tec_emit_store(compiler, statement->value->place, target, value);
}

// A local that nothing reads is most likely a variable's name, misspelt.
static bool check_locals_are_read(TecCompiler *compiler, TecStatements statements) {
  TecExprs uses = {0};
  TecNames read = {0};
  TecNames writable = {0};
  TEC_EACH(statement, statements) {
    tec_expr_collect_names(compiler->arena, statement->value, &uses);
    tec_expr_collect_names(compiler->arena, statement->indexed, &uses);
  }
  TEC_EACH(use, uses) TEC_APPEND(compiler->arena, read, (*use)->name);
  TEC_EACH(variable, compiler->options->variables) {
    if (variable->writable) TEC_APPEND(compiler->arena, writable, variable->name);
  }
  bool ok = true;
  TEC_EACH(statement, statements) {
    const char *name = statement->target;
    if (!find_local(compiler, name) || tec_names_find(read, name) >= 0) continue;
    ok = tec_error(compiler->diagnostics, statement->place,
                   "`%s` is not a variable, and nothing reads it%s", name,
                   tec_suggest(compiler->arena, name, writable));
  }
  return ok;
}

const TecProgram *tec_compile_statements(const TecCompilation *compilation,
                                         TecStatements statements) {
  if (!tec_statements_within_limit(compilation->diagnostics, statements)) return NULL;
  TecCompiler compiler = tec_compiler_begin(compilation);
  bool ok = true;
  TEC_EACH(statement, statements) ok &= compile_statement(&compiler, statement);
  ok &= check_locals_are_read(&compiler, statements);
  return ok ? tec_copy(compiler.arena, &compiler.program, sizeof compiler.program) : NULL;
}

TecShape tec_program_shape(const TecProgram *program) {
  return program->shape;
}

size_t tec_program_variable_count(const TecProgram *program) {
  return program->variable_count;
}

const double *tec_program_constant(const TecProgram *program) {
  return program->constant;
}

bool tec_program_draws(const TecProgram *program) {
  return program->draws;
}

bool tec_program_varies(const TecProgram *program) {
  return program->varies;
}
