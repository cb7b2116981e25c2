// The mean position under a pattern's positive part. On a ring it is the direction of the sum of
// unit vectors, so a peak across the seam is found where it is.
#include <math.h>

#include "blocks/field/space.h"
#include "numeric/vector.h"

enum { CENTRE, MASS };

typedef struct {
  TecPlacement placement;
  double absent;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, absent, TEC_NUMBER,
              .help = "the centre of a pattern with nothing above zero; by default NaN"),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (!tec_given(block, "absent")) config->absent = NAN;
  if (!tec_inherit_space(block)) return;
  tec_set_output_shape(block, CENTRE, TEC_VECTOR(config->placement.space.rank));
  tec_set_output_shape(block, MASS, TEC_SCALAR);
}

typedef struct {
  const Config *config;
  const double *in;
  double *centre, *mass;
  double *positive, *marginal;
  double *cosines[TEC_MOST_AXES];
  double *sines[TEC_MOST_AXES];  // on a bounded axis, the numbers of the sites
} Centre;

TEC_KERNEL static void compute(void *data) {
  const Centre *self = data;
  const TecSpace *space = &self->config->placement.space;
#pragma omp simd
  for (size_t i = 0; i < space->size; i++) self->positive[i] = tec_max(0, self->in[i]);
  double mass = *self->mass = tec_sum(self->positive, space->size);
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t sites = space->sites[axis];
    bool kept[TEC_MOST_AXES] = {0};
    kept[axis] = true;
    tec_sum_onto(space, kept, self->positive, self->marginal);
    double moment = tec_dot(self->marginal, self->sines[axis], sites);
    double site = moment / mass;
    if (space->circular[axis]) {
      double angle = atan2(moment, tec_dot(self->marginal, self->cosines[axis], sites));
      site = angle * (double)sites / (2 * M_PI);
    }
    self->centre[axis] = mass > 0 ? tec_position_at(space, axis, site) : self->config->absent;
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecSpace *space = &config->placement.space;
  Centre *self = TEC_SELF(instance, Centre);
  *self = (Centre){config,
                   tec_input(instance, 0),
                   tec_output(instance, CENTRE),
                   tec_output(instance, MASS),
                   tec_doubles(instance, space->size),
                   tec_doubles(instance, space->size)};
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t sites = space->sites[axis];
    self->cosines[axis] = tec_doubles(instance, sites);
    self->sines[axis] = tec_doubles(instance, sites);
    for (size_t i = 0; i < sites; i++) {
      double angle = 2 * M_PI * (double)i / (double)sites;
      self->cosines[axis][i] = cos(angle);
      self->sines[axis][i] = space->circular[axis] ? sin(angle) : (double)i;
    }
  }
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_centre_of_mass_block = {
    "centre_of_mass",
    "The mean position of a pattern, also on a ring.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(
        {"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern; negative values count as 0"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the position on each axis"},
              {"mass", TEC_SIGNAL, TEC_DIRECT, "the sum over sites"}),
    .check = check,
    .build = build,
};
