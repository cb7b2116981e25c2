// A peak is a connected region above the threshold. Its strength is the sum of the excess, and its
// position the centre of that excess, which is well defined even where the output saturates.
#include <math.h>
#include <string.h>

#include "blocks/field/space.h"
#include "tectum/neighbours.h"

enum { POSITION, COUNT, HEIGHT };

typedef struct {
  TecPlacement placement;
  double threshold, absent;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, threshold, TEC_NUMBER,
              .help = "what a site must exceed; by default 0.5, or 0 for an `activation`"),
    TEC_PARAM(Config, absent, TEC_NUMBER,
              .help = "the position if there is no peak; by default NaN"),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (!tec_given(block, "absent")) config->absent = NAN;
  if (!tec_given(block, "threshold")) {
    TEC_EACH(sender, tec_senders(tec_block_arena(block), block, 0))
      config->threshold = strstr(sender->port, "activation") ? 0 : 0.5;
  }
  if (!tec_inherit_space(block)) return;
  tec_set_output_shape(block, POSITION, TEC_VECTOR(config->placement.space.rank));
  tec_set_output_shape(block, COUNT, TEC_SCALAR);
  tec_set_output_shape(block, HEIGHT, TEC_SCALAR);
}

// A site with coordinates that run on past the seam of a ring.
typedef struct {
  size_t index;
  int32_t at[TEC_MOST_AXES];
} Site;

typedef struct {
  double strength, moments[TEC_MOST_AXES];
} Peak;

typedef struct {
  const Config *config;
  const double *in;
  double *position, *count, *height;
  bool *is_pending;
  Site *queue;
} Peaks;

// Queues the sites that touch `site`, diagonally too, and are above the threshold.
static size_t queue_neighbours(const Peaks *self, Site site, size_t queued) {
  const TecSpace *space = &self->config->placement.space;
  static const int NEIGHBOURS[] = {1, 3, 9, 27};
  for (int code = 0; code < NEIGHBOURS[space->rank]; code++) {
    Site next = {0};
    bool is_inside = true;
    for (size_t axis = 0; axis < space->rank; axis++) {
      next.at[axis] = site.at[axis] + code / NEIGHBOURS[axis] % 3 - 1;
      int64_t along = tec_site_at(space, axis, next.at[axis]);
      is_inside &= along >= 0;
      next.index = next.index * space->sites[axis] + (size_t)along;
    }
    if (!is_inside || !self->is_pending[next.index]) continue;
    self->is_pending[next.index] = false;
    self->queue[queued++] = next;
  }
  return queued;
}

static Peak flood(const Peaks *self, size_t index) {
  const TecSpace *space = &self->config->placement.space;
  self->queue[0] = (Site){index};
  for (size_t axis = space->rank, rest = index; axis-- > 0; rest /= space->sites[axis])
    self->queue[0].at[axis] = (int32_t)(rest % space->sites[axis]);
  self->is_pending[index] = false;
  Peak peak = {0};
  for (size_t next = 0, queued = 1; next < queued; next++) {
    Site site = self->queue[next];
    double excess = self->in[site.index] - self->config->threshold;
    peak.strength += excess;
    for (size_t axis = 0; axis < space->rank; axis++) peak.moments[axis] += excess * site.at[axis];
    queued = queue_neighbours(self, site, queued);
  }
  return peak;
}

static void compute(void *data) {
  const Peaks *self = data;
  const Config *config = self->config;
  const TecSpace *space = &config->placement.space;
  double height = -INFINITY;
  for (size_t i = 0; i < space->size; i++) {
    self->is_pending[i] = self->in[i] > config->threshold;
    height = tec_max(self->in[i], height);
  }
  *self->height = height;
  *self->count = 0;
  Peak best = {0};
  for (size_t i = 0; height > config->threshold && i < space->size; i++) {
    if (!self->is_pending[i]) continue;
    Peak peak = flood(self, i);
    ++*self->count;
    if (peak.strength > best.strength) best = peak;
  }
  for (size_t axis = 0; axis < space->rank; axis++) {
    self->position[axis] = *self->count > 0
                               ? tec_position_at(space, axis, best.moments[axis] / best.strength)
                               : config->absent;
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = config->placement.space.size;
  Peaks *self = TEC_SELF(instance, Peaks);
  *self = (Peaks){config,
                  tec_input(instance, 0),
                  tec_output(instance, POSITION),
                  tec_output(instance, COUNT),
                  tec_output(instance, HEIGHT),
                  tec_buffer(instance, size, sizeof(bool)),
                  tec_buffer(instance, size, sizeof(Site))};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_peaks_block = {
    "peaks",
    "Counts the peaks of a pattern, and finds the strongest.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "a field's output or activation"}),
    TEC_PORTS({"position", TEC_SIGNAL, TEC_DIRECT, "the strongest peak's, on each axis"},
              {"count", TEC_SIGNAL, TEC_DIRECT, "how many separate regions exceed the threshold"},
              {"height", TEC_SIGNAL, TEC_DIRECT, "the largest value"}),
    .check = check,
    .build = build,
};
