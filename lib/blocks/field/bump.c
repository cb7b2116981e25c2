// out = amplitude exp(-d^2 / 2 sigma^2), with d the distance to the centre, the short way round on
// a ring. The factors of several axes multiply.
#include <math.h>
#include <string.h>

#include "blocks/field/family.h"
#include "blocks/field/space.h"
#include "numeric/vecmath.h"
#include "numeric/vector.h"

enum { GAIN, SHIFT };
enum { AMPLITUDE, CENTRE, SIGMA, FORMULAS };

typedef struct {
  TecPlacement placement;
  TecShape shape;
  const TecExpr *amplitude, *centre, *sigma;
  bool normalised;
  const TecProgram *programs[FORMULAS];
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, centre, TEC_EXPRESSION, .fallback = "0", .tunable = true,
              .help = "its position on each axis; may depend on `t`"),
    TEC_PARAM(Config, sigma, TEC_EXPRESSION, .required = true, .tunable = true,
              .help = "its width on each axis; `inf` makes a ridge, and 0 the nearest site alone"),
    TEC_PARAM(Config, amplitude, TEC_EXPRESSION, .fallback = "1", .tunable = true,
              .help = "its height; may depend on `t`"),
    TEC_PARAM(Config, normalised, TEC_FLAG, .fallback = "false",
              .help = "makes `amplitude` the sum over sites"),
    TEC_PARAM(Config, shape, TEC_SHAPE,
              .help = "the sites on each axis; by default those of the field it feeds"),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static void declare(TecBlock *block) {
  tec_set_input_shape(block, GAIN, TEC_SCALAR);
}

static const TecProgram *per_axis(const TecBlock *block, const char *key, const TecExpr *expr,
                                  size_t rank) {
  const TecProgram *natural = tec_block_formula(block, expr, TEC_NO_VARIABLES, NULL);
  if (!natural) return NULL;
  size_t count = tec_shape_size(tec_program_shape(natural));
  if (count == rank) return natural;
  if (count == 1) return tec_block_formula(block, expr, TEC_NO_VARIABLES, &TEC_VECTOR(rank));
  tec_block_error(block, key, "`%s` has %zu values, but the bump has %zu ax%cs", key, count, rank,
                  rank == 1 ? 'i' : 'e');
  return NULL;
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  const TecSpace *field =
      tec_receiving_space(block, config->shape.rank > 0 ? &config->shape : NULL);
  if (config->shape.rank == 0 && !field) {
    tec_block_error(block, NULL, "this bump feeds no field, so it needs a `shape`");
    return;
  }
  if (config->shape.rank == 0) config->shape = tec_space_shape(field);
  if (!tec_settle_space(block, config->shape, field)) return;
  size_t rank = config->shape.rank;
  config->programs[AMPLITUDE] =
      tec_block_formula(block, config->amplitude, TEC_NO_VARIABLES, &TEC_SCALAR);
  config->programs[CENTRE] = per_axis(block, "centre", config->centre, rank);
  config->programs[SIGMA] = per_axis(block, "sigma", config->sigma, rank);
  const double *sigma =
      config->programs[SIGMA] ? tec_program_constant(config->programs[SIGMA]) : NULL;
  for (size_t axis = 0; sigma && axis < rank; axis++) {
    if (!(sigma[axis] >= 0))
      tec_block_error(block, "sigma", "`sigma` must be zero or positive, not %g", sigma[axis]);
  }
  tec_set_input_shape(block, SHIFT, TEC_VECTOR(rank));
  tec_set_output_shape(block, 0, config->shape);
}

typedef struct {
  double amplitude, centre[TEC_MOST_AXES], sigma[TEC_MOST_AXES];
} Settings;

typedef struct {
  const Config *config;
  const double *gain, *shift;  // the gain is NULL unless it is connected
  double *formulas[FORMULAS];
  Settings *shown;  // what the output holds
  double *profiles[TEC_MOST_AXES];
  double *out;
} Bump;

TEC_INLINE void fill_profile(const TecSpace *space, size_t axis, const Settings *settings,
                             double *profile) {
  int sites = (int)space->sites[axis];
  double centre = (settings->centre[axis] - space->origin[axis]) / space->spacing[axis];
  double sigma = settings->sigma[axis] / space->spacing[axis];
  if (sigma == 0) centre = round(centre);
  double sharpness = tec_min(1e300, 0.5 / (sigma * sigma));
  double turn = space->circular[axis] ? sites : 0;
  double per_turn = 1.0 / sites;
#pragma omp simd
  for (int i = 0; i < sites; i++) {
    double distance = i - centre;
    distance -= turn * ((distance * per_turn + TEC_ROUNDER) - TEC_ROUNDER);
    profile[i] = tec_exp(-sharpness * distance * distance);
  }
}

TEC_KERNEL static void draw(const Bump *self) {
  const TecSpace *space = &self->config->placement.space;
  double height = self->shown->amplitude;
  for (size_t axis = 0; axis < space->rank; axis++) {
    fill_profile(space, axis, self->shown, self->profiles[axis]);
    double sum = self->config->normalised ? tec_sum(self->profiles[axis], space->sites[axis]) : 1;
    height = sum == 0 ? 0 : height / sum;
  }
  size_t last = space->rank - 1;
  size_t length = space->sites[last];
  for (size_t row = 0; row < space->size / length; row++) {
    double factor = height;
    for (size_t axis = last, rest = row; axis-- > 0; rest /= space->sites[axis])
      factor *= self->profiles[axis][rest % space->sites[axis]];
    double *out = self->out + row * length;
#pragma omp simd
    for (size_t i = 0; i < length; i++) out[i] = factor * self->profiles[last][i];
  }
}

static void update(void *data) {
  const Bump *self = data;
  Settings wanted = {*self->formulas[AMPLITUDE] * (self->gain ? *self->gain : 1)};
  bool differs = wanted.amplitude != self->shown->amplitude;
  // A bump that is off shows zeros wherever it is, even nowhere.
  for (size_t axis = 0; wanted.amplitude != 0 && axis < self->config->shape.rank; axis++) {
    wanted.centre[axis] = self->formulas[CENTRE][axis] + self->shift[axis];
    wanted.sigma[axis] = self->formulas[SIGMA][axis];
    differs |= wanted.centre[axis] != self->shown->centre[axis] ||
               wanted.sigma[axis] != self->shown->sigma[axis];
  }
  if (!differs) return;
  *self->shown = wanted;
  draw(self);
}

static void build(TecInstance *instance) {
  static const char *const NAMES[] = {"amplitude", "centre", "sigma"};
  const Config *config = tec_params(instance);
  Bump *self = TEC_SELF(instance, Bump);
  *self = (Bump){config,
                 tec_input_connected(tec_block(instance), GAIN) ? tec_input(instance, GAIN) : NULL,
                 tec_input(instance, SHIFT),
                 .shown = tec_raw_state(instance, "shown", sizeof(Settings), TEC_LASTING),
                 .out = tec_output(instance, 0)};
  bool draws = false;
  for (size_t i = 0; i < FORMULAS; i++) {
    self->formulas[i] = tec_doubles(instance, TEC_MOST_AXES);
    tec_schedule_formula(instance, config->programs[i], NAMES[i], NULL, self->formulas[i]);
    draws |= tec_program_draws(config->programs[i]);
  }
  for (size_t axis = 0; axis < config->shape.rank; axis++)
    self->profiles[axis] = tec_doubles(instance, config->shape.axes[axis]);
  tec_on(instance, draws ? TEC_RESPOND : TEC_COMPUTE, update, self);
}

const TecBlockType tec_bump_block = {
    "bump",
    "A Gaussian stimulus, which may move and switch.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"gain", TEC_SIGNAL, TEC_DIRECT, "multiplies the amplitude, if connected"},
              {"shift", TEC_SIGNAL, TEC_DIRECT, "adds to the centre, one value for each axis"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the pattern"}),
    .declare = declare,
    .check = check,
    .build = build,
};
