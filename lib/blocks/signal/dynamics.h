// What the blocks that take differential equations share.
#pragma once

#include "blocks/signal/ports.h"
#include "expr/equations.h"

// Sorts the block's parameter `equations`, which must define some state and draw nothing.
bool tec_declare_equations(const TecBlock *block, TecStatements equations, TecEquations *sorted);
// The value given for `name`, or NULL.
const TecExpr *tec_find_entry(TecEntries entries, const char *name);
