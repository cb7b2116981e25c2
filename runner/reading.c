#include "reading.h"

int print_from_store(const Command *command, char ***words, size_t fewest, ReadRows read) {
  g_autofree char *db = NULL;
  g_autofree char *format_name = NULL;
  const GOptionEntry options[] = {DB_OPTION(&db), FORMAT_OPTION(&format_name), {0}};
  Format format = FORMAT_TABLE;
  if (!parse_options(command, words, options, fewest, 1) || !parse_format(format_name, &format))
    return STATUS_USAGE;
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(Printer) printer = printer_new(format, "");
  g_autoptr(GError) error = NULL;
  return read(store, (*words)[1], printer_rows(printer), &error)
             ? STATUS_OK
             : complain(STATUS_USAGE, "%s", error->message);
}
