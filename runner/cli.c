#include "cli.h"

#include <errno.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "printer.h"

enum { MOST_JOBS = 1024 };

int complain(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = printable(text);
  fprintf(stderr, "tectum: error: %s\n", line);
  return status;
}

Counted counted(size_t count, const char *noun) {
  Counted out;
  g_snprintf(out.text, sizeof out.text, "%zu %s%s", count, noun, count == 1 ? "" : "s");
  return out;
}

bool parse_options(const Command *command, char ***words, const GOptionEntry *options,
                   size_t fewest, size_t most) {
  g_autofree char *program = g_strconcat("tectum ", command->name, NULL);
  g_set_prgname(program);
  g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
  g_option_context_set_summary(context, command->summary);
  if (options) g_option_context_add_main_entries(context, options, NULL);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse_strv(context, words, &error)) {
    complain(STATUS_USAGE, "%s; see `%s --help`", error->message, program);
    return false;
  }
  size_t count = g_strv_length(*words) - 1;
  if (count >= fewest && count <= most) return true;
  complain(STATUS_USAGE, "too %s arguments; usage: %s %s", count < fewest ? "few" : "many", program,
           command->arguments);
  return false;
}

bool parse_count(const char *what, const char *text, int64_t *count) {
  if (g_ascii_string_to_signed(text, 10, 1, INT64_MAX, count, NULL)) return true;
  complain(STATUS_USAGE, "%s must be a whole number from 1 up, not `%s`", what, text);
  return false;
}

bool parse_jobs(const char *text, size_t *jobs) {
  int64_t count = omp_get_max_threads();
  if (text && !parse_count("--jobs", text, &count)) return false;
  *jobs = (size_t)MIN(count, MOST_JOBS);
  return true;
}

TecStore *open_store(const char *path, bool writable) {
  g_autoptr(GError) error = NULL;
  TecStore *store = tec_store_open(path ? path : "results/results.db",
                                   writable ? TEC_STORE_WRITE : TEC_STORE_READ, &error);
  if (!store) complain(STATUS_USAGE, "%s", error->message);
  return store;
}

bool redirect_output(const char *path) {
  if (!path) return true;
  const char *obstacle = tec_is_database(path) ? "it is a database" : NULL;
  if (!obstacle && !freopen(path, "w", stdout)) obstacle = g_strerror(errno);
  if (obstacle) complain(STATUS_USAGE, "cannot write %s: %s", path, obstacle);
  return !obstacle;
}
