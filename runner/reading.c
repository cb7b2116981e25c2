#include "reading.h"

int print_from_store(const char *db, const char *format_name, ReadRows read, const char *argument) {
  Format format = FORMAT_TABLE;
  if (!parse_format(format_name, &format)) return STATUS_USAGE;
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(Printer) printer = printer_new(format, "");
  g_autoptr(GError) error = NULL;
  return read(store, argument, printer_rows(printer), &error)
             ? STATUS_OK
             : complain(STATUS_USAGE, "%s", error->message);
}
