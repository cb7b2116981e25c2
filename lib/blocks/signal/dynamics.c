#include "blocks/signal/dynamics.h"

#include <string.h>

bool tec_declare_equations(const TecBlock *block, TecStatements equations, TecEquations *sorted) {
  TecDiagnostics *diagnostics = tec_block_diagnostics(block);
  if (!tec_equations_sort(tec_block_arena(block), diagnostics, equations, sorted)) return false;
  TEC_EACH(equation, equations) {
    if (!equation->value->has_draw) continue;
    tec_error(diagnostics, equation->place,
              "a draw in an equation would depend on the step size; use `noise`");
  }
  return sorted->derivatives.count > 0 ||
         tec_block_error(block, "equations", "no equation has the form `dx/dt = ...`");
}

const TecExpr *tec_find_entry(TecEntries entries, const char *name) {
  TEC_EACH(entry, entries) {
    if (strcmp(entry->name, name) == 0) return entry->value;
  }
  return NULL;
}
