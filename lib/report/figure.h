// A figure as data, before it has a size: what is drawn as SVG, and exported as a table.
#pragma once

#include "store/read.h"

typedef struct {
  const char *name, *unit;  // `unit` may be NULL
  const char *label;        // in place of those two; may be NULL
  bool is_log;
  bool is_whole;   // ticks fall on whole numbers
  bool has_range;  // else the data decide
  double low, high;
  TEC_LIST(double) stops;  // the values that the data take, if few; ticked if they fit
  TecNames categories;     // if any, values are positions in this list
} TecAxis;

// `low` and `high` bound an interval about `y`. A `y` that is not finite breaks a line.
typedef struct {
  double x, y, low, high;
} TecPoint;

typedef TEC_LIST(TecPoint) TecPoints;

typedef enum {
  TEC_MARK_LINE = 1,
  TEC_MARK_BAND = 2,
  TEC_MARK_DOTS = 4,
  TEC_MARK_WHISKERS = 8,
  TEC_MARK_SPECKS = 16,  // small, pale dots, one for each run
  TEC_MARK_SPIKES = 32,
  TEC_MARK_COLUMNS = 64,  // evenly spaced, from 0 up
} TecMark;

typedef struct {
  const char *name;  // NULL if the figure needs no legend
  size_t style;      // picks the colour and the symbol
  unsigned marks;
  double shift;  // moves it along a categorical axis, clear of the other series
  TecPoints points;
  bool is_dashed;
} TecSeries;

// Cells that fill the ranges of both axes, row by row from the bottom. NaN is left blank.
typedef struct {
  size_t rows, columns;
  double *values;
  const char *label;  // of a frame: its time
} TecImage;

// The start of a named stretch of the x axis.
typedef struct {
  double x;
  const char *name;
} TecMilestone;

typedef struct TecDiagram TecDiagram;

typedef struct {
  const char *title;  // drawn above; may be NULL
  const char *caption;
  TecAxis x, y, z;   // z is the colour of an image
  bool is_sideways;  // x runs down, and y across
  bool is_inked;     // an image is in greys, from white at 0
  TEC_LIST(TecSeries) series;
  TEC_LIST(TecImage) images;  // several are the frames of a film
  TEC_LIST(TecMilestone) milestones;
  const TecDiagram *diagram;  // in place of all the above but the title
} TecFigure;

// In pixels of 1/96 inch. Text is 9 points high at any size.
typedef struct {
  double width, height;
} TecSize;

#define TEC_PIXELS_PER_MM (96 / 25.4)
#define TEC_FIGURE_SIZE ((TecSize){120 * TEC_PIXELS_PER_MM, 75 * TEC_PIXELS_PER_MM})

// Appends one <svg> element, which refers to nothing outside itself. It is larger than `size` only
// if its labels leave too little room; a diagram takes the size it needs.
void tec_figure_svg(GString *out, const TecFigure *figure, TecSize size);
// What is drawn, as a table in base units.
void tec_figure_rows(const TecFigure *figure, TecRows rows);
