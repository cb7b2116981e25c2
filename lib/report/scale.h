// From values to places along an axis, and the ticks that label it.
#pragma once

#include <math.h>

#include "report/figure.h"

// Where the finite values seen so far lie.
typedef struct {
  double low, high, least_positive;
} TecExtent;

#define TEC_NO_EXTENT ((TecExtent){INFINITY, -INFINITY, INFINITY})

static inline void tec_extend(TecExtent *extent, double value) {
  if (!isfinite(value)) return;
  extent->low = MIN(extent->low, value);
  extent->high = MAX(extent->high, value);
  if (value > 0) extent->least_positive = MIN(extent->least_positive, value);
}

typedef struct {
  double value;
  const char *text;      // NULL for a minor tick
  const char *exponent;  // raised after the text; or NULL
} TecTick;

typedef struct {
  const char *label;
  bool is_log;
  double low, high;
  double from, to;  // their places
  TEC_LIST(TecTick) ticks;
} TecScale;

// A scale about `length` pixels long, whose labels do not touch. The caller sets its places.
TecScale tec_scale_new(TecArena *arena, const TecAxis *axis, TecExtent data, double length,
                       bool is_upright);
// From 0 at `low` to 1 at `high`. On a logarithmic scale, what is not positive lies at 0.
double tec_scale_share(const TecScale *scale, double value);
double tec_scale_place(const TecScale *scale, double value);
double tec_tick_width(const TecTick *tick);
double tec_widest_tick(const TecScale *scale);

// Which of `count` equal parts of the axis's range holds `value`; the nearest if none does.
static inline size_t tec_bin_of(const TecAxis *axis, double value, size_t count) {
  double place = (value - axis->low) / (axis->high - axis->low) * (double)count;
  return place > 0 ? (size_t)MIN(place, (double)count - 1) : 0;
}
