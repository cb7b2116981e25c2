// Tables for documents, in which users' text stays text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The first row is the header.
typedef struct {
  char **cells;
  size_t rows, columns;
  const bool *is_numeric;  // by column
} Typeset;

void print_markdown(Typeset table);
// A `tabular` that needs no package.
void print_latex(Typeset table);
