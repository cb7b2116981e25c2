#include "expr/equations.h"

#include <string.h>

typedef enum { UNSEEN, OPEN, PLACED } Mark;

typedef struct {
  TecArena *arena;
  TecDiagnostics *diagnostics;
  TecStatements statements;
  TecNames names;  // what each statement defines
  Mark *marks;
  TecEquations *equations;
} Sorter;

static bool place_definition(Sorter *sorter, size_t position) {
  const TecStatement *statement = &sorter->statements.items[position];
  if (statement->derived || sorter->marks[position] == PLACED) return true;
  if (sorter->marks[position] == OPEN) {
    return tec_error(
        sorter->diagnostics, statement->place,
        "`%s` is defined in terms of itself; a rate of change is written `d%s/dt = ...`",
        statement->target, statement->target);
  }
  sorter->marks[position] = OPEN;
  TecExprs uses = {0};
  tec_expr_collect_names(sorter->arena, statement->value, &uses);
  TEC_EACH(use, uses) {
    int used = tec_names_find(sorter->names, (*use)->name);
    if (used >= 0 && !place_definition(sorter, (size_t)used)) return false;
  }
  sorter->marks[position] = PLACED;
  TEC_APPEND(sorter->arena, sorter->equations->definitions, *statement);
  return true;
}

bool tec_statements_within_limit(TecDiagnostics *diagnostics, TecStatements statements) {
  enum { MOST_STATEMENTS = 2000 };
  size_t count = 0;
  TEC_EACH(statement, statements) {
    // Those that start with `#` are made from the user's own.
    if (statement->target[0] == '#' || ++count <= MOST_STATEMENTS) continue;
    return tec_error(
        diagnostics, statement->place,
        "this is past the limit of %d statements in one list; a variable can hold a whole vector",
        MOST_STATEMENTS);
  }
  return true;
}

bool tec_equations_sort(TecArena *arena, TecDiagnostics *diagnostics, TecStatements statements,
                        TecEquations *equations) {
  *equations = (TecEquations){0};
  if (!tec_statements_within_limit(diagnostics, statements)) return false;
  Sorter sorter = {arena, diagnostics, statements,
                   .marks = TEC_NEW_ARRAY(arena, Mark, statements.count), .equations = equations};
  bool ok = true;
  TEC_EACH(statement, statements) {
    const char *name = statement->derived ? statement->derived : statement->target;
    if (statement->indexed) {
      ok = tec_error(diagnostics, statement->place, "an equation defines a whole variable");
    } else if (tec_names_find(sorter.names, name) >= 0) {
      ok = tec_error(diagnostics, statement->place, "`%s` already has an equation", name);
    }
    TEC_APPEND(arena, sorter.names, name);
    if (statement->derived) TEC_APPEND(arena, equations->derivatives, *statement);
  }
  for (size_t i = 0; ok && i < statements.count; i++) ok = place_definition(&sorter, i);
  return ok;
}

TecStatements tec_equations_program(TecArena *arena, const TecEquations *equations) {
  TecStatements program = {0};
  TEC_EACH(statement, equations->definitions) TEC_APPEND(arena, program, *statement);
  TEC_EACH(statement, equations->derivatives) TEC_APPEND(arena, program, *statement);
  return program;
}

TecNames tec_equations_states(TecArena *arena, const TecEquations *equations) {
  TecNames names = {0};
  TEC_EACH(statement, equations->derivatives) TEC_APPEND(arena, names, statement->derived);
  return names;
}
