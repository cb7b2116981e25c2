// The space that a pattern lives in. A field states it; other blocks take it from the nearest
// field.
#pragma once

#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

// Below this many sites a thread, starting it costs more than it saves.
enum { TEC_SITES_PER_TASK = 8192 };

enum { TEC_MOST_AXES = 3 };

// Site i of an axis lies at origin + i spacing. Axes past `rank` have one site.
typedef struct {
  size_t rank, size;
  size_t sites[TEC_MOST_AXES];
  bool circular[TEC_MOST_AXES];
  double spacing[TEC_MOST_AXES], origin[TEC_MOST_AXES];
} TecSpace;

// The first member of the configuration of a block with TEC_SPACE_PARAMS.
typedef struct {
  TecSpace space;  // its rank is 0 until tec_settle_space
  const TecExpr *circular, *spacing, *origin;
} TecPlacement;

// `usual` is a string literal that introduces each default.
#define TEC_SPACE_PARAMS(usual)                                                                   \
  TEC_PARAM(TecPlacement, circular, TEC_EXPRESSION,                                               \
            .help = "whether the axes wrap around, or a list with one flag each; " usual "true"), \
      TEC_PARAM(                                                                                  \
          TecPlacement, spacing, TEC_EXPRESSION,                                                  \
          .help = "the distance between sites, the unit of widths and positions; " usual "1"),    \
      TEC_PARAM(TecPlacement, origin, TEC_EXPRESSION,                                             \
                .help = "the position of the first site; " usual "0")
#define TEC_INHERITED_SPACE_PARAMS TEC_SPACE_PARAMS("by default as in the nearest field, else ")

// The space of the nearest field of this shape that feeds the block, or failing that, which
// the block feeds. NULL if there is none. A NULL `shape` matches any.
const TecSpace *tec_nearest_space(const TecBlock *block, const TecShape *shape);
// The same, but only among those that the block feeds. It is an error if they disagree.
const TecSpace *tec_receiving_space(const TecBlock *block, const TecShape *shape);
// Sets the block's space from its own parameters, and the rest from `inherited`, which may be NULL.
bool tec_settle_space(TecBlock *block, TecShape shape, const TecSpace *inherited);
// The same, for the shape of the main input and the nearest field.
bool tec_inherit_space(TecBlock *block);
TecShape tec_space_shape(const TecSpace *space);

// The values of a constant expression, or NULL after an error.
const double *tec_constant_values(const TecBlock *block, const TecExpr *expr, TecShape *shape);
// Reads one number for all axes, or a list with one for each. `what` names it in errors.
bool tec_read_per_axis(const TecBlock *block, const TecExpr *expr, const char *what, size_t rank,
                       TecRange range, double values[TEC_MOST_AXES]);
// Reads an axis number or a rising list of them, each below `rank`.
bool tec_read_axes(const TecBlock *block, const TecExpr *expr, size_t rank,
                   bool chosen[TEC_MOST_AXES]);

// The site that `index` stands for on an axis: wrapped if circular, else -1 if outside.
int64_t tec_site_at(const TecSpace *space, size_t axis, int64_t index);
// The position of a fractional site, wrapped into one turn if the axis is circular.
double tec_position_at(const TecSpace *space, size_t axis, double site);
// Sums a pattern over the axes that are not `kept`.
void tec_sum_onto(const TecSpace *space, const bool kept[TEC_MOST_AXES], const double *pattern,
                  double *sums);
// For each axis, how far one site moves in an array that has only the `kept` axes; else 0.
void tec_kept_strides(const TecSpace *space, const bool kept[TEC_MOST_AXES],
                      size_t strides[TEC_MOST_AXES]);
