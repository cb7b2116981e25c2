// Series as lines, bands, dots, whiskers, spikes and columns.
#include "report/canvas.h"

enum { MOST_SYMBOLS = 300 };

typedef struct {
  double across, down;
} Spot;

static Spot spot_at(const TecCanvas *canvas, const TecSeries *series, double x, double y) {
  Spot spot = {tec_scale_place(&canvas->x, x + series->shift), tec_scale_place(&canvas->y, y)};
  return canvas->figure->is_sideways ? (Spot){spot.down, spot.across} : spot;
}

static void step_to(GString *out, char command, Spot spot) {
  g_string_append_printf(out, "%c%.1f %.1f", command, spot.across, spot.down);
}

static bool is_drawable(const TecCanvas *canvas, const TecPoint *point) {
  return isfinite(point->x) && isfinite(point->y) && (point->x > 0 || !canvas->x.is_log);
}

static bool has_interval(const TecCanvas *canvas, const TecPoint *point) {
  return is_drawable(canvas, point) && isfinite(point->low) && isfinite(point->high);
}

// Whether the ink would hide the shape of the line, as with noise.
static bool is_busy(const TecCanvas *canvas, const TecSeries *series) {
  double travel = 0;
  for (size_t i = 1; i < series->points.count; i++) {
    const TecPoint *point = &series->points.items[i];
    double step = tec_scale_share(&canvas->y, point->y) - tec_scale_share(&canvas->y, point[-1].y);
    if (isfinite(step)) travel += fabs(step);
  }
  return travel > 25;
}

static const char *dashes(const TecSeries *series) {
  return series->is_dashed ? " stroke-dasharray=\"3 3\"" : "";
}

static void draw_line(const TecCanvas *canvas, const TecSeries *series) {
  g_string_append_printf(canvas->out,
                         "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%s\"%s "
                         "stroke-linejoin=\"round\" stroke-linecap=\"round\" d=\"",
                         tec_style_colour(series->style), is_busy(canvas, series) ? "0.7" : "1.4",
                         dashes(series));
  bool is_drawing = false;
  TEC_EACH(point, series->points) {
    Spot spot = spot_at(canvas, series, point->x, point->y);
    // A line starts with a step of no length, which shows a point that stands alone.
    if (is_drawable(canvas, point) && !is_drawing) step_to(canvas->out, 'M', spot);
    is_drawing = is_drawable(canvas, point);
    if (is_drawing) step_to(canvas->out, ' ', spot);
  }
}

static void draw_band(const TecCanvas *canvas, const TecSeries *series) {
  g_string_append_printf(canvas->out, "<path fill=\"%s\" fill-opacity=\"0.2\" d=\"",
                         tec_style_colour(series->style));
  const TecPoint *points = series->points.items;
  for (size_t first = 0, end = 0; first < series->points.count; first = ++end) {
    for (; end < series->points.count && has_interval(canvas, &points[end]); end++) {
      step_to(canvas->out, end == first ? 'M' : ' ',
              spot_at(canvas, series, points[end].x, points[end].high));
    }
    for (size_t i = end; i-- > first;)
      step_to(canvas->out, ' ', spot_at(canvas, series, points[i].x, points[i].low));
  }
}

static void draw_whiskers(const TecCanvas *canvas, const TecSeries *series) {
  const char *cap = canvas->figure->is_sideways ? "m0-2.5v5" : "m-2.5 0h5";
  g_string_append_printf(canvas->out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.1\" d=\"",
                         tec_style_colour(series->style));
  TEC_EACH(point, series->points) {
    if (!has_interval(canvas, point)) continue;
    Spot low = spot_at(canvas, series, point->x, point->low);
    Spot high = spot_at(canvas, series, point->x, point->high);
    step_to(canvas->out, 'M', low);
    g_string_append(canvas->out, cap);
    step_to(canvas->out, 'M', low);
    step_to(canvas->out, 'L', high);
    g_string_append(canvas->out, cap);
  }
}

// Draws `shape` at each point, but once for all those that share a pixel.
static void stamp(const TecCanvas *canvas, const TecSeries *series, const char *shape,
                  double scatter) {
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  TEC_EACH(point, series->points) {
    if (!is_drawable(canvas, point)) continue;
    // Multiples of the golden ratio spread evenly, with no random numbers.
    double aside =
        scatter * (fmod(0.5 + 0.618034 * (double)(point - series->points.items), 1) - 0.5);
    Spot spot = spot_at(canvas, series, point->x + aside, point->y);
    size_t pixel = (size_t)lround(spot.across) * 1000003 + (size_t)lround(spot.down);
    if (!g_hash_table_add(taken, GSIZE_TO_POINTER(pixel))) continue;
    step_to(canvas->out, 'M', spot);
    g_string_append(canvas->out, shape);
  }
}

static void open_specks(const TecCanvas *canvas, const TecSeries *series, double opacity) {
  g_string_append_printf(canvas->out,
                         "<path stroke=\"%s\" stroke-opacity=\"%g\" stroke-width=\"3\" "
                         "stroke-linecap=\"round\" d=\"",
                         tec_style_colour(series->style), opacity);
}

static void draw_specks(const TecCanvas *canvas, const TecSeries *series) {
  open_specks(canvas, series, 0.3);
  bool has_room = canvas->figure->x.categories.count > 0;
  stamp(canvas, series, "h0", has_room ? 0.9 / (double)MAX(canvas->figure->series.count, 2) : 0);
}

static void draw_dots(const TecCanvas *canvas, const TecSeries *series) {
  if (series->points.count > MOST_SYMBOLS) {
    open_specks(canvas, series, 0.7);
    stamp(canvas, series, "h0", 0);
    return;
  }
  g_string_append_printf(canvas->out, "<path fill=\"%s\" d=\"", tec_style_colour(series->style));
  stamp(canvas, series, tec_style_symbol(series->style), 0);
}

static void draw_spikes(const TecCanvas *canvas, const TecSeries *series) {
  double row = fabs(tec_scale_place(&canvas->y, 1) - tec_scale_place(&canvas->y, 0));
  bool is_crowded = series->points.count > 6000;
  double height = CLAMP(0.8 * row, is_crowded ? 0.8 : 1.4, 24);
  g_string_append_printf(canvas->out, "<path stroke=\"#000\" stroke-width=\"%s\" d=\"",
                         is_crowded ? "0.6" : "1");
  TEC_EACH(point, series->points) {
    Spot spot = spot_at(canvas, series, point->x, point->y);
    step_to(canvas->out, 'M', (Spot){spot.across, spot.down - height / 2});
    g_string_append_printf(canvas->out, "v%.1f", height);
  }
}

static void draw_columns(const TecCanvas *canvas, const TecSeries *series) {
  double half = (canvas->x.high - canvas->x.low) / (double)series->points.count / 2;
  g_string_append_printf(canvas->out, "<path fill=\"%s\" d=\"", tec_style_colour(series->style));
  TEC_EACH(point, series->points) {
    for (int corner = 0; corner < 4 && point->y > 0; corner++) {
      step_to(canvas->out, corner ? ' ' : 'M',
              spot_at(canvas, series, point->x + (corner < 2 ? -0.9 : 0.9) * half,
                      corner % 3 ? point->y : 0));
    }
  }
}

void tec_draw_series(const TecCanvas *canvas, const TecSeries *series, unsigned marks) {
  // In the order of TecMark. Each leaves a path open.
  static void (*const PAINTERS[])(const TecCanvas *, const TecSeries *) = {
      draw_line, draw_band, draw_dots, draw_whiskers, draw_specks, draw_spikes, draw_columns};
  for (size_t i = 0; i < TEC_COUNT(PAINTERS); i++) {
    if (!(series->marks & marks & 1U << i)) continue;
    PAINTERS[i](canvas, series);
    g_string_append(canvas->out, "\"/>\n");
  }
}

void tec_draw_key(GString *out, const TecSeries *series, double x, double y) {
  const char *colour = tec_style_colour(series->style);
  if (series->marks & TEC_MARK_LINE) {
    g_string_append_printf(out, "<path stroke=\"%s\" stroke-width=\"2\"%s d=\"M%.1f %.1fh16\"/>\n",
                           colour, dashes(series), x - 8, y);
  }
  if (series->marks & TEC_MARK_DOTS) {
    g_string_append_printf(out, "<path fill=\"%s\" d=\"M%.1f %.1f%s\"/>\n", colour, x, y,
                           tec_style_symbol(series->style));
  }
}
