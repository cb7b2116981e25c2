// Heat maps: rectangles while they are few, and else a PNG inside the SVG.
#include <png.h>

#include "report/canvas.h"

enum { MOST_RECTANGLES = 400, SHADES = 255, BLANK = 255 };

TecAxis tec_choose_colours(TecCanvas *canvas) {
  TecAxis axis = canvas->figure->z;
  TecExtent data = TEC_NO_EXTENT;
  TEC_EACH(image, canvas->figure->images) {
    for (size_t i = 0; i < image->rows * image->columns; i++) tec_extend(&data, image->values[i]);
  }
  if (axis.has_range)
    data = (TecExtent){axis.low, axis.high, axis.low > 0 ? axis.low : data.least_positive};
  double reach = MAX(-data.low, data.high);
  bool has_both_signs = !axis.is_log && (axis.has_range ? axis.low == -axis.high
                                                        : MIN(-data.low, data.high) > 0.02 * reach);
  canvas->ramp = canvas->figure->is_inked ? TEC_RAMP_INK
                 : has_both_signs         ? TEC_RAMP_DIVERGING
                                          : TEC_RAMP_RISING;
  axis.has_range = true;
  axis.is_log &= data.least_positive <= data.high;
  axis.low = has_both_signs ? -reach : axis.is_log ? data.least_positive : data.low;
  axis.high = has_both_signs ? reach : data.high;
  return axis;
}

static uint8_t shade_of(const TecCanvas *canvas, double value) {
  double share = tec_scale_share(&canvas->z, value);
  return isnan(value) ? BLANK : (uint8_t)lround(fmin(fmax(share, 0), 1) * (SHADES - 1));
}

static void draw_rectangles(const TecCanvas *canvas, const TecImage *image, TecBox box,
                            const TecColour *colours) {
  double width = (box.right - box.left) / (double)image->columns;
  double height = (box.bottom - box.top) / (double)image->rows;
  for (size_t i = 0; i < image->rows * image->columns; i++) {
    TecColour colour = colours[shade_of(canvas, image->values[i])];
    size_t row = i / image->columns;
    g_string_append_printf(
        canvas->out,
        "<path shape-rendering=\"crispEdges\" fill=\"#%02x%02x%02x\" d=\"M%.2f "
        "%.2fh%.2fv-%.2fh-%.2fz\"/>",
        colour.red, colour.green, colour.blue, box.left + (double)(i % image->columns) * width,
        box.bottom - (double)row * height, width + 0.02, height + 0.02, width + 0.02);
  }
}

static void draw_bitmap(const TecCanvas *canvas, const TecImage *image, TecBox box,
                        const TecColour *colours) {
  // Sharp edges drop cells that are smaller than a pixel, so those are blended. Many programs blend
  // in any case, so a still picture repeats its larger cells.
  double across = (box.right - box.left) / (double)image->columns;
  double down = (box.bottom - box.top) / (double)image->rows;
  bool is_coarse = across >= 1 && down >= 1;
  bool repeats = canvas->figure->images.count == 1 && image->columns > 1;
  size_t width = image->columns * (repeats ? (size_t)ceil(across) : 1);
  size_t height = image->rows * (repeats ? (size_t)ceil(down) : 1);
  g_autofree uint8_t *shades = g_malloc(width * height);
  for (size_t i = 0; i < width * height; i++) {
    size_t row = i / width * image->rows / height;
    shades[i] =
        shade_of(canvas, image->values[row * image->columns + i % width * image->columns / width]);
  }
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = (png_uint_32)width,
                   .height = (png_uint_32)height,
                   .format = PNG_FORMAT_RGB_COLORMAP,
                   .colormap_entries = SHADES + 1};
  png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
  g_autofree guchar *bytes = g_malloc(length);
  // A negative stride puts the first row at the bottom.
  if (!png_image_write_to_memory(&png, bytes, &length, 0, shades, -(png_int_32)png.width, colours))
    return;
  g_autofree char *text = g_base64_encode(bytes, length);
  g_string_append_printf(
      canvas->out,
      "<image x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
      "preserveAspectRatio=\"none\"%s xlink:href=\"data:image/png;base64,%s\"/>",
      box.left, box.top, box.right - box.left, box.bottom - box.top,
      is_coarse ? " image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\"" : "",
      text);
}

void tec_draw_image(const TecCanvas *canvas, const TecImage *image, TecBox box) {
  TecColour colours[SHADES + 1] = {[BLANK] = {255, 255, 255}};
  for (size_t i = 0; i < SHADES; i++)
    colours[i] = tec_ramp_colour(canvas->ramp, (double)i / (SHADES - 1));
  bool is_small = image->rows * image->columns <= MOST_RECTANGLES && image->columns > 1 &&
                  canvas->figure->images.count == 1;
  (is_small ? draw_rectangles : draw_bitmap)(canvas, image, box, colours);
  g_string_append_c(canvas->out, '\n');
}
