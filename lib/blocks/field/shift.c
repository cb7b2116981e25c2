// A steerable shift: out(y) = sum over s of in(y - s) steer(s), or in(y + s) backward, where s is
// the position of a site. It is a convolution whose kernel is a signal.
#include <math.h>

#include "blocks/field/convolution.h"

enum { IN, STEER };
enum { FORWARD, BACKWARD };

typedef struct {
  TecPlacement placement;
  int direction;
  TecExtent extent;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, direction, TEC_CHOICE,
              .choices = (const char *const[]){"forward", "backward", NULL}, .fallback = "forward",
              .help = "whether the steering position is added or subtracted"),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  const TecSpace *space = &config->placement.space;
  if (!tec_inherit_space(block)) return;
  for (size_t axis = 0; axis < TEC_MOST_AXES; axis++) {
    double sites = (double)space->sites[axis];
    double first = space->origin[axis] / space->spacing[axis];
    if (fabs(first - round(first)) > 1e-9) {
      tec_block_error(block, "origin",
                      "a shift moves by whole sites, so `origin` must be a multiple of `spacing`");
      return;
    }
    first = config->direction == FORWARD ? round(first) : 1 - sites - round(first);
    // Whole turns change nothing on a ring, and nothing is left of a pattern moved past a border.
    first = space->circular[axis] ? fmod(first, sites) : fmin(sites, fmax(-2 * sites, first));
    config->extent.first[axis] = (int64_t)first;
    config->extent.count[axis] = space->sites[axis];
  }
  tec_set_input_shape(block, STEER, tec_input_shape(block, IN));
  tec_pass_shape(block);
}

typedef struct {
  const double *in, *steer;
  double *out, *weights;
  size_t size;
  bool is_backward;
  TecConvolution *convolution;
} Shift;

TEC_KERNEL static void compute(void *data) {
  const Shift self = *(const Shift *)data;
  if (self.is_backward) {
    for (size_t i = 0; i < self.size; i++) self.weights[i] = self.steer[self.size - 1 - i];
  } else {
    for (size_t i = 0; i < self.size; i++) self.weights[i] = self.steer[i];
  }
  tec_convolution_reload(self.convolution);
  tec_convolve(self.convolution, self.in, self.out);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecSpace *space = &config->placement.space;
  TecArena *arena = tec_run_arena(instance);
  Shift *self = TEC_SELF(instance, Shift);
  *self = (Shift){tec_input(instance, IN),
                  tec_input(instance, STEER),
                  tec_output(instance, 0),
                  tec_doubles(instance, space->size),
                  space->size,
                  config->direction == BACKWARD};
  TecConvolutionPlan plan = tec_plan_convolution(
      arena, space, tec_dense_terms(arena, space, config->extent, self->weights), TEC_BY_SIZE);
  self->convolution = tec_convolution_new(instance, &plan);
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_shift_block = {
    "shift",
    "Moves a pattern by the position of a peak in another, as between reference frames.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern to move"},
              {"steer", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED,
               "the weight of each displacement, over the same space"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the moved pattern"}),
    .check = check,
    .build = build,
};
