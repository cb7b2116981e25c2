// Where cells lie, and which lie near a point.
#pragma once

#include "tectum/instance.h"

enum { TEC_SPACE_AXES = 3 };

typedef struct {
  size_t axes;
  const double *sources, *targets;  // one row of coordinates per cell
  double periods[TEC_SPACE_AXES];   // 0 for an axis that does not wrap around
} TecSpace;

double tec_distance(const TecSpace *space, size_t source, size_t target);

// The targets, sorted into boxes so that a search looks at few that are too far away.
typedef struct TecBoxes TecBoxes;

TecBoxes *tec_boxes_new(TecInstance *instance, const TecSpace *space, size_t target_count,
                        double radius);
// The targets within the radius of `source`, valid until the next call.
const uint32_t *tec_boxes_near(const TecBoxes *boxes, size_t source, size_t *count);
