// Programs in which each element depends on no other can run on any part of their arrays.
#pragma once

#include "tectum/expr.h"

// Runs the elements [first, first + count) of the arrays that are `width` long. They get the
// values and draws that a whole run would give. Each thread needs a machine of its own.
void tec_machine_run_part(const TecMachine *machine, size_t width, size_t first, size_t count);

// Whether the program reads the variable at this position.
bool tec_program_reads(const TecProgram *program, size_t variable);

// Whether each element of `expr`'s value depends on that element alone of the arrays in it.
// Judges only the node itself, not its arguments.
bool tec_expr_acts_on_each(const TecExpr *expr);
// The first part of `expr` that combines different elements of one of `names`, or NULL. They
// may index other arrays.
const TecExpr *tec_expr_find_mixing(const TecExpr *expr, TecNames names);
