#include "reading.h"

static int list(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *format = NULL;
  gboolean lists_revisions = FALSE;
  const GOptionEntry options[] = {DB_OPTION(&db),
                                  FORMAT_OPTION(&format),
                                  FLAG_OPTION("revisions", &lists_revisions, "List the revisions"),
                                  {0}};
  if (!parse_options(command, words, options, 0, 1)) return STATUS_USAGE;
  return print_from_store(db, format, lists_revisions ? tec_store_list_revisions : tec_store_list,
                          (*words)[1]);
}

const Command list_command = {"list", "[EXPERIMENT]", "List the stored experiments, or one's runs",
                              list};
