// Any text as an expression, and as lines of statements and equations: each is refused with a
// message, or it compiles and runs.
#include <glib.h>
#include <string.h>

#include "expr/parser.h"
#include "expr/schemes.h"
#include "numeric/linalg.h"

// The first two are longer than one chunk of the machine.
static const TecVariable VARIABLES[] = {{"u", {1, {300}}, .writable = true},
                                        {"v", {1, {300}}, .writable = true},
                                        {"x", {1, {3}}, .writable = true},
                                        {"m", {2, {2, 3}}, .writable = true},
                                        {"a", .writable = true},
                                        {.name = "t"}};
enum { VARIABLE_COUNT = TEC_COUNT(VARIABLES), LARGEST_ARRAY = 1 << 14 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const TecExpr *parameter(const void *context, const char *name, TecPlace place) {
  const TecCompilation *compilation = context;
  return tec_expr_number(compilation->arena, place, (double)strlen(name));
}

static void ignore_fault(G_GNUC_UNUSED void *context, G_GNUC_UNUSED TecPlace place,
                         G_GNUC_UNUSED const char *message) {}

static void run(const TecCompilation *compilation, const TecProgram *program) {
  static const uint64_t COUNTER = 0;
  TecArena *arena = compilation->arena;
  g_assert(program || tec_diagnostics_count(compilation->diagnostics) > 0);
  if (!program) return;
  double *arrays[VARIABLE_COUNT];
  for (size_t k = 0; k < VARIABLE_COUNT; k++) {
    size_t size = tec_shape_size(VARIABLES[k].shape);
    arrays[k] = TEC_NEW_ARRAY(arena, double, size);
    for (size_t i = 0; i < size; i++) arrays[k][i] = (double)i - 1;
  }
  TecMachineSetup setup = {
      arrays, .result = TEC_NEW_ARRAY(arena, double, tec_shape_size(tec_program_shape(program))),
      .counter = &COUNTER, .on_fault = ignore_fault};
  tec_machine_run(tec_machine_new(arena, program, &setup));
}

// As `neurons` does: only what compiles as written is rearranged.
static void run_schemes(const TecCompilation *compilation, TecStatements statements) {
  TecArena *arena = compilation->arena;
  TecEquations equations;
  if (!tec_equations_sort(arena, compilation->diagnostics, statements, &equations)) return;
  TecCompilation written = *compilation;
  written.variables = (TecVariables){0};
  TEC_EACH(variable, compilation->variables) TEC_APPEND(arena, written.variables, *variable);
  TEC_EACH(slope, equations.derivatives) {
    if (strcmp(slope->derived, "u") != 0 && strcmp(slope->derived, "v") != 0) return;
    TEC_APPEND(arena, written.variables,
               (TecVariable){slope->target, VARIABLES->shape, .writable = true});
  }
  if (!tec_compile_statements(&written, tec_equations_program(arena, &equations))) return;
  TecAlgebra *algebra = tec_algebra_new(arena, statements.items->place);
  TecDynamics dynamics = tec_dynamics(arena, algebra, &equations, 0.1);
  const TecTerm *next[2];
  tec_linear_system(&dynamics);
  if (tec_scheme_exponential_euler(&dynamics, next)) tec_scheme_rk4(&dynamics, 0, NULL, next);
  TecAssignment assignments[2];
  for (size_t i = 0; i < dynamics.count; i++)
    assignments[i] = (TecAssignment){equations.derivatives.items[i].derived, next[i]};
  run(compilation, tec_compile_statements(
                       compilation, tec_algebra_statements(
                                        algebra, (TecAssignments){assignments, dynamics.count})));
}

static void run_lines(const TecCompilation *compilation, TecText text) {
  g_auto(GStrv) lines = g_strsplit(text.text, "\n", -1);
  TecStatements statements = {0};
  for (char **line = lines; *line; line++) {
    TecStatement statement;
    text.text = *line;
    if (tec_parse_statement(&text, &statement))
      TEC_APPEND(compilation->arena, statements, statement);
  }
  if (statements.count == 0) return;
  run(compilation, tec_compile_statements(compilation, statements));
  run_schemes(compilation, statements);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  tec_numeric_init();
  g_autofree char *source = g_strndup((const char *)bytes, length);
  TecCompilation compilation = {tec_arena_new(),
                                tec_diagnostics_new(),
                                {(TecVariable *)VARIABLES, VARIABLE_COUNT},
                                TEC_ALLOW_DRAWS,
                                .largest_array = LARGEST_ARRAY};
  TecText text = {compilation.arena, compilation.diagnostics, source ? source : "",
                  .parameter = parameter, .context = &compilation};
  const TecExpr *expr = tec_parse_expression(&text);
  run(&compilation, expr ? tec_compile(&compilation, expr) : NULL);
  run_lines(&compilation, text);
  tec_diagnostics_free(compilation.diagnostics);
  tec_arena_free(compilation.arena);
  return 0;
}
