// Prints tables to standard output.
#pragma once

#include "store/read.h"

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_LATEX } Format;

#define FORMAT_OPTION(target) \
  TEXT_OPTION("format", target, "How to print", "table|csv|json|markdown|latex")

typedef struct Printer Printer;

// Leaves `format` as it is if `name` is NULL. Prints what is wrong.
bool parse_format(const char *name, Format *format);
// Whether numbers are rounded for reading.
bool is_for_people(Format format);
// `prefix` starts each line of an aligned table.
Printer *printer_new(Format format, const char *prefix);
TecRows printer_rows(Printer *printer);
// Ends the table and frees the printer.
void printer_close(Printer *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printer, printer_close)

// Prints cells of text as they are, without a header.
TecRows text_rows(void);

// `text` with control characters as spaces, safe for one line of a terminal. Free with g_free.
char *printable(const char *text);
// Prints each line so.
void print_lines(const char *text);
// A cell as an aligned table shows it. Free with g_free.
char *cell_for_people(const TecCell *cell);
