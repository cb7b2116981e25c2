// Colours that stay apart under the common kinds of colour blindness.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TEC_STYLES = 8 };

typedef enum { TEC_RAMP_RISING, TEC_RAMP_DIVERGING, TEC_RAMP_INK } TecRamp;

typedef struct {
  uint8_t red, green, blue;
} TecColour;

// As "#rrggbb".
const char *tec_style_colour(size_t style);
// SVG path commands that draw the style's symbol about the present point.
const char *tec_style_symbol(size_t style);
// `share` runs from 0 to 1.
TecColour tec_ramp_colour(TecRamp ramp, double share);
