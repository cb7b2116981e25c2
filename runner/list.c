#include "reading.h"

static int list(const Command *command, char ***words) {
  return print_from_store(command, words, 0, tec_store_list);
}

const Command list_command = {"list", "[EXPERIMENT]", "List the stored experiments, or one's runs",
                              list};
