#include <unistd.h>

#include "cli.h"
#include "printer.h"
#include "report/terminal.h"

static void keep_names(void *context, const char *const *names, size_t count) {
  (void)count;
  *(const char *const **)context = names;
}

static void print_facts(void *context, const TecCell *cells, size_t count) {
  const char *const *names = *(const char *const **)context;
  for (size_t i = 0; i < count; i++) {
    g_autofree char *text = cell_for_people(&cells[i]);
    if (*text) printf("%-14s %s\n", names[i], text);
  }
}

static int show(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  gboolean shows_spec = FALSE;
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      FLAG_OPTION("spec", &shows_spec, "Print the spec with its parameters and includes resolved"),
      {0}};
  int64_t run_id = 0;
  if (!parse_options(command, words, options, 1, 1) || !parse_count("RUN", (*words)[1], &run_id))
    return STATUS_USAGE;
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  if (shows_spec) {
    return tec_store_show(store, run_id, TEC_RUN_SPEC, text_rows(), &error)
               ? STATUS_OK
               : complain(STATUS_USAGE, "%s", error->message);
  }
  const char *const *names = NULL;
  bool ok = tec_store_show(store, run_id, TEC_RUN_FACTS,
                           (TecRows){keep_names, print_facts, (void *)&names}, &error);
  for (TecRunPart part = TEC_RUN_METRICS; ok && part <= TEC_RUN_FILES; part++) {
    putchar('\n');
    g_autoptr(Printer) printer = printer_new(FORMAT_TABLE, "");
    ok = tec_store_show(store, run_id, part, printer_rows(printer), &error);
  }
  if (ok && isatty(STDOUT_FILENO)) {
    putchar('\n');
    g_autoptr(Printer) printer = printer_new(FORMAT_TABLE, "");
    ok = tec_run_sparklines(store, run_id, printer_rows(printer), &error);
  }
  return ok ? STATUS_OK : complain(STATUS_USAGE, "%s", error->message);
}

const Command show_command = {"show", "RUN",
                              "Show one run: its parameters, metrics, probes and provenance", show};
