// Text in SVG and HTML.
#pragma once

#include <glib.h>

#include "tectum/arena.h"

enum { TEC_FONT_SIZE = 12, TEC_SMALL_FONT_SIZE = 10 };

// Appends as printf does, but every string goes in as text, whatever bytes it holds.
void tec_markup(GString *out, const char *format, ...) TEC_PRINTF(2, 3);
// Opens a white picture. `description` is for those who cannot see it.
void tec_svg_open(GString *out, double width, double height, const char *description);
// `y` is the middle of the line; `attributes` is markup.
void tec_svg_text(GString *out, double x, double y, const char *attributes, const char *text);

// In pixels at TEC_FONT_SIZE, by the metrics that Helvetica, Arial and Liberation Sans share.
double tec_text_width(const char *text);
// `text` on one line, with its middle left out if it is wider than `width`.
const char *tec_text_fit(TecArena *arena, const char *text, double width);
