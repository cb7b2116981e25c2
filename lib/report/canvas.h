// What the parts that draw a figure share.
#pragma once

#include "report/markup.h"
#include "report/palette.h"
#include "report/scale.h"

typedef struct {
  double left, top, right, bottom;
} TecBox;

typedef struct {
  GString *out;
  TecArena *arena;
  const TecFigure *figure;
  TecBox plot;
  TecScale x, y, z;
  TecRamp ramp;
} TecCanvas;

void tec_draw_series(const TecCanvas *canvas, const TecSeries *series, unsigned marks);
// A sample of the series for the legend, centred on a point.
void tec_draw_key(GString *out, const TecSeries *series, double x, double y);
// Sets the ramp, and returns the colour axis with the range that suits it.
TecAxis tec_choose_colours(TecCanvas *canvas);
void tec_draw_image(const TecCanvas *canvas, const TecImage *image, TecBox box);
