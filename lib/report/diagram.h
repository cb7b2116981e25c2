// Boxes and arrows, laid out in layers from top to bottom.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "tectum/diagnostics.h"

typedef enum {
  TEC_SHAPE_BLOCK,
  TEC_SHAPE_MODULE,
  TEC_SHAPE_OUTSIDE,  // a probe, or a block beyond the module that is shown
  TEC_SHAPE_LABEL,    // what a connection carries: text that an arrow passes through
} TecBoxKind;

typedef struct {
  TecBoxKind kind;
  TecNames lines;
} TecDiagramBox;

typedef enum { TEC_ARROW_SIGNAL, TEC_ARROW_SPIKES, TEC_ARROW_LEARNING } TecArrowKind;

// Joins two different boxes.
typedef struct {
  size_t from, to;
  TecArrowKind kind;
} TecArrow;

typedef struct TecDiagram {
  TEC_LIST(TecDiagramBox) boxes;
  TEC_LIST(TecArrow) arrows;
} TecDiagram;

// A box, or a bend where an arrow crosses a layer.
typedef struct {
  double x, y, width, height;  // x and y are its middle
  double layer_height;
  size_t layer;
} TecVertex;

typedef TEC_LIST(size_t) TecIndices;

typedef struct {
  TEC_LIST(TecVertex) vertices;  // the boxes come first
  TecIndices *routes;            // by arrow: its vertices from the top down
  double width, height;
} TecLayout;

// `layout` holds one vertex for each box, with its size. Places them, and routes the arrows.
void tec_lay_out(TecArena *arena, const TecDiagram *diagram, TecLayout *layout);
void tec_diagram_svg(GString *out, const TecDiagram *diagram, const char *description);
