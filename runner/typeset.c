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

// pdfLaTeX knows accented Latin letters, but not these.
static const char *math_spelling(gunichar letter) {
  static const char *const CAPITALS[] = {
      "A",       "B",        "\\Gamma",   "\\Delta", "E",    "Z",     "H",      "\\Theta", "I",
      "K",       "\\Lambda", "M",         "N",       "\\Xi", "O",     "\\Pi",   "P",       NULL,
      "\\Sigma", "T",        "\\Upsilon", "\\Phi",   "X",    "\\Psi", "\\Omega"};
  static const char *const SMALL[] = {"\\alpha",   "\\beta", "\\gamma",    "\\delta", "\\epsilon",
                                      "\\zeta",    "\\eta",  "\\theta",    "\\iota",  "\\kappa",
                                      "\\lambda",  "\\mu",   "\\nu",       "\\xi",    "o",
                                      "\\pi",      "\\rho",  "\\varsigma", "\\sigma", "\\tau",
                                      "\\upsilon", "\\phi",  "\\chi",      "\\psi",   "\\omega"};
  static const struct {
    gunichar sign;
    const char *spelling;
  } SIGNS[] = {{U'−', "-"},     {U'≤', "\\leq"},    {U'≥', "\\geq"},
               {U'≠', "\\neq"}, {U'≈', "\\approx"}, {U'∞', "\\infty"}};
  if (letter >= U'Α' && letter <= U'Ω') return CAPITALS[letter - U'Α'];
  if (letter >= U'α' && letter <= U'ω') return SMALL[letter - U'α'];
  for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++) {
    if (SIGNS[i].sign == letter) return SIGNS[i].spelling;
  }
  return NULL;
}

static void put_latex(const char *text) {
  static const char *const SPELLINGS[128] = {
      ['\\'] = "\\textbackslash{}",
      ['~'] = "\\textasciitilde{}",
      ['^'] = "\\textasciicircum{}",
      ['<'] = "\\textless{}",
      ['>'] = "\\textgreater{}",
      ['|'] = "\\textbar{}",
      ['`'] = "\\textasciigrave{}",
      ['"'] = "\\texttt{\\char34}",
      // At the start of a row these would be options of the line break before.
      ['['] = "{[}",
      ['*'] = "{*}"};
  for (const char *c = text; *c; c = g_utf8_next_char(c)) {
    const char *spelling = (guchar)*c < 128 ? SPELLINGS[(guchar)*c] : NULL;
    const char *math = math_spelling(g_utf8_get_char(c));
    if (*c == '-' && (c == text || strchr(" =[", c[-1])) && g_ascii_isdigit(c[1])) math = "-";
    if (*c == '-' && c[1] == '-') spelling = "-{}";
    if (math) {
      printf("$%s$", math);
    } else if (spelling) {
      fputs(spelling, stdout);
    } else {
      printf("%s%.*s", strchr("#$%&_{}", *c) ? "\\" : "", (int)(g_utf8_next_char(c) - c), c);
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
