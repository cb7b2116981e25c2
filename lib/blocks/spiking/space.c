#include "blocks/spiking/space.h"

#include <math.h>

typedef struct {
  double origin, extent;
  size_t boxes;
  bool wraps;
} Axis;

struct TecBoxes {
  const TecSpace *space;
  double radius;
  Axis axes[TEC_SPACE_AXES];
  uint32_t *starts, *cells;  // box b holds cells[starts[b]] up to cells[starts[b + 1]]
  uint32_t *found;
};

double tec_distance(const TecSpace *space, size_t source, size_t target) {
  double squared = 0;
  for (size_t k = 0; k < space->axes; k++) {
    double gap =
        space->sources[source * space->axes + k] - space->targets[target * space->axes + k];
    if (space->periods[k] > 0) gap -= space->periods[k] * nearbyint(gap / space->periods[k]);
    squared += gap * gap;
  }
  return sqrt(squared);
}

// The box at a coordinate. On an axis that wraps, the count runs on past both ends.
static double box_at(const Axis *axis, double coordinate) {
  if (axis->boxes == 1) return 0;
  double box = floor((coordinate - axis->origin) / axis->extent * (double)axis->boxes);
  return axis->wraps ? box : fmin(fmax(box, 0), (double)axis->boxes - 1);
}

static size_t wrapped(const Axis *axis, double box) {
  double rest = fmod(box, (double)axis->boxes);
  return (size_t)fmax(rest < 0 ? rest + (double)axis->boxes : rest, 0);
}

static size_t box_of_target(const TecBoxes *self, size_t target) {
  size_t box = 0;
  for (size_t k = 0; k < self->space->axes; k++) {
    const Axis *axis = &self->axes[k];
    double coordinate = self->space->targets[target * self->space->axes + k];
    box = box * axis->boxes + wrapped(axis, box_at(axis, coordinate));
  }
  return box;
}

// Boxes are at least as wide as the radius, and no more numerous than the cells.
static size_t divide_space(TecBoxes *self, size_t count) {
  const TecSpace *space = self->space;
  for (size_t k = 0; k < space->axes; k++) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
      low = fmin(low, space->targets[i * space->axes + k]);
      high = fmax(high, space->targets[i * space->axes + k]);
    }
    bool wraps = space->periods[k] > 0;
    self->axes[k] = (Axis){low, wraps ? space->periods[k] : high - low, 1, wraps};
  }
  for (double side = self->radius;;) {
    double total = 1;
    for (size_t k = 0; k < space->axes; k++) {
      double boxes = fmin(fmax(floor(self->axes[k].extent / side), 1), (double)count + 1);
      self->axes[k].boxes = (size_t)boxes;
      total *= boxes;
    }
    if (total <= (double)count) return (size_t)total;
    side *= 2;
  }
}

TecBoxes *tec_boxes_new(TecInstance *instance, const TecSpace *space, size_t target_count,
                        double radius) {
  TecBoxes *self = TEC_SELF(instance, TecBoxes);
  // A cell that lies at the radius, but for rounding, is inside.
  *self =
      (TecBoxes){space, radius * (1 + 1e-9), .axes = {{.boxes = 1}, {.boxes = 1}, {.boxes = 1}}};
  size_t boxes = divide_space(self, target_count);
  self->starts = tec_buffer(instance, boxes + 2, sizeof(uint32_t));
  self->cells = tec_buffer(instance, target_count, sizeof(uint32_t));
  self->found = tec_buffer(instance, target_count + 1, sizeof(uint32_t));
  for (size_t i = 0; i < target_count; i++) self->starts[box_of_target(self, i) + 2]++;
  for (size_t box = 0; box < boxes; box++) self->starts[box + 2] += self->starts[box + 1];
  for (uint32_t i = 0; i < target_count; i++)
    self->cells[self->starts[box_of_target(self, i) + 1]++] = i;
  return self;
}

// Searches the boxes along the axes from `k` on; `box` numbers the choices made before.
static size_t search(const TecBoxes *self, size_t source, size_t k, size_t box, size_t count) {
  if (k == self->space->axes) {
    for (size_t i = self->starts[box]; i < self->starts[box + 1]; i++) {
      self->found[count] = self->cells[i];
      count += tec_distance(self->space, source, self->cells[i]) <= self->radius;
    }
    return count;
  }
  const Axis *axis = &self->axes[k];
  double centre = self->space->sources[source * self->space->axes + k];
  double first = box_at(axis, centre - self->radius);
  size_t span = (size_t)fmin(box_at(axis, centre + self->radius) - first + 1, (double)axis->boxes);
  size_t start = wrapped(axis, first);
  for (size_t i = 0; i < span; i++)
    count = search(self, source, k + 1, box * axis->boxes + (start + i) % axis->boxes, count);
  return count;
}

const uint32_t *tec_boxes_near(const TecBoxes *boxes, size_t source, size_t *count) {
  *count = search(boxes, source, 0, 0, 0);
  return boxes->found;
}
