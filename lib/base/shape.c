#include "tectum/shape.h"

#include <stdint.h>
#include <string.h>

size_t tec_shape_size(TecShape shape) {
  size_t size = 1;
  for (size_t axis = 0; axis < shape.rank; axis++) {
    if (__builtin_mul_overflow(size, shape.axes[axis], &size)) return SIZE_MAX;
  }
  return size;
}

static TecShape squeeze(TecShape shape) {
  TecShape squeezed = {0};
  for (size_t axis = 0; axis < shape.rank; axis++) {
    if (shape.axes[axis] != 1) squeezed.axes[squeezed.rank++] = shape.axes[axis];
  }
  return squeezed;
}

bool tec_shape_equal(TecShape a, TecShape b) {
  a = squeeze(a);
  b = squeeze(b);
  return a.rank == b.rank && memcmp(a.axes, b.axes, sizeof a.axes) == 0;
}

bool tec_shape_fits(TecShape a, TecShape b) {
  if (tec_shape_size(a) != tec_shape_size(b)) return false;
  return squeeze(a).rank <= 1 || squeeze(b).rank <= 1 || tec_shape_equal(a, b);
}

const char *tec_shape_text(TecArena *arena, TecShape shape) {
  if (tec_shape_size(shape) == 1) return "1 value";
  const char *text = tec_format(arena, "%zu", shape.axes[0]);
  for (size_t axis = 1; axis < shape.rank; axis++) {
    text = tec_format(arena, "%sx%zu", text, shape.axes[axis]);
  }
  return tec_format(arena, "%s values", text);
}
