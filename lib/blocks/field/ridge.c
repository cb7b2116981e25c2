// Projects a pattern onto more axes by repeating it along the new ones.
#include "blocks/field/space.h"

typedef struct {
  TecPlacement placement;
  const TecExpr *axes;
  TecShape shape;
  size_t strides[TEC_MOST_AXES];  // of the input, by axis of the output
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, axes, TEC_EXPRESSION, .required = true,
              .help = "the axis of the output that the input runs along, or a list of them"),
    TEC_PARAM(Config, shape, TEC_SHAPE, .help = "the output's; by default that of the receiver"),
    {0},
};

static void declare(TecBlock *block) {
  if (!tec_given(block, "shape")) tec_await_target(block);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (config->shape.rank == 0 && !tec_target_shape(block, &config->shape)) {
    tec_block_error(block, NULL, "the receiver of this ridge has no shape, so it needs a `shape`");
    return;
  }
  const TecSpace *space = &config->placement.space;
  bool kept[TEC_MOST_AXES] = {0};
  if (!tec_settle_space(block, config->shape, NULL) ||
      !tec_read_axes(block, config->axes, space->rank, kept)) {
    return;
  }
  TecShape wanted = {0};
  for (size_t axis = 0; axis < space->rank; axis++) {
    if (kept[axis]) wanted.axes[wanted.rank++] = space->sites[axis];
  }
  if (!tec_shape_equal(wanted, tec_input_shape(block, 0))) {
    TecArena *arena = tec_block_arena(block);
    tec_block_error(block, "axes", "a ridge along this part of %s takes %s, but gets %s",
                    tec_shape_text(arena, config->shape), tec_shape_text(arena, wanted),
                    tec_shape_text(arena, tec_input_shape(block, 0)));
    return;
  }
  tec_kept_strides(space, kept, config->strides);
  tec_set_output_shape(block, 0, config->shape);
}

typedef struct {
  const Config *config;
  const double *in;
  double *out;
} Ridge;

TEC_KERNEL static void compute(void *data) {
  const Ridge *self = data;
  const TecSpace *space = &self->config->placement.space;
  const size_t *strides = self->config->strides;
  size_t last = space->rank - 1;
  size_t length = space->sites[last];
  size_t middle = last == 2 ? space->sites[1] : 1;
  for (size_t row = 0; row < space->size / length; row++) {
    const double *in = self->in + row / middle * strides[0] + row % middle * strides[1];
    double *restrict out = self->out + row * length;
    if (strides[last]) {
      for (size_t i = 0; i < length; i++) out[i] = in[i];
    } else {
      for (size_t i = 0; i < length; i++) out[i] = *in;
    }
  }
}

static void build(TecInstance *instance) {
  Ridge *self = TEC_SELF(instance, Ridge);
  *self = (Ridge){tec_params(instance), tec_input(instance, 0), tec_output(instance, 0)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_ridge_block = {
    "ridge",
    "Repeats a pattern along further axes. A connection's `ridge` is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the ridge"}),
    .declare = declare,
    .check = check,
    .build = build,
};
