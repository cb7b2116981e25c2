#include "typeset.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

static void put_markdown(const char *text) {
  for (const char *c = text; *c; c++) {
    bool joins_words = *c == '_' && c > text && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
    if (strchr("\\`*_[]<>|&~$", *c) && !joins_words) putchar('\\');
    putchar(*c);
  }
}

void print_markdown(Typeset table) {
  for (size_t row = 0; row < table.rows; row++) {
    for (size_t i = 0; i < table.columns; i++) {
      fputs(i ? " | " : "| ", stdout);
      put_markdown(table.cells[row * table.columns + i]);
    }
    puts(" |");
    if (row > 0) continue;
    for (size_t i = 0; i < table.columns; i++) fputs(table.is_numeric[i] ? "|--:" : "|---", stdout);
    puts("|");
  }
}

static void put_latex(const char *text) {
  static const char *const SPELLINGS[128] = {
      ['\\'] = "\\textbackslash{}",
      ['~'] = "\\textasciitilde{}",
      ['^'] = "\\textasciicircum{}",
      ['<'] = "\\textless{}",
      ['>'] = "\\textgreater{}",
      ['|'] = "\\textbar{}",
      // At the start of a row these would be options of the line break before.
      ['['] = "{[}",
      ['*'] = "{*}"};
  for (const char *c = text; *c; c++) {
    const char *spelling = (guchar)*c < 128 ? SPELLINGS[(guchar)*c] : NULL;
    if (*c == '-' && (c == text || c[-1] == ' ') && g_ascii_isdigit(c[1])) spelling = "$-$";
    if (spelling) {
      fputs(spelling, stdout);
    } else {
      printf("%s%c", strchr("#$%&_{}", *c) ? "\\" : "", *c);
    }
  }
}

void print_latex(Typeset table) {
  fputs("\\begin{tabular}{", stdout);
  for (size_t i = 0; i < table.columns; i++) putchar(table.is_numeric[i] ? 'r' : 'l');
  puts("}\n\\hline");
  for (size_t row = 0; row < table.rows; row++) {
    for (size_t i = 0; i < table.columns; i++) {
      if (i) fputs(" & ", stdout);
      put_latex(table.cells[row * table.columns + i]);
    }
    puts(row == 0 || row + 1 == table.rows ? " \\\\\n\\hline" : " \\\\");
  }
  puts("\\end{tabular}");
}
