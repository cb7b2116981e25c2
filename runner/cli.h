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

extern const Command blocks_command;
extern const Command check_command;
extern const Command coco_command;
extern const Command compare_command;
extern const Command delete_command;
extern const Command export_command;
extern const Command graph_command;
extern const Command import_command;
extern const Command list_command;
extern const Command merge_command;
extern const Command new_command;
extern const Command plot_command;
extern const Command query_command;
extern const Command replay_command;
extern const Command report_command;
extern const Command run_command;
extern const Command runtimes_command;
extern const Command schema_command;
extern const Command show_command;
extern const Command submit_command;
extern const Command test_command;

// Options are taken as file names, so that their bytes pass through whatever the locale.
#define TEXT_OPTION(name, target, help, placeholder) \
  { name, 0, 0, G_OPTION_ARG_FILENAME, target, help, placeholder }
#define DB_OPTION(target) \
  TEXT_OPTION("db", target, "The results database (results/results.db)", "FILE")
#define FLAG_OPTION(name, target, help) \
  { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }
#define LIST_OPTION(name, target, help, placeholder) \
  { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, placeholder }
#define OBJECTIVE_OPTION(target) \
  LIST_OPTION("objective", target, "Name an external objective program", "NAME=COMMAND")
#define REVISION_OPTION(target) \
  TEXT_OPTION("revision", target, "The revision to read (the present one)", "N")
#define JOBS_OPTION(target) \
  TEXT_OPTION("jobs", target, "How many threads to use (one per core)", "N")

// Takes the options out of `words`, leaving the command's name and then from `fewest` to `most`
// arguments. Prints what is wrong.
bool parse_options(const Command *command, char ***words, const GOptionEntry *options,
                   size_t fewest, size_t most);
// Reads a whole number of at least 1. Prints what is wrong.
bool parse_count(const char *what, const char *text, int64_t *count);
// The same for `--jobs`; `text` may be NULL for one per core.
bool parse_jobs(const char *text, size_t *jobs);
typedef struct {
  char text[48];
} Counted;

// "1 run" or "2 runs".
Counted counted(size_t count, const char *noun);
// Prints the message as an error, and returns `status`.
int complain(int status, const char *format, ...) TEC_PRINTF(2, 3);
// `path` may be NULL for the default. Prints what is wrong.
TecStore *open_store(const char *path, bool writable);

// Sends standard output to `path` from now on, unless that is NULL. Never overwrites a database.
// Prints what is wrong.
bool redirect_output(const char *path);
