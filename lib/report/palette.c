#include "report/palette.h"

#include <math.h>

const char *tec_style_colour(size_t style) {
  // Okabe and Ito's palette, with grey for its yellow, which is faint on white.
  static const char *const COLOURS[TEC_STYLES] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                  "#e69f00", "#56b4e9", "#000000", "#8c8c8c"};
  return COLOURS[style % TEC_STYLES];
}

const char *tec_style_symbol(size_t style) {
  static const char *const SYMBOLS[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z",
                                        "m-2.7-2.7h5.4v5.4h-5.4z", "m0-3.9l3.6 6.3h-7.2z",
                                        "m0-3.8l3.8 3.8-3.8 3.8-3.8-3.8z", "m0 3.9l3.6-6.3h-7.2z"};
  return SYMBOLS[style % (sizeof SYMBOLS / sizeof *SYMBOLS)];
}

static uint8_t blend(uint32_t from, uint32_t to, int shift, double share) {
  return (uint8_t)lround((1 - share) * (from >> shift & 255) + share * (to >> shift & 255));
}

TecColour tec_ramp_colour(TecRamp ramp, double share) {
  enum { SPANS = 8 };
  // Viridis (van der Walt and Smith), Brewer's red and blue, and greys.
  static const uint32_t STOPS[][SPANS + 1] = {
      {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
      {0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b},
      {0xffffff, 0xb8b8b8, 0x8c8c8c, 0x6a6a6a, 0x4e4e4e, 0x363636, 0x222222, 0x101010, 0x000000}};
  double place = fmin(fmax(share, 0), 1) * SPANS;
  size_t span = (size_t)fmin(place, SPANS - 1);
  const uint32_t *stop = STOPS[ramp] + span;
  double rest = place - (double)span;
  return (TecColour){blend(stop[0], stop[1], 16, rest), blend(stop[0], stop[1], 8, rest),
                     blend(stop[0], stop[1], 0, rest)};
}
