// Thins a long series to a few points for each pixel, keeping the highest and the lowest.
#pragma once

#include <math.h>

#include "report/figure.h"

enum { TEC_THIN_BINS = 700 };

typedef struct {
  TecArena *arena;
  double first, bins_per_x;  // the latter is 0 if every point is kept
  TecPoints points;
  double bin;    // the present one
  bool is_open;  // it holds a finite value
  bool has_gap;  // and one that is not
  TecPoint lowest, highest, last;
} TecThinner;

// For `count` points with x rising from `first` to `last`. It keeps all of a short series.
TecThinner tec_thinner(TecArena *arena, double first, double last, size_t count);
void tec_thin(TecThinner *thinner, TecPoint point);
// The first and last finite points are always among those kept.
TecPoints tec_thin_finish(TecThinner *thinner);

// For a cell that covers several values: keeps the one farthest from `mean`. It starts as NaN.
static inline void tec_keep_extreme(double *cell, double value, double mean) {
  if (isnan(*cell) || fabs(value - mean) > fabs(*cell - mean)) *cell = value;
}
