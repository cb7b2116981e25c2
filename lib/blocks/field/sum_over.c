// Projects a pattern onto fewer axes by summing over the others.
#include "blocks/field/family.h"
#include "blocks/field/space.h"

typedef struct {
  TecPlacement placement;  // of the output
  const TecExpr *axes;
  TecSpace whole;
  bool kept[TEC_MOST_AXES];
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, axes, TEC_EXPRESSION, .required = true,
              .help = "the axis to sum over, counted from 0, or a list of them"),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape shape = tec_input_shape(block, 0);
  const TecSpace *field = tec_nearest_space(block, &shape);
  TecSpace *space = &config->placement.space;
  bool summed[TEC_MOST_AXES] = {0};
  if (!tec_settle_space(block, shape, field) ||
      !tec_read_axes(block, config->axes, space->rank, summed)) {
    return;
  }
  const TecSpace whole = config->whole = *space;
  *space = (TecSpace){0, 1, {1, 1, 1}, {true, true, true}, {1, 1, 1}};
  for (size_t axis = 0; axis < whole.rank; axis++) {
    config->kept[axis] = !summed[axis];
    if (summed[axis]) continue;
    size_t to = space->rank++;
    space->size *= space->sites[to] = whole.sites[axis];
    space->circular[to] = whole.circular[axis];
    space->spacing[to] = whole.spacing[axis];
    space->origin[to] = whole.origin[axis];
  }
  tec_set_output_shape(block, 0, tec_space_shape(space));
  if (!field) space->rank = 0;  // it has nothing to pass on
}

typedef struct {
  const Config *config;
  const double *in;
  double *out;
} Projection;

static void compute(void *data) {
  const Projection *self = data;
  tec_sum_onto(&self->config->whole, self->config->kept, self->in, self->out);
}

static void build(TecInstance *instance) {
  Projection *self = TEC_SELF(instance, Projection);
  *self = (Projection){tec_params(instance), tec_input(instance, 0), tec_output(instance, 0)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_sum_over_block = {
    "sum_over",
    "Sums a pattern over some axes. A connection's `sum_over` is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the sums, over the remaining axes"}),
    .check = check,
    .build = build,
};
