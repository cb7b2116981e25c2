// Lays a figure out: title, legend, axes, colour bar and the plot between them.
#include "report/canvas.h"
#include "report/diagram.h"

enum {
  MARGIN = 6,
  LINE = 16,  // of text
  TICK = 4,
  KEY = 22,  // a legend's sample
  BAR = 10,  // the colour bar's width
  LEAST_PLOT = 90,
};

#define MIDDLE "text-anchor=\"middle\""

typedef struct {
  TecCanvas canvas;
  TecSize size;
  TecScale *across, *upright;  // the canvas's x and y, or sideways its y and x
} Sheet;

// Returns the height of the legend, and draws it if `draws`.
static double lay_legend(const Sheet *sheet, double top, bool draws) {
  const TecCanvas *canvas = &sheet->canvas;
  double right = sheet->size.width - MARGIN;
  double start = MIN(canvas->plot.left, 60);
  double x = start;
  double height = 0;
  TEC_EACH(series, canvas->figure->series) {
    if (!series->name || series->marks == TEC_MARK_SPECKS) continue;
    const char *name = tec_text_fit(canvas->arena, series->name, right - start - KEY);
    double width = KEY + tec_text_width(name);
    if (height == 0 || x + width > right) x = start, height += LINE;
    if (draws) {
      tec_draw_key(canvas->out, series, x + 8, top + height - LINE / 2.0);
      tec_svg_text(canvas->out, x + KEY, top + height - LINE / 2.0, "", name);
    }
    x += width + 14;
  }
  return height;
}

static void measure_series(const TecFigure *figure, TecExtent *x, TecExtent *y) {
  *x = *y = TEC_NO_EXTENT;
  TEC_EACH(series, figure->series) {
    TEC_EACH(point, series->points) {
      if (!isfinite(point->y) || (figure->x.is_log && point->x <= 0)) continue;
      tec_extend(x, point->x);
      tec_extend(y, point->y);
      if (!(series->marks & (TEC_MARK_BAND | TEC_MARK_WHISKERS))) continue;
      tec_extend(y, point->low);
      tec_extend(y, point->high);
    }
  }
  // Zeros lie on the edge of a logarithmic axis, well clear of the other values.
  if (figure->y.is_log && y->low <= 0) y->least_positive /= 3;
}

static bool has_colour_bar(const TecFigure *figure) {
  return figure->images.count > 0;
}

// In a list: enough for the label, and for a symbol of each series.
static double row_height(const TecFigure *figure) {
  double series = 0;
  TEC_EACH(each, figure->series) series += each->marks != TEC_MARK_SPECKS;
  return MAX(LINE + 2, 9 * series);
}

// The labels decide the margins and the margins the labels, so this is repeated.
static void fit_plot(Sheet *sheet) {
  TecCanvas *canvas = &sheet->canvas;
  const TecFigure *figure = canvas->figure;
  TecBox *plot = &canvas->plot;
  double width = plot->right - plot->left;
  double height = plot->bottom - plot->top;
  bool sideways = figure->is_sideways;
  TecExtent x;
  TecExtent y;
  measure_series(figure, &x, &y);
  canvas->x = tec_scale_new(canvas->arena, &figure->x, x, sideways ? height : width, sideways);
  canvas->y = tec_scale_new(canvas->arena, &figure->y, y, sideways ? width : height, !sideways);
  double right = MARGIN + tec_widest_tick(sheet->across) / 2;
  if (has_colour_bar(figure)) {
    TecAxis colours = tec_choose_colours(canvas);
    canvas->z = tec_scale_new(canvas->arena, &colours, TEC_NO_EXTENT, height, true);
    right = MAX(right, MARGIN + 2 * BAR + TICK + 6 + tec_widest_tick(&canvas->z) + LINE);
  }
  plot->left =
      MARGIN + (*sheet->upright->label ? LINE + 3 : 0) + tec_widest_tick(sheet->upright) + TICK + 3;
  plot->right =
      MAX(sheet->size.width - right, plot->left + (sideways ? 2 * LEAST_PLOT : LEAST_PLOT));
  sheet->size.width = plot->right + right;

  bool has_heading =
      figure->milestones.count > 0 || (has_colour_bar(figure) && figure->images.items->label);
  double bottom = TICK + 2 * LINE + MARGIN;
  plot->top = MARGIN + (figure->title ? LINE + 2 : 0) + lay_legend(sheet, 0, false) +
              (has_heading ? LINE - 2 : 0) + 5;
  double least = sideways ? row_height(figure) * (double)figure->x.categories.count : LEAST_PLOT;
  plot->bottom = MAX(sheet->size.height - bottom, plot->top + least);
  sheet->size.height = plot->bottom + bottom;
}

// A list of variants is no taller than it needs, and the cells of a field are square.
static void trim_plot(Sheet *sheet) {
  const TecFigure *figure = sheet->canvas.figure;
  double width = sheet->canvas.plot.right - sheet->canvas.plot.left;
  double height = sheet->canvas.plot.bottom - sheet->canvas.plot.top;
  if (figure->is_sideways) {
    double row = row_height(figure) + 10;
    sheet->size.height -= MAX(height - row * (double)MAX(figure->x.categories.count, 2), 0);
  } else if (has_colour_bar(figure) && figure->images.items->label) {
    double aspect = (figure->x.high - figure->x.low) / (figure->y.high - figure->y.low);
    if (aspect < 0.5 || aspect > 3) return;
    sheet->size.width -= MAX(width - height * aspect, 0);
    sheet->size.height -= MAX(height - width / aspect, 0);
  }
}

static void draw_tick_label(GString *out, const TecTick *tick, double x, double y,
                            const char *anchor) {
  tec_markup(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s", x, y + 0.35 * TEC_FONT_SIZE,
             anchor, tick->text);
  if (tick->exponent)
    tec_markup(out, "<tspan dy=\"-4.5\" font-size=\"9\">%s</tspan>", tick->exponent);
  g_string_append(out, "</text>\n");
}

// `side` is -1 for labels on the left of the line at `edge`, 1 on its right, and 0 below it.
static void draw_axis(const Sheet *sheet, const TecScale *scale, double edge, int side) {
  GString *out = sheet->canvas.out;
  g_string_append(out, "<path fill=\"none\" stroke=\"#000\" stroke-width=\"0.8\" d=\"");
  g_string_append_printf(out, side ? "M%1$.1f %2$.1fV%3$.1f" : "M%2$.1f %1$.1fH%3$.1f", edge,
                         scale->from, scale->to);
  TEC_EACH(tick, scale->ticks) {
    g_string_append_printf(out, side ? "M%1$.1f %2$.1fh%3$d" : "M%2$.1f %1$.1fv%3$d", edge,
                           tec_scale_place(scale, tick->value),
                           (side < 0 ? -1 : 1) * (tick->text ? TICK : TICK / 2));
  }
  g_string_append(out, "\"/>\n");
  TEC_EACH(tick, scale->ticks) {
    double place = tec_scale_place(scale, tick->value);
    if (!tick->text) continue;
    if (side) {
      draw_tick_label(out, tick, edge + side * (TICK + 3), place, side < 0 ? "end" : "start");
    } else {
      draw_tick_label(out, tick, place, edge + TICK + LINE / 2.0 + 2, "middle");
    }
  }
  double middle = (scale->from + scale->to) / 2;
  double room = 2 * MIN(middle, (side ? sheet->size.height : sheet->size.width) - middle);
  const char *label = tec_text_fit(sheet->canvas.arena, scale->label, room - 4);
  if (!*label) return;
  if (side) {
    double x = side < 0 ? MARGIN + LINE / 2.0 - 2 : sheet->size.width - MARGIN - LINE / 2.0 + 2;
    tec_svg_text(out, -middle, x, MIDDLE " transform=\"rotate(-90)\"", label);
  } else {
    tec_svg_text(out, middle, edge + TICK + 1.5 * LINE + 3, MIDDLE, label);
  }
}

static void draw_colour_bar(Sheet *sheet) {
  enum { STEPS = 64 };
  TecCanvas *canvas = &sheet->canvas;
  TecBox bar = {canvas->plot.right + BAR, canvas->plot.top, canvas->plot.right + 2 * BAR,
                canvas->plot.bottom};
  double shares[STEPS];
  for (size_t i = 0; i < STEPS; i++) shares[i] = ((double)i + 0.5) / STEPS;
  TecCanvas plain = *canvas;
  plain.z = (TecScale){.high = 1};
  tec_draw_image(&plain, &(TecImage){STEPS, 1, shares}, bar);
  canvas->z.from = bar.bottom;
  canvas->z.to = bar.top;
  draw_axis(sheet, &canvas->z, bar.right, 1);
}

// All frames but the last are hidden; a page's script plays them.
static void draw_images(const TecCanvas *canvas) {
  const TecFigure *figure = canvas->figure;
  TEC_EACH(image, figure->images) {
    bool is_last = image == figure->images.items + figure->images.count - 1;
    g_string_append_printf(canvas->out, "<g class=\"frame\"%s>",
                           is_last ? "" : " display=\"none\"");
    tec_draw_image(canvas, image, canvas->plot);
    if (image->label)
      tec_svg_text(canvas->out, canvas->plot.left, canvas->plot.top - LINE / 2.0 - 1, "",
                   image->label);
    g_string_append(canvas->out, "</g>\n");
  }
}

static void draw_guides(const Sheet *sheet) {
  const TecCanvas *canvas = &sheet->canvas;
  const TecFigure *figure = canvas->figure;
  const TecBox *plot = &canvas->plot;
  for (size_t i = 0; i < figure->milestones.count; i++) {
    const TecMilestone *milestone = &figure->milestones.items[i];
    double from = i > 0 ? MAX(tec_scale_place(&canvas->x, milestone->x), plot->left) : plot->left;
    double to = i + 1 < figure->milestones.count ? tec_scale_place(&canvas->x, milestone[1].x)
                                                 : plot->right;
    to = MIN(to, plot->right);
    if (from >= to) continue;
    if (from > plot->left + 1) {
      g_string_append_printf(canvas->out,
                             "<path stroke=\"#888\" stroke-width=\"0.7\" stroke-dasharray=\"3 2\" "
                             "d=\"M%.1f %.1fV%.1f\"/>\n",
                             from, plot->top - LINE + 4, plot->bottom);
    }
    double room = (to - from - 1) * TEC_FONT_SIZE / TEC_SMALL_FONT_SIZE;
    if (room < MIN(tec_text_width(milestone->name), 50)) continue;
    tec_svg_text(canvas->out, (from + to) / 2, plot->top - LINE / 2.0,
                 MIDDLE " font-size=\"10\" fill=\"#555\"",
                 tec_text_fit(canvas->arena, milestone->name, room));
  }
  if (!figure->is_sideways) return;
  double row = (plot->bottom - plot->top) / (double)figure->x.categories.count;
  for (size_t i = 1; figure->series.items->shift != 0 && i < figure->x.categories.count; i += 2) {
    g_string_append_printf(canvas->out,
                           "<path fill=\"#f4f4f4\" d=\"M%.1f %.1fH%.1fv%.1fH%.1fz\"/>\n",
                           plot->left, plot->top + (double)i * row, plot->right, row, plot->left);
  }
  TEC_EACH(tick, canvas->y.ticks) {
    if (!tick->text) continue;
    g_string_append_printf(canvas->out, "<path stroke=\"#e8e8e8\" d=\"M%.1f %.1fV%.1f\"/>\n",
                           tec_scale_place(&canvas->y, tick->value), plot->top, plot->bottom);
  }
}

static void draw_all_series(const TecCanvas *canvas) {
  // An inner picture clips without an id, which pages of many figures would have to keep apart.
  TecBox clip = {canvas->plot.left, canvas->plot.top - 1, canvas->plot.right + 1,
                 canvas->plot.bottom + 1};
  g_string_append_printf(canvas->out,
                         "<svg x=\"%1$.1f\" y=\"%2$.1f\" width=\"%3$.1f\" height=\"%4$.1f\" "
                         "viewBox=\"%1$.1f %2$.1f %3$.1f %4$.1f\">\n",
                         clip.left, clip.top, clip.right - clip.left, clip.bottom - clip.top);
  const unsigned behind = TEC_MARK_BAND | TEC_MARK_SPECKS;
  TEC_EACH(series, canvas->figure->series) tec_draw_series(canvas, series, behind);
  TEC_EACH(series, canvas->figure->series) tec_draw_series(canvas, series, ~behind);
  g_string_append(canvas->out, "</svg>\n");
}

void tec_figure_svg(GString *out, const TecFigure *figure, TecSize size) {
  g_autoptr(TecArena) arena = tec_arena_new();
  if (figure->diagram) {
    tec_diagram_svg(out, figure->diagram, figure->caption);
    return;
  }
  Sheet sheet = {{out, arena, figure, {0, 0, size.width, size.height}}, size};
  TecCanvas *canvas = &sheet.canvas;
  sheet.across = figure->is_sideways ? &canvas->y : &canvas->x;
  sheet.upright = figure->is_sideways ? &canvas->x : &canvas->y;
  for (int pass = 0; pass < 4; pass++) {
    if (pass == 2) trim_plot(&sheet);
    fit_plot(&sheet);
  }
  const TecBox *plot = &canvas->plot;
  sheet.across->from = plot->left;
  sheet.across->to = plot->right;
  sheet.upright->from = figure->is_sideways ? plot->top : plot->bottom;
  sheet.upright->to = figure->is_sideways ? plot->bottom : plot->top;

  tec_svg_open(out, sheet.size.width, sheet.size.height, figure->caption);
  if (figure->title) {
    double left = MIN(plot->left, 60);
    tec_svg_text(out, left, MARGIN + LINE / 2.0, "font-weight=\"bold\"",
                 tec_text_fit(arena, figure->title, (sheet.size.width - left - MARGIN) / 1.12));
  }
  lay_legend(&sheet, MARGIN + (figure->title ? LINE + 2 : 0), true);
  draw_images(canvas);
  draw_guides(&sheet);
  if (figure->series.count > 0) draw_all_series(canvas);
  draw_axis(&sheet, sheet.upright, plot->left, -1);
  draw_axis(&sheet, sheet.across, plot->bottom, 0);
  if (has_colour_bar(figure)) draw_colour_bar(&sheet);
  g_string_append(out, "</svg>\n");
}
