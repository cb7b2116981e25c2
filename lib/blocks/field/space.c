#include "blocks/field/space.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "blocks/field/family.h"
#include "numeric/vector.h"
#include "tectum/neighbours.h"

// A kernel passes on the space that it has settled on, so a chain of them is searched only once.
static bool defines_space(const TecBlock *block, bool upstream) {
  const TecBlockType *type = tec_block_type(block);
  if (type == &tec_kernel_block) return upstream;
  return type == &tec_field_block || type == &tec_bump_block || type == &tec_sum_over_block;
}

static TecNeighbours next_blocks(TecArena *arena, const TecBlock *block, bool upstream) {
  if (!upstream) return tec_receivers(arena, block);
  TecNeighbours all = {0};
  for (size_t input = 0; input < tec_input_count(block); input++) {
    TEC_EACH(sender, tec_senders(arena, block, input)) TEC_APPEND(arena, all, *sender);
  }
  return all;
}

static const TecSpace *space_of(TecNeighbour neighbour) {
  return tec_config(neighbour.block);
}

// Breadth first, so that the nearest comes first. Upstream it follows only patterns of the same
// shape.
static TecNeighbours search(TecArena *arena, const TecBlock *start, const TecShape *shape,
                            bool upstream, size_t most) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  TecNeighbours queue = next_blocks(arena, start, upstream);
  TecNeighbours found = {0};
  for (size_t i = 0; i < queue.count && found.count < most; i++) {
    TecNeighbour at = queue.items[i];
    if (upstream && !(shape && tec_shape_equal(at.shape, *shape))) continue;
    if (!g_hash_table_add(seen, (void *)at.block)) continue;
    if (defines_space(at.block, upstream)) {
      const TecSpace *space = space_of(at);
      if (space->rank > 0 && (!shape || tec_shape_equal(tec_space_shape(space), *shape)))
        TEC_APPEND(arena, found, at);
    } else if (tec_block_type(at.block) != &tec_node_block) {
      TEC_EACH(next, next_blocks(arena, at.block, upstream)) TEC_APPEND(arena, queue, *next);
    }
  }
  return found;
}

const TecSpace *tec_nearest_space(const TecBlock *block, const TecShape *shape) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNeighbours found = search(arena, block, shape, true, 1);
  if (found.count == 0) found = search(arena, block, shape, false, 1);
  return found.count > 0 ? space_of(found.items[0]) : NULL;
}

// The parameter that the block leaves open although the two spaces differ in it, or NULL.
static const char *open_difference(const TecPlacement *own, const TecSpace *a, const TecSpace *b) {
  for (size_t axis = 0; axis < TEC_MOST_AXES; axis++) {
    if (!own->circular && a->circular[axis] != b->circular[axis]) return "circular";
    if (!own->spacing && a->spacing[axis] != b->spacing[axis]) return "spacing";
    if (!own->origin && a->origin[axis] != b->origin[axis]) return "origin";
  }
  return NULL;
}

const TecSpace *tec_receiving_space(const TecBlock *block, const TecShape *shape) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNeighbours found = search(arena, block, shape, false, SIZE_MAX);
  const TecSpace *nearest = found.count > 0 ? space_of(found.items[0]) : NULL;
  TEC_EACH(other, found) {
    if (!tec_shape_equal(tec_space_shape(nearest), tec_space_shape(space_of(*other)))) continue;
    const char *key = open_difference(tec_config(block), nearest, space_of(*other));
    if (!key) continue;
    tec_block_error(block, NULL, "`%s` feeds `%s` and `%s`, which differ in `%s`; give it its own",
                    tec_block_path(block), tec_block_path(found.items[0].block),
                    tec_block_path(other->block), key);
    break;
  }
  return nearest;
}

TecShape tec_space_shape(const TecSpace *space) {
  TecShape shape = {space->rank};
  memcpy(shape.axes, space->sites, space->rank * sizeof(size_t));
  return shape;
}

const double *tec_constant_values(const TecBlock *block, const TecExpr *expr, TecShape *shape) {
  const TecProgram *program = tec_block_array(block, expr, TEC_NO_VARIABLES, NULL);
  if (!program) return NULL;
  *shape = tec_program_shape(program);
  if (!tec_program_constant(program))
    tec_error(tec_block_diagnostics(block), expr->place, "this must be the same for every seed");
  return tec_program_constant(program);
}

bool tec_read_per_axis(const TecBlock *block, const TecExpr *expr, const char *what, size_t rank,
                       TecRange range, double values[TEC_MOST_AXES]) {
  TecShape shape;
  const double *given = tec_constant_values(block, expr, &shape);
  if (!given) return false;
  size_t count = tec_shape_size(shape);
  if (count != 1 && count != rank) {
    return tec_error(tec_block_diagnostics(block), expr->place,
                     "`%s` has %zu values, but the pattern has %zu ax%cs", what, count, rank,
                     rank == 1 ? 'i' : 'e');
  }
  for (size_t axis = 0; axis < rank; axis++) {
    double value = values[axis] = given[count == 1 ? 0 : axis];
    const char *demand = isfinite(value) ? NULL : "finite";
    if (range == TEC_POSITIVE && value <= 0) demand = "positive";
    if (range == TEC_NON_NEGATIVE && value < 0) demand = "zero or positive";
    if (range == TEC_FRACTION && value != 0 && value != 1) demand = "true or false";
    if (demand) {
      return tec_error(tec_block_diagnostics(block), expr->place, "`%s` must be %s, not %g", what,
                       demand, value);
    }
  }
  return true;
}

bool tec_read_axes(const TecBlock *block, const TecExpr *expr, size_t rank,
                   bool chosen[TEC_MOST_AXES]) {
  TecShape shape;
  const double *axes = tec_constant_values(block, expr, &shape);
  for (size_t i = 0; axes && i < tec_shape_size(shape); i++) {
    if (!(axes[i] >= 0 && axes[i] < (double)rank) || axes[i] != floor(axes[i])) {
      return tec_error(tec_block_diagnostics(block), expr->place,
                       "there is no axis %g: the pattern has %zu, counted from 0", axes[i], rank);
    }
    if (i > 0 && axes[i] <= axes[i - 1])
      return tec_error(tec_block_diagnostics(block), expr->place, "the axes must rise");
    chosen[(size_t)axes[i]] = true;
  }
  return axes != NULL;
}

bool tec_settle_space(TecBlock *block, TecShape shape, const TecSpace *inherited) {
  TecPlacement *placement = tec_config(block);
  if (shape.rank > TEC_MOST_AXES)
    return tec_block_error(block, "shape", "a pattern has one to three axes, not %zu", shape.rank);
  TecSpace space = {
      MAX(shape.rank, 1), tec_shape_size(shape), {1, 1, 1}, {true, true, true}, {1, 1, 1}};
  memcpy(space.sites, shape.axes, shape.rank * sizeof(size_t));
  if (inherited && inherited->rank == space.rank &&
      memcmp(inherited->sites, space.sites, sizeof space.sites) == 0) {
    space = *inherited;
  }
  double flags[TEC_MOST_AXES] = {0};
  if (placement->circular) {
    if (!tec_read_per_axis(block, placement->circular, "circular", space.rank, TEC_FRACTION, flags))
      return false;
    for (size_t axis = 0; axis < space.rank; axis++) space.circular[axis] = flags[axis] != 0;
  }
  if ((placement->spacing && !tec_read_per_axis(block, placement->spacing, "spacing", space.rank,
                                                TEC_POSITIVE, space.spacing)) ||
      (placement->origin &&
       !tec_read_per_axis(block, placement->origin, "origin", space.rank, TEC_ANY, space.origin))) {
    return false;
  }
  placement->space = space;
  return true;
}

bool tec_inherit_space(TecBlock *block) {
  TecShape shape = tec_input_shape(block, 0);
  return tec_settle_space(block, shape, tec_nearest_space(block, &shape));
}

int64_t tec_site_at(const TecSpace *space, size_t axis, int64_t index) {
  int64_t count = (int64_t)space->sites[axis];
  if (index >= 0 && index < count) return index;
  return space->circular[axis] ? (index % count + count) % count : -1;
}

double tec_position_at(const TecSpace *space, size_t axis, double site) {
  double count = (double)space->sites[axis];
  // The seam lies between the last site and the first, so rounding never moves site 0 by a turn.
  if (space->circular[axis]) site -= count * floor((site + 0.5) / count);
  return space->origin[axis] + site * space->spacing[axis];
}

void tec_kept_strides(const TecSpace *space, const bool kept[TEC_MOST_AXES],
                      size_t strides[TEC_MOST_AXES]) {
  size_t stride = 1;
  for (size_t axis = TEC_MOST_AXES; axis-- > 0;) {
    strides[axis] = kept[axis] ? stride : 0;
    if (kept[axis]) stride *= space->sites[axis];
  }
}

void tec_sum_onto(const TecSpace *space, const bool kept[TEC_MOST_AXES], const double *pattern,
                  double *sums) {
  size_t strides[TEC_MOST_AXES];
  tec_kept_strides(space, kept, strides);
  size_t last = space->rank - 1;
  size_t length = space->sites[last];
  size_t count = 1;
  for (size_t axis = 0; axis <= last; axis++) count *= kept[axis] ? space->sites[axis] : 1;
  memset(sums, 0, count * sizeof *sums);
  size_t middle = last == 2 ? space->sites[1] : 1;
  for (size_t row = 0; row < space->size / length; row++) {
    double *sum = sums + row / middle * strides[0] + row % middle * strides[1];
    if (kept[last]) {
      tec_add_scaled(sum, 1, pattern + row * length, length);
    } else {
      *sum += tec_sum(pattern + row * length, length);
    }
  }
}
