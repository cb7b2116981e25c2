#include "report/diagram.h"

#include <math.h>

#include "base/error.h"
#include "report/markup.h"

enum { LINE = 14, HEAD = 6, WIDEST_TEXT = 170 };

static const char *fitted(TecArena *arena, const char *line) {
  return tec_text_fit(arena, line, WIDEST_TEXT);
}

static bool is_small(const TecDiagramBox *box, size_t line) {
  return line > 0 || box->kind == TEC_SHAPE_LABEL;
}

static TecVertex measure(TecArena *arena, const TecDiagramBox *box) {
  double width = 0;
  for (size_t i = 0; i < box->lines.count; i++) {
    double size = is_small(box, i) ? TEC_SMALL_FONT_SIZE : TEC_FONT_SIZE;
    width = MAX(width, tec_text_width(fitted(arena, box->lines.items[i])) * size / TEC_FONT_SIZE);
  }
  bool is_label = box->kind == TEC_SHAPE_LABEL;
  return (TecVertex){.width = MAX(width + (is_label ? 4 : 18), 36),
                     .height = (double)box->lines.count * LINE + (is_label ? 2 : 8)};
}

static void draw_box(GString *out, TecArena *arena, const TecDiagramBox *box, const TecVertex *at) {
  static const char *const LOOKS[] = {
      [TEC_SHAPE_BLOCK] = "rx=\"3\" fill=\"#e6f1f7\" stroke=\"#0072b2\"",
      [TEC_SHAPE_MODULE] = "rx=\"3\" fill=\"#fcf1dc\" stroke=\"#b87f00\" stroke-width=\"2\"",
      [TEC_SHAPE_OUTSIDE] = "rx=\"11\" fill=\"#fff\" stroke=\"#999\""};
  if (box->kind != TEC_SHAPE_LABEL) {
    g_string_append_printf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n",
                           at->x - at->width / 2, at->y - at->height / 2, at->width, at->height,
                           LOOKS[box->kind]);
  }
  for (size_t i = 0; i < box->lines.count; i++) {
    tec_svg_text(out, at->x, at->y + ((double)i - (double)(box->lines.count - 1) / 2) * LINE,
                 is_small(box, i) ? "text-anchor=\"middle\" font-size=\"10\" fill=\"#444\""
                                  : "text-anchor=\"middle\"",
                 fitted(arena, box->lines.items[i]));
  }
}

// Where an arrow meets the lower or upper edge of its box. Arrows share an edge in the order in
// which they leave it.
static double port_of(const TecDiagram *diagram, const TecLayout *layout, size_t arrow,
                      bool lower) {
  const TecVertex *vertices = layout->vertices.items;
  const TecIndices *own = &layout->routes[arrow];
  size_t box = own->items[lower ? 0 : own->count - 1];
  double heading = vertices[own->items[lower ? 1 : own->count - 2]].x;
  double before = 0;
  double count = 0;
  for (size_t i = 0; i < diagram->arrows.count; i++) {
    const TecIndices *route = &layout->routes[i];
    if (route->items[lower ? 0 : route->count - 1] != box) continue;
    double other = vertices[route->items[lower ? 1 : route->count - 2]].x;
    before += other < heading || (other == heading && i < arrow);
    count++;
  }
  return vertices[box].x + (before - (count - 1) / 2) * MIN(12, (vertices[box].width - 10) / count);
}

static void draw_arrow(GString *out, const TecDiagram *diagram, const TecLayout *layout,
                       size_t index) {
  static const char *const DASHES[] = {"none", "5 2", "1.5 2"};
  const TecArrow *arrow = &diagram->arrows.items[index];
  const char *colour = arrow->kind == TEC_ARROW_LEARNING ? "#d55e00" : "#444";
  const TecIndices *route = &layout->routes[index];
  const TecVertex *upper = &layout->vertices.items[route->items[0]];
  const TecVertex *lower = &layout->vertices.items[route->items[route->count - 1]];
  bool points_down = route->items[0] == arrow->from;
  bool has_head =
      diagram->boxes.items[arrow->to].kind != TEC_SHAPE_LABEL || arrow->kind == TEC_ARROW_LEARNING;
  double start = port_of(diagram, layout, index, true);
  double end = port_of(diagram, layout, index, false);
  double top = upper->y + upper->height / 2 + (has_head && !points_down ? HEAD : 0);
  double bottom = lower->y - lower->height / 2 - (has_head && points_down ? HEAD : 0);
  g_string_append_printf(out,
                         "<path fill=\"none\" stroke=\"%s\" stroke-dasharray=\"%s\" d=\"M%.1f %.1f",
                         colour, DASHES[arrow->kind], start, top);
  double x = start;
  // It bends only between layers, where no box stands.
  for (size_t i = 1; i < route->count; i++) {
    const TecVertex *from = &layout->vertices.items[route->items[i - 1]];
    const TecVertex *to = &layout->vertices.items[route->items[i]];
    double next = to == lower ? end : to->x;
    double leaves = MAX(from->y + from->layer_height / 2, top);
    double arrives = MIN(to->y - to->layer_height / 2, bottom);
    double middle = (leaves + arrives) / 2;
    g_string_append_printf(out, "V%.1fC%.1f %.1f %.1f %.1f %.1f %.1f", leaves, x, middle, next,
                           middle, next, arrives);
    x = next;
  }
  g_string_append_printf(out, "V%.1f\"/>\n", bottom);
  if (!has_head) return;
  g_string_append_printf(out, "<path fill=\"%s\" d=\"M%.1f %.1fh-3l3 %d 3 %dz\"/>\n", colour,
                         points_down ? end : start, points_down ? bottom : top,
                         points_down ? HEAD : -HEAD, points_down ? -HEAD : HEAD);
}

void tec_diagram_svg(GString *out, const TecDiagram *diagram, const char *description) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecLayout layout = {0};
  TEC_EACH(box, diagram->boxes) TEC_APPEND(arena, layout.vertices, measure(arena, box));
  tec_lay_out(arena, diagram, &layout);
  tec_svg_open(out, layout.width, layout.height, description);
  for (size_t i = 0; i < diagram->arrows.count; i++) draw_arrow(out, diagram, &layout, i);
  for (size_t i = 0; i < diagram->boxes.count; i++)
    draw_box(out, arena, &diagram->boxes.items[i], &layout.vertices.items[i]);
  g_string_append(out, "</svg>\n");
}
