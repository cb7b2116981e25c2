#include "reading.h"

static int query(const Command *command, char ***words) {
  return print_from_store(command, words, 1, tec_store_query);
}

const Command query_command = {"query", "SQL",
                               "Read the database with SQL, such as SELECT * FROM results", query};
