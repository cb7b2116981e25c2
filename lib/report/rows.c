// A figure's data as a table.
#include <math.h>

#include "report/figure.h"

static TecCell text_cell(const char *text) {
  return text ? (TecCell){TEC_CELL_TEXT, .text = text} : (TecCell){0};
}

static TecCell number_cell(double value) {
  return isnan(value) ? (TecCell){0} : (TecCell){TEC_CELL_REAL, .real = value};
}

static TecCell axis_cell(const TecAxis *axis, double value) {
  return axis->categories.count > 0 ? text_cell(axis->categories.items[(size_t)value])
                                    : number_cell(value);
}

// The middle of one of `count` cells along the axis.
static TecCell bin_cell(const TecAxis *axis, size_t bin, size_t count) {
  if (axis->stops.count > 0) return number_cell(axis->stops.items[bin]);
  if (axis->categories.count > 0) return axis_cell(axis, (double)bin);
  return number_cell(axis->low + ((double)bin + 0.5) * ((axis->high - axis->low) / (double)count));
}

static void image_rows(const TecFigure *figure, TecRows rows) {
  const TecImage *image = &figure->images.items[figure->images.count - 1];
  rows.header(rows.context, (const char *[]){figure->x.name, figure->y.name, figure->z.name}, 3);
  for (size_t i = 0; i < image->rows * image->columns; i++) {
    const TecCell cells[] = {bin_cell(&figure->x, i % image->columns, image->columns),
                             bin_cell(&figure->y, i / image->columns, image->rows),
                             number_cell(image->values[i])};
    rows.row(rows.context, cells, TEC_COUNT(cells));
  }
}

void tec_figure_rows(const TecFigure *figure, TecRows rows) {
  if (figure->images.count > 0) {
    image_rows(figure, rows);
    return;
  }
  bool has_names = false;
  bool has_intervals = false;
  TEC_EACH(series, figure->series) {
    has_names |= series->name != NULL;
    has_intervals |= (series->marks & (TEC_MARK_BAND | TEC_MARK_WHISKERS)) != 0;
  }
  const char *const names[] = {"series", figure->x.name, has_names ? "value" : figure->y.name,
                               "low", "high"};
  size_t count = 2 + has_names + 2 * (size_t)has_intervals;
  rows.header(rows.context, names + !has_names, count);
  TEC_EACH(series, figure->series) {
    if (series->marks == TEC_MARK_SPECKS) continue;
    TEC_EACH(point, series->points) {
      const TecCell cells[] = {text_cell(series->name), axis_cell(&figure->x, point->x),
                               number_cell(point->y), number_cell(point->low),
                               number_cell(point->high)};
      rows.row(rows.context, cells + !has_names, count);
    }
  }
}
