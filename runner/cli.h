// What the subcommands share: options, errors and exit statuses.
#pragma once

#include "base/error.h"
#include "store/store.h"
#include "study/study.h"

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

typedef struct Command {
  const char *name, *arguments, *summary;
  // Takes the words after `tectum`, and returns the exit status.
  int (*run)(const struct Command *command, char ***words);
} Command;

extern const Command run_command, test_command, check_command, blocks_command, graph_command,
    list_command, show_command, query_command, export_command, import_command;
extern const Command new_command, schema_command;

// Options are taken as file names, so that their bytes pass through whatever the locale.
#define TEXT_OPTION(name, target, help, placeholder) \
  { name, 0, 0, G_OPTION_ARG_FILENAME, target, help, placeholder }
#define DB_OPTION(target) \
  TEXT_OPTION("db", target, "The results database (results/results.db)", "FILE")
#define SET_OPTION(target)                                                                   \
  {                                                                                          \
    "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, "Set a parameter; a [list] sweeps it", \
        "NAME=VALUE"                                                                         \
  }
#define SEEDS_OPTION(target) \
  TEXT_OPTION("seeds", target, "The seeds 0..N-1, a range, or a file of them", "N|A..B|@FILE")

// Takes the options out of `words`, leaving the command's name and then from `fewest` to `most`
// arguments. Prints what is wrong.
bool parse_options(const Command *command, char ***words, const GOptionEntry *options,
                   size_t fewest, size_t most);
// Reads a whole number of at least 1. Prints what is wrong.
bool parse_count(const char *what, const char *text, int64_t *count);
// Prints the message as an error, and returns `status`.
int complain(int status, const char *format, ...) TEC_PRINTF(2, 3);
// `path` may be NULL for the default. Prints what is wrong.
TecStore *open_store(const char *path, bool writable);

typedef struct {
  TecFiles *files;
  TecDiagnostics *diagnostics;
  GPtrArray *studies;
} Studies;

// Loads and checks every spec. False after printing all their errors.
bool load_studies(Studies *loaded, char *const *paths, const TecStudyOptions *options);
void clear_studies(Studies *loaded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Studies, clear_studies)
