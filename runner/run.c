#include "launch.h"

static int run(const Command *command, char ***words) {
  return launch(command, words, (LaunchHooks){.prefix = ""});
}

const Command run_command = {"run", "SPEC...", "Run every variant and seed that is not stored yet",
                             run};
