#include "tectum/diagnostics.h"

#include <glib.h>
#include <string.h>

enum { MOST_SHOWN = 50, EXCERPT_CHARACTERS = 160 };

typedef struct {
  char *path, *text;
  uint32_t line, column;
} Message;

struct TecDiagnostics {
  GArray *messages;
  GHashTable *seen;  // first lines, since each variant and module instance repeats its errors
  const TecOrigin *origin;
  size_t count;
};

static void clear_message(void *data) {
  Message *message = data;
  g_free(message->path);
  g_free(message->text);
}

TecDiagnostics *tec_diagnostics_new(void) {
  TecDiagnostics *diagnostics = g_new0(TecDiagnostics, 1);
  diagnostics->messages = g_array_new(FALSE, FALSE, sizeof(Message));
  g_array_set_clear_func(diagnostics->messages, clear_message);
  diagnostics->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return diagnostics;
}

void tec_diagnostics_free(TecDiagnostics *diagnostics) {
  if (!diagnostics) return;
  g_array_free(diagnostics->messages, TRUE);
  g_hash_table_destroy(diagnostics->seen);
  g_free(diagnostics);
}

size_t tec_diagnostics_count(const TecDiagnostics *diagnostics) {
  return diagnostics->count;
}

bool tec_diagnostics_are_full(const TecDiagnostics *diagnostics) {
  return diagnostics->messages->len > MOST_SHOWN;
}

const TecOrigin *tec_diagnostics_enter(TecDiagnostics *diagnostics, const TecOrigin *origin) {
  const TecOrigin *previous = diagnostics->origin;
  diagnostics->origin = origin;
  return previous;
}

static void append_heading(GString *out, TecPlace place, const char *level, const char *text) {
  if (place.source && place.line) {
    g_string_append_printf(out, "%s:%u:%u: ", place.source->path, place.line, place.column);
  } else if (place.source) {
    g_string_append_printf(out, "%s: ", place.source->path);
  }
  g_string_append_printf(out, "%s: %s\n", level, text);
}

// The line at `place`, cut to a window around the column, with a caret below it.
static void append_excerpt(GString *out, TecPlace place) {
  if (!place.source || !place.line) return;
  const char *start = place.source->text;
  if (g_str_has_prefix(start, "\xEF\xBB\xBF")) start += 3;
  for (uint32_t line = 1; start && line < place.line; line++) {
    start = strchr(start, '\n');
    if (start) start++;
  }
  if (!start) return;
  g_autofree char *line = g_utf8_make_valid(start, (gssize)strcspn(start, "\r\n"));
  glong length = g_utf8_strlen(line, -1);
  glong caret = CLAMP((glong)place.column - 1, 0, length);
  glong first = caret < EXCERPT_CHARACTERS ? 0 : caret - EXCERPT_CHARACTERS / 2;
  g_autofree char *shown = g_utf8_substring(line, first, MIN(length, first + EXCERPT_CHARACTERS));
  for (char *c = shown; *c; c++) {
    if (g_ascii_iscntrl(*c)) *c = ' ';
  }
  g_string_append_printf(out, "%5u | %s\n      | %*s^\n", place.line, shown, (int)(caret - first),
                         "");
}

static void append_note(GString *out, TecPlace place, const char *text) {
  append_heading(out, place, "note", text);
  append_excerpt(out, place);
}

bool tec_error(TecDiagnostics *diagnostics, TecPlace place, const char *format, ...) {
  diagnostics->count++;
  if (tec_diagnostics_are_full(diagnostics)) return false;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autoptr(GString) out = g_string_new("");
  append_heading(out, place, "error", text);
  if (!g_hash_table_add(diagnostics->seen, g_strdup(out->str))) return false;
  append_excerpt(out, place);
  for (const TecPlace *via = place.via; via; via = via->via) append_note(out, *via, "used here");
  for (const TecOrigin *origin = diagnostics->origin; origin; origin = origin->outer) {
    append_note(out, origin->place, origin->note);
  }
  Message message = {g_strdup(place.source ? place.source->path : ""), g_strdup(out->str),
                     place.line, place.column};
  g_array_append_val(diagnostics->messages, message);
  return false;
}

static int compare_messages(const void *left, const void *right) {
  const Message *a = left;
  const Message *b = right;
  int by_path = strcmp(a->path, b->path);
  if (by_path) return by_path;
  return a->line != b->line ? (int)a->line - (int)b->line : (int)a->column - (int)b->column;
}

char *tec_diagnostics_render(const TecDiagnostics *diagnostics) {
  GArray *messages = diagnostics->messages;
  g_array_sort(messages, compare_messages);
  GString *out = g_string_new("");
  for (guint i = 0; i < MIN(messages->len, MOST_SHOWN); i++) {
    g_string_append(out, g_array_index(messages, Message, i).text);
  }
  if (tec_diagnostics_are_full(diagnostics)) g_string_append(out, "... and more errors\n");
  return g_string_free(out, FALSE);
}
