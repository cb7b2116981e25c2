// Finding the valid name nearest to a misspelt one.
#include <glib.h>
#include <string.h>

#include "tectum/diagnostics.h"

enum { LONGEST_NAME = 63, MOST_LISTED = 16 };

// Edits from a to b, ignoring case, where swapping two neighbours counts as one.
static size_t edit_distance(const char *a, const char *b) {
  size_t rows = strlen(a);
  size_t columns = strlen(b);
  if (rows > LONGEST_NAME || columns > LONGEST_NAME) return SIZE_MAX;
  unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i > 0 && j > 0) {
        size_t differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
        best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1U, cost[i - 1][j - 1] + differs);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = MIN(best, cost[i - 2][j - 2] + 1U);
      }
      cost[i][j] = (unsigned char)best;
    }
  }
  return cost[rows][columns];
}

const char *tec_suggest(TecArena *arena, const char *name, TecNames choices) {
  const char *nearest = NULL;
  size_t least = (strlen(name) + 1) / 3 + 1;
  TEC_EACH(choice, choices) {
    size_t distance = edit_distance(name, *choice);
    if (distance < least || (nearest && distance == least && g_str_has_prefix(name, *choice))) {
      least = distance;
      nearest = *choice;
    }
  }
  if (nearest) return tec_format(arena, "; did you mean `%s`?", nearest);
  if (choices.count == 0 || choices.count > MOST_LISTED) return "";
  const char *list = "";
  TEC_EACH(choice, choices) list = tec_format(arena, "%s%s%s", list, *list ? ", " : "", *choice);
  return tec_format(arena, "; the choices are: %s", list);
}

int tec_names_find(TecNames names, const char *name) {
  for (size_t i = 0; i < names.count; i++) {
    if (strcmp(names.items[i], name) == 0) return (int)i;
  }
  return -1;
}
