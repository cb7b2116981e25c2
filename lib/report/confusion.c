// A confusion matrix as a heat map.
#include <string.h>

#include "report/plotting.h"

enum { MOST_CLASSES = 100 };

static void add_class(TecArena *arena, TecNames *classes, const char *name, size_t length) {
  const char *copy = tec_format(arena, "%.*s", (int)length, name);
  if (classes->count <= MOST_CLASSES && tec_names_find(*classes, copy) < 0)
    TEC_APPEND(arena, *classes, copy);
}

// A class's name may hold points, so the names are read from the diagonal.
TecNames tec_confusion_classes(const TecSubject *subject, const char *metric) {
  TecArena *arena = subject->arena;
  const char *prefix = tec_format(arena, "%s.", metric);
  TecNames pairs = {0};
  TecNames classes = {0};
  TEC_EACH(name, subject->metrics) {
    if (!g_str_has_prefix(*name, prefix)) continue;
    const char *pair = *name + strlen(prefix);
    size_t half = strlen(pair) / 2;
    TEC_APPEND(arena, pairs, pair);
    if (strlen(pair) % 2 && pair[half] == '.' && strncmp(pair, pair + half + 1, half) == 0)
      add_class(arena, &classes, pair, half);
  }
  if (classes.count < 2 || classes.count > MOST_CLASSES) return (TecNames){0};
  // The cases that have no class, or for which none was chosen, are only reported where they occur.
  TEC_EACH(pair, pairs) {
    const char *point = strchr(*pair, '.');
    if (!point || strchr(point + 1, '.')) continue;
    add_class(arena, &classes, *pair, (size_t)(point - *pair));
    add_class(arena, &classes, point + 1, strlen(point + 1));
  }
  return classes;
}

bool tec_plot_confusion(const TecPlotting *plotting, TecNames classes) {
  const TecSubject *subject = plotting->subject;
  size_t side = classes.count;
  TecImage image = {side, side, TEC_NEW_ARRAY(plotting->arena, double, side *side)};
  for (size_t i = 0; i < side * side; i++) {
    // The first class is at the top.
    int metric = tec_names_find(
        subject->metrics, tec_format(plotting->arena, "%s.%s.%s", plotting->plot->names.items[0],
                                     classes.items[side - 1 - i / side], classes.items[i % side]));
    TEC_EACH(which, subject->cases) {
      TEC_EACH(run, (*which)->stored.runs)
        image.values[i] += fmax(tec_stored_value(run, (size_t)metric), 0);
    }
  }
  TecFigure *figure = plotting->figure;
  figure->x = (TecAxis){"chosen class", .categories = classes};
  figure->y = (TecAxis){"true class"};
  for (size_t i = side; i-- > 0;)
    TEC_APPEND(plotting->arena, figure->y.categories, classes.items[i]);
  figure->z = (TecAxis){"cases", .is_whole = true};
  TEC_APPEND(plotting->arena, figure->images, image);
  tec_caption(plotting, "Summed over the runs.");
  return true;
}
