#include "printer.h"

#include <csv.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "cli.h"
#include "typeset.h"

struct Printer {
  Format format;
  const char *prefix;
  size_t columns, rows;
  GPtrArray *texts;  // the header; for an aligned table, every cell
  bool *is_numeric;  // by column
};

bool parse_format(const char *name, Format *format) {
  static const char *const NAMES[] = {"table", "csv", "json", "markdown", "latex"};
  for (size_t i = 0; name && i < TEC_COUNT(NAMES); i++) {
    if (g_ascii_strcasecmp(name, NAMES[i]) != 0) continue;
    *format = (Format)i;
    return true;
  }
  if (name)
    complain(STATUS_USAGE, "--format is table, csv, json, markdown or latex, not `%s`", name);
  return name == NULL;
}

bool is_for_people(Format format) {
  return format != FORMAT_CSV && format != FORMAT_JSON;
}

Printer *printer_new(Format format, const char *prefix) {
  Printer *printer = g_new0(Printer, 1);
  *printer = (Printer){format, prefix, .texts = g_ptr_array_new_with_free_func(g_free)};
  return printer;
}

char *printable(const char *text) {
  char *copy = g_utf8_make_valid(text, -1);
  for (char *c = copy; *c; c++) {
    // Terminals also obey the controls from U+0080 to U+009F.
    if (*c == '\xC2' && (guchar)c[1] < 0xA0) c[0] = c[1] = ' ';
    if (g_ascii_iscntrl(*c)) *c = ' ';
  }
  return copy;
}

void print_lines(const char *text) {
  while (*text) {
    size_t length = strcspn(text, "\n");
    g_autofree char *line = g_strndup(text, length);
    g_autofree char *inert = printable(line);
    puts(inert);
    text += length + (text[length] != '\0');
  }
}

// A leading apostrophe keeps a spreadsheet from taking text for a formula.
static void print_csv_text(const char *text) {
  g_autofree char *inert = g_strconcat(*text && strchr("=+-@\t\r", *text) ? "'" : "", text, NULL);
  if (strpbrk(inert, ",;\"\r\n")) {
    csv_fwrite(stdout, inert, strlen(inert));
  } else {
    fputs(inert, stdout);
  }
}

static void print_json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  json_t *string = json_string(valid);
  json_dumpf(string, stdout, JSON_ENCODE_ANY);
  json_decref(string);
}

static void print_cell(const TecCell *cell, bool as_json) {
  if (cell->kind == TEC_CELL_TEXT) {
    (as_json ? print_json_text : print_csv_text)(cell->text);
  } else if (cell->kind == TEC_CELL_INTEGER) {
    printf("%" PRId64, cell->integer);
  } else if (cell->kind == TEC_CELL_REAL && (!as_json || isfinite(cell->real))) {
    fputs(tec_number_text(cell->real).text, stdout);
  } else if (as_json) {
    fputs("null", stdout);
  }
}

char *cell_for_people(const TecCell *cell) {
  if (cell->kind == TEC_CELL_INTEGER) return g_strdup_printf("%" PRId64, cell->integer);
  if (cell->kind == TEC_CELL_REAL) return g_strdup_printf("%.6g", cell->real);
  return printable(cell->kind == TEC_CELL_TEXT ? cell->text : "");
}

static void take_header(void *context, const char *const *names, size_t count) {
  Printer *printer = context;
  printer->columns = count;
  printer->is_numeric = g_new0(bool, count);
  for (size_t i = 0; i < count; i++) {
    g_ptr_array_add(printer->texts, printable(names[i]));
    if (printer->format != FORMAT_CSV) continue;
    print_csv_text(names[i]);
    putchar(i + 1 < count ? ',' : '\n');
  }
}

static void take_row(void *context, const TecCell *cells, size_t count) {
  Printer *printer = context;
  if (printer->format == FORMAT_JSON) fputs(printer->rows ? ",\n {" : "[{", stdout);
  printer->rows++;
  for (size_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count;
    if (is_for_people(printer->format)) {
      g_ptr_array_add(printer->texts, cell_for_people(&cells[i]));
      printer->is_numeric[i] |= cells[i].kind == TEC_CELL_INTEGER || cells[i].kind == TEC_CELL_REAL;
    } else if (printer->format == FORMAT_CSV) {
      print_cell(&cells[i], false);
      putchar(is_last ? '\n' : ',');
    } else {
      print_json_text(printer->texts->pdata[i]);
      fputs(": ", stdout);
      print_cell(&cells[i], true);
      fputs(is_last ? "}" : ", ", stdout);
    }
  }
}

TecRows printer_rows(Printer *printer) {
  return (TecRows){take_header, take_row, printer};
}

static void skip_header(void *context, const char *const *names, size_t count) {
  (void)context, (void)names, (void)count;
}

static void print_text(void *context, const TecCell *cells, size_t count) {
  (void)context, (void)count;
  if (cells->kind == TEC_CELL_TEXT) print_lines(cells->text);
}

TecRows text_rows(void) {
  return (TecRows){skip_header, print_text, NULL};
}

static void print_aligned(const Printer *printer) {
  size_t columns = printer->columns;
  g_autofree glong *widths = g_new0(glong, columns);
  for (guint i = 0; i < printer->texts->len; i++) {
    widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(printer->texts->pdata[i], -1));
  }
  g_autoptr(GString) line = g_string_new("");
  for (guint i = 0; i < printer->texts->len; i++) {
    const char *text = printer->texts->pdata[i];
    int gap = (int)(widths[i % columns] - g_utf8_strlen(text, -1));
    int before = printer->is_numeric[i % columns] ? gap : 0;
    g_string_append_printf(line, "%*s%s%*s  ", before, "", text, gap - before, "");
    if ((i + 1) % columns != 0) continue;
    printf("%s%s\n", printer->prefix, g_strchomp(line->str));
    g_string_truncate(line, 0);
  }
}

void printer_close(Printer *printer) {
  if (!printer) return;
  if (printer->columns > 0 && printer->format == FORMAT_TABLE) print_aligned(printer);
  Typeset table = {(char **)printer->texts->pdata, printer->rows + 1, printer->columns,
                   printer->is_numeric};
  if (printer->columns > 0 && printer->format == FORMAT_MARKDOWN) print_markdown(table);
  if (printer->columns > 0 && printer->format == FORMAT_LATEX) print_latex(table);
  if (printer->columns > 0 && printer->format == FORMAT_JSON) puts(printer->rows ? "]" : "[]");
  g_ptr_array_free(printer->texts, TRUE);
  g_free(printer->is_numeric);
  g_free(printer);
}
