#include "base/number.h"

#include <glib.h>
#include <math.h>

TecNumberText tec_number_text(double number) {
  static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
  TecNumberText out = {"nan"};
  for (size_t i = 0; i < G_N_ELEMENTS(FORMATS) && !isnan(number); i++) {
    g_ascii_formatd(out.text, sizeof out.text, FORMATS[i], number);
    if (g_ascii_strtod(out.text, NULL) == number) break;
  }
  return out;
}

bool tec_number_is_whole(double number, int64_t *whole) {
  double nearest = round(number);
  if (!(fabs(nearest) <= 0x1p53) || fabs(number - nearest) > 1e-13 * fmax(fabs(nearest), 1)) {
    return false;
  }
  *whole = (int64_t)nearest;
  return true;
}
