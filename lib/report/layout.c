// Layered drawing after Sugiyama, Tagawa and Toda (1981): break the cycles, assign layers, order
// each layer to avoid crossings, then straighten the arrows.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/diagram.h"

enum { MARGIN = 8, GAP_ACROSS = 14, GAP_DOWN = 22, SWEEPS = 24 };

typedef struct {
  TecArena *arena;
  const TecDiagram *diagram;
  TecLayout *layout;
  TecVertex *vertices;
  TecIndices *above, *below;  // by vertex: its neighbours
  TecIndices *layers;
  size_t layer_count;
} Work;

// Depth first. An arrow that points backwards in the reversed order of finishing closes a cycle.
static void visit(const Work *work, size_t box, size_t *finished, size_t *count) {
  if (finished[box]) return;
  finished[box] = SIZE_MAX;
  TEC_EACH(arrow, work->diagram->arrows) {
    if (arrow->from == box && arrow->kind != TEC_ARROW_LEARNING)
      visit(work, arrow->to, finished, count);
  }
  finished[box] = ++*count;
}

// Sets each route to its two ends, the upper one first.
static void break_cycles(const Work *work) {
  const TecDiagram *diagram = work->diagram;
  size_t count = diagram->boxes.count;
  size_t *finished = TEC_NEW_ARRAY(work->arena, size_t, count);
  bool *is_fed = TEC_NEW_ARRAY(work->arena, bool, count);
  TEC_EACH(arrow, diagram->arrows) is_fed[arrow->to] = true;
  size_t done = 0;
  for (size_t i = 0; i < 2 * count; i++) {
    if (i >= count || !is_fed[i]) visit(work, i % count, finished, &done);
  }
  for (size_t i = 0; i < diagram->arrows.count; i++) {
    TecArrow arrow = diagram->arrows.items[i];
    bool points_down = finished[arrow.from] > finished[arrow.to];
    TEC_APPEND(work->arena, work->layout->routes[i], points_down ? arrow.from : arrow.to);
    TEC_APPEND(work->arena, work->layout->routes[i], points_down ? arrow.to : arrow.from);
  }
}

// The layer to which a box can sink if that shortens its arrows, or else its own.
static size_t better_layer(const Work *work, size_t box) {
  size_t lowest = SIZE_MAX;
  int pull = 0;
  for (size_t i = 0; i < work->diagram->arrows.count; i++) {
    const size_t *ends = work->layout->routes[i].items;
    pull += (ends[0] == box) - (ends[1] == box);
    if (ends[0] == box) lowest = MIN(lowest, work->vertices[ends[1]].layer - 1);
  }
  bool is_label = work->diagram->boxes.items[box].kind == TEC_SHAPE_LABEL;
  return pull > 0 || (pull == 0 && is_label && lowest != SIZE_MAX) ? lowest
                                                                   : work->vertices[box].layer;
}

static void assign_layers(const Work *work) {
  TecVertex *vertices = work->vertices;
  for (bool moved = true; moved;) {
    moved = false;
    for (size_t i = 0; i < work->diagram->arrows.count; i++) {
      const size_t *ends = work->layout->routes[i].items;
      if (vertices[ends[1]].layer > vertices[ends[0]].layer) continue;
      vertices[ends[1]].layer = vertices[ends[0]].layer + 1;
      moved = true;
    }
  }
  for (int pass = 0; pass < 4; pass++) {
    for (size_t i = 0; i < work->diagram->boxes.count; i++)
      vertices[i].layer = better_layer(work, i);
  }
}

static void add_bends(Work *work) {
  TecLayout *layout = work->layout;
  for (size_t i = 0; i < work->diagram->arrows.count; i++) {
    TecIndices *route = &layout->routes[i];
    size_t last = route->items[--route->count];
    for (size_t layer = layout->vertices.items[route->items[0]].layer + 1;
         layer < layout->vertices.items[last].layer; layer++) {
      TEC_APPEND(work->arena, *route, layout->vertices.count);
      TEC_APPEND(work->arena, layout->vertices, (TecVertex){.layer = layer});
    }
    TEC_APPEND(work->arena, *route, last);
  }
  work->vertices = layout->vertices.items;
}

static void index_layers(Work *work) {
  TecLayout *layout = work->layout;
  work->above = TEC_NEW_ARRAY(work->arena, TecIndices, layout->vertices.count);
  work->below = TEC_NEW_ARRAY(work->arena, TecIndices, layout->vertices.count);
  for (size_t i = 0; i < work->diagram->arrows.count; i++) {
    const size_t *route = layout->routes[i].items;
    for (size_t k = 1; k < layout->routes[i].count; k++) {
      TEC_APPEND(work->arena, work->below[route[k - 1]], route[k]);
      TEC_APPEND(work->arena, work->above[route[k]], route[k - 1]);
    }
  }
  TEC_EACH(vertex, layout->vertices) work->layer_count = MAX(work->layer_count, vertex->layer + 1);
  work->layers = TEC_NEW_ARRAY(work->arena, TecIndices, work->layer_count);
  for (size_t i = 0; i < layout->vertices.count; i++) {
    TecIndices *layer = &work->layers[work->vertices[i].layer];
    work->vertices[i].x = (double)layer->count;
    TEC_APPEND(work->arena, *layer, i);
  }
}

// The mean place of a vertex's neighbours, or its own if it has none. Bends pull each other harder,
// which keeps long arrows straight.
static double barycentre(const Work *work, size_t vertex, bool above, bool below) {
  double sum = 0;
  double weights = 0;
  for (int side = !above; side <= below; side++) {
    TEC_EACH(other, side ? work->below[vertex] : work->above[vertex]) {
      double weight = MIN(vertex, *other) >= work->diagram->boxes.count ? 4 : 1;
      sum += weight * work->vertices[*other].x;
      weights += weight;
    }
  }
  return weights > 0 ? sum / weights : work->vertices[vertex].x;
}

static int compare_places(const void *a, const void *b, void *vertices) {
  double gap =
      ((TecVertex *)vertices)[*(const size_t *)a].x - ((TecVertex *)vertices)[*(const size_t *)b].x;
  return (gap > 0) - (gap < 0);
}

static void sort_layer(const Work *work, TecIndices layer) {
  g_qsort_with_data(layer.items, (int)layer.count, sizeof(size_t), compare_places, work->vertices);
  for (size_t i = 0; i < layer.count; i++) work->vertices[layer.items[i]].x = (double)i;
}

// Among the arrows of two vertices of one layer, if `left` stands left of `right`.
static size_t crossings_of(const Work *work, size_t left, size_t right) {
  size_t count = 0;
  for (int side = 0; side < 2; side++) {
    const TecIndices *neighbours = side ? work->below : work->above;
    TEC_EACH(a, neighbours[left]) {
      TEC_EACH(b, neighbours[right]) count += work->vertices[*a].x > work->vertices[*b].x;
    }
  }
  return count;
}

// Swaps neighbours where that helps, and returns the crossings that the layer is left with.
static size_t untangle(const Work *work, TecIndices layer) {
  size_t count = 0;
  for (size_t i = 1; i < layer.count; i++) {
    size_t *pair = layer.items + i - 1;
    if (crossings_of(work, pair[0], pair[1]) <= crossings_of(work, pair[1], pair[0])) continue;
    size_t left = pair[0];
    work->vertices[pair[0] = pair[1]].x--;
    work->vertices[pair[1] = left].x++;
  }
  for (size_t i = 0; i < layer.count; i++) {
    for (size_t k = 0; k < i; k++) count += crossings_of(work, layer.items[k], layer.items[i]);
  }
  return count;
}

static void order_layers(const Work *work) {
  size_t bytes = work->layout->vertices.count * sizeof(TecVertex);
  TecVertex *best = tec_alloc(work->arena, bytes);
  size_t fewest = SIZE_MAX;
  for (int sweep = 0; sweep < SWEEPS && fewest > 0; sweep++) {
    bool downwards = sweep % 2 == 0;
    for (size_t i = 0; i < work->layer_count; i++) {
      TecIndices layer = work->layers[downwards ? i : work->layer_count - 1 - i];
      TEC_EACH(vertex, layer)
        work->vertices[*vertex].x = barycentre(work, *vertex, downwards, !downwards);
      sort_layer(work, layer);
    }
    size_t crossings = 0;
    for (size_t i = 0; i < work->layer_count; i++) crossings += untangle(work, work->layers[i]);
    if (crossings < fewest) memcpy(best, work->vertices, bytes);
    fewest = MIN(fewest, crossings);
  }
  memcpy(work->vertices, best, bytes);
  for (size_t i = 0; i < work->layer_count; i++) sort_layer(work, work->layers[i]);
}

// Puts each vertex as near its neighbours as the others allow: a least-squares fit under an order,
// by pooling adjacent violators.
static void align_layer(const Work *work, TecIndices layer, bool above, bool below) {
  typedef struct {
    double sum;
    size_t count;
  } Pool;
  g_autofree Pool *pools = g_new(Pool, layer.count + 1);
  g_autofree double *offsets = g_new(double, layer.count + 1);
  size_t count = 0;
  double edge = 0;
  for (size_t i = 0; i < layer.count; i++) {
    offsets[i] = edge + work->vertices[layer.items[i]].width / 2;
    edge += work->vertices[layer.items[i]].width + GAP_ACROSS;
    Pool pool = {barycentre(work, layer.items[i], above, below) - offsets[i], 1};
    for (; count > 0 &&
           pools[count - 1].sum * (double)pool.count > pool.sum * (double)pools[count - 1].count;
         count--)
      pool = (Pool){pool.sum + pools[count - 1].sum, pool.count + pools[count - 1].count};
    pools[count++] = pool;
  }
  for (size_t i = 0, k = 0; k < count; k++) {
    for (size_t end = i + pools[k].count; i < end; i++)
      work->vertices[layer.items[i]].x = pools[k].sum / (double)pools[k].count + offsets[i];
  }
}

static void place(const Work *work) {
  TecLayout *layout = work->layout;
  for (int sweep = 0; sweep < 2 * SWEEPS; sweep++) {
    for (size_t i = 0; i < work->layer_count; i++)
      align_layer(work, work->layers[sweep % 2 ? work->layer_count - 1 - i : i], true, sweep > 0);
  }
  double left = INFINITY;
  TEC_EACH(vertex, layout->vertices) left = MIN(left, vertex->x - vertex->width / 2);
  double top = MARGIN;
  for (size_t i = 0; i < work->layer_count; i++) {
    double height = 0;
    double slant = 0;
    TEC_EACH(index, work->layers[i]) {
      height = MAX(height, work->vertices[*index].height);
      TEC_EACH(next, work->below[*index])
        slant = MAX(slant, fabs(work->vertices[*next].x - work->vertices[*index].x));
    }
    TEC_EACH(index, work->layers[i]) {
      work->vertices[*index].y = top + height / 2;
      work->vertices[*index].layer_height = height;
    }
    layout->height = top + height + MARGIN;
    top += height + GAP_DOWN + MIN(slant / 10, 2 * GAP_DOWN);
  }
  TEC_EACH(vertex, layout->vertices) {
    vertex->x += MARGIN - left;
    layout->width = MAX(layout->width, vertex->x + vertex->width / 2 + MARGIN);
  }
}

void tec_lay_out(TecArena *arena, const TecDiagram *diagram, TecLayout *layout) {
  layout->routes = TEC_NEW_ARRAY(arena, TecIndices, diagram->arrows.count);
  Work work = {arena, diagram, layout, layout->vertices.items};
  break_cycles(&work);
  assign_layers(&work);
  add_bends(&work);
  index_layers(&work);
  order_layers(&work);
  place(&work);
}
