#include "reading.h"

static int query(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *format = NULL;
  const GOptionEntry options[] = {DB_OPTION(&db), FORMAT_OPTION(&format), {0}};
  if (!parse_options(command, words, options, 1, 1)) return STATUS_USAGE;
  const char *sql = (*words)[1];
  g_autofree char *text = NULL;
  g_autoptr(GError) error = NULL;
  if (sql[0] == '@' && !g_file_get_contents(sql + 1, &text, NULL, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  return print_from_store(db, format, tec_store_query, text ? text : sql);
}

const Command query_command = {"query", "SQL|@FILE",
                               "Read the database with SQL, such as SELECT * FROM results", query};
