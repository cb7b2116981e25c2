#include "cli.h"
#include "printer.h"

static int export(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *run = NULL;
  g_autofree char *probe = NULL;
  g_autofree char *format_name = NULL;
  const GOptionEntry options[] = {DB_OPTION(&db),
                                  TEXT_OPTION("run", &run, "The run's id", "ID"),
                                  TEXT_OPTION("probe", &probe, "The probe's name", "NAME"),
                                  FORMAT_OPTION(&format_name),
                                  {0}};
  Format format = FORMAT_CSV;
  int64_t run_id = 0;
  if (!parse_options(command, words, options, 0, 0) || !parse_format(format_name, &format))
    return STATUS_USAGE;
  if (!run || !probe) return complain(STATUS_USAGE, "export needs --run ID and --probe NAME");
  if (!parse_count("--run", run, &run_id)) return STATUS_USAGE;
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(Printer) printer = printer_new(format, "");
  g_autoptr(GError) error = NULL;
  return tec_store_trace(store, run_id, probe, printer_rows(printer), &error)
             ? STATUS_OK
             : complain(STATUS_USAGE, "%s", error->message);
}

const Command export_command = {"export", "--run ID --probe NAME",
                                "Print a probe's samples, as CSV by default", export};
