#include "picturing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

TecNames names_of_list(char **list) {
  return (TecNames){(const char **)list, list ? g_strv_length(list) : 0};
}

bool start_picturing(Picturing *self, const char *extension) {
  const char *given = self->out ? strrchr(self->out, '.') : NULL;
  if (self->out &&
      (!given || g_ascii_strcasecmp(given, extension) != 0 || tec_is_database(self->out))) {
    complain(STATUS_USAGE, "--out must name a %s file, and `%s` is none", extension, self->out);
    return false;
  }
  self->arena = tec_arena_new();
  self->registry = load_registry(self->arena, self->plugins);
  self->store = self->registry ? open_store(self->db, false) : NULL;
  if (self->store) tec_store_hold(self->store);
  return self->store != NULL;
}

bool load_subject(const Picturing *self, const char *experiment, int64_t revision,
                  TecSubject *subject) {
  if (self->revision && !parse_count("--revision", self->revision, &revision)) return false;
  g_autoptr(GError) error = NULL;
  if (tec_subject_load(subject, self->arena, self->store, self->registry, experiment, revision,
                       &error) &&
      tec_subject_filter(subject, names_of_list(self->filters), &error)) {
    return true;
  }
  complain(STATUS_USAGE, "%s", error->message);
  return false;
}

int deliver(const Picturing *self, const GString *text) {
  g_autoptr(GError) error = NULL;
  if (self->out) {
    return g_file_set_contents(self->out, text->str, (gssize)text->len, &error)
               ? STATUS_OK
               : complain(STATUS_FAILED, "cannot write %s: %s", self->out, error->message);
  }
  if (isatty(STDOUT_FILENO)) return complain(STATUS_USAGE, "name the file to write with --out");
  fwrite(text->str, 1, text->len, stdout);
  return STATUS_OK;
}

void clear_picturing(Picturing *self) {
  tec_store_close(self->store);
  tec_arena_free(self->arena);
  g_free(self->db);
  g_free(self->out);
  g_free(self->revision);
  g_strfreev(self->filters);
  g_strfreev(self->plugins);
}
