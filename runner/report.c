#include "picturing.h"
#include "report/page.h"

static int report(const Command *command, char ***words) {
  g_auto(Picturing) picturing = {0};
  g_autofree char *baseline = NULL;
  gboolean higher = FALSE;
  const GOptionEntry options[] = {
      TEXT_OPTION("out", &picturing.out, "The page to write (standard output)", "FILE.html"),
      PICTURING_OPTIONS(&picturing),
      TEXT_OPTION("baseline", &baseline, "Test each variant against this one", "VARIANT"),
      FLAG_OPTION("higher", &higher, "Count a higher value as an improvement, not a lower one"),
      {0}};
  if (!parse_options(command, words, options, 0, SIZE_MAX) || !start_picturing(&picturing, ".html"))
    return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  TecNames names = names_of_list(*words + 1);
  if (names.count == 0 &&
      !tec_store_experiments_with_runs(picturing.store, picturing.arena, &names, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  if (names.count == 0)
    return complain(STATUS_USAGE, "%s holds no run", tec_store_path(picturing.store));
  TecSubject *subjects = TEC_NEW_ARRAY(picturing.arena, TecSubject, names.count);
  for (size_t i = 0; i < names.count; i++) {
    if (!load_subject(&picturing, names.items[i], 0, &subjects[i])) return STATUS_USAGE;
  }
  g_autoptr(GString) page = g_string_new("");
  return tec_write_report(page, subjects, names.count, (TecReportOptions){baseline, higher}, &error)
             ? deliver(&picturing, page)
             : complain(STATUS_USAGE, "%s", error->message);
}

const Command report_command = {"report", "[EXPERIMENT...] --out FILE.html",
                                "Write the results as one page of tables and figures", report};
