#include "cli.h"

#include <stdio.h>

int complain(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "tectum: error: %s\n", text);
  return status;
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

TecStore *open_store(const char *path, bool writable) {
  g_autoptr(GError) error = NULL;
  TecStore *store = tec_store_open(path ? path : "results/results.db", writable, &error);
  if (!store) complain(STATUS_USAGE, "%s", error->message);
  return store;
}

static void free_study(void *study) {
  tec_study_free(study);
}

bool load_studies(Studies *loaded, char *const *paths, const TecStudyOptions *options) {
  *loaded =
      (Studies){tec_files_new(), tec_diagnostics_new(), g_ptr_array_new_with_free_func(free_study)};
  bool ok = true;
  for (; *paths; paths++) {
    TecStudy *study =
        tec_study_load(*paths, options, tec_builtin_registry(), loaded->files, loaded->diagnostics);
    if (study) g_ptr_array_add(loaded->studies, study);
    ok &= study != NULL;
  }
  g_autofree char *errors = tec_diagnostics_render(loaded->diagnostics);
  fputs(errors, stderr);
  return ok;
}

void clear_studies(Studies *loaded) {
  if (loaded->studies) g_ptr_array_free(loaded->studies, TRUE);
  tec_diagnostics_free(loaded->diagnostics);
  tec_files_free(loaded->files);
}
