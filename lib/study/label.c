#include "study/label.h"

#include <glib.h>
#include <string.h>

// Splits at the commas that stand outside brackets.
TecNames tec_label_parts(TecArena *arena, const char *label) {
  TecNames parts = {0};
  int depth = 0;
  for (const char *start = label, *next = label; strcmp(label, "default") != 0; next++) {
    if (*next) depth += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
    if (*next && (depth > 0 || !g_str_has_prefix(next, ", "))) continue;
    TEC_APPEND(arena, parts, tec_format(arena, "%.*s", (int)(next - start), start));
    if (!*next) break;
    start = next + 2;
  }
  return parts;
}
