// out = w * in + global sum(in), where w is a sum of Gaussians and explicit weights.
#include <glib.h>
#include <math.h>

#include "blocks/field/convolution.h"
#include "numeric/vector.h"

typedef struct {
  const TecExpr *sigma;
  double amplitude;
} Gaussian;

typedef struct {
  TecPlacement placement;
  TEC_LIST(Gaussian) gaussians;
  const TecExpr *weights;
  double global, cutoff;
  bool normalised;
  int method;
  TecConvolutionPlan plan;
} Config;

static const TecParam GAUSSIAN[] = {
    TEC_PARAM(Gaussian, sigma, TEC_EXPRESSION, .required = true,
              .help = "the width, or a list with one for each axis; 0 is a single site"),
    TEC_PARAM(Gaussian, amplitude, TEC_NUMBER, .fallback = "1",
              .help = "the sum of its weights if `normalised`, else their height"),
    {0},
};

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, gaussians, TEC_GROUPS, .fields = GAUSSIAN, .size = sizeof(Gaussian),
              .help = "Gaussians to add up; negative amplitudes inhibit"),
    TEC_PARAM(Config, weights, TEC_EXPRESSION,
              .help = "explicit weights, of odd length on each axis; the middle one is at offset "
                      "0, and later ones excite later sites"),
    TEC_PARAM(Config, global, TEC_NUMBER, .fallback = "0", .tunable = true,
              .help = "the weight from every site to every site"),
    TEC_PARAM(Config, normalised, TEC_FLAG, .fallback = "true",
              .help = "scales each Gaussian to a sum of 1 before its amplitude applies"),
    TEC_PARAM(Config, cutoff, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "5",
              .help = "how many widths a Gaussian reaches; with one axis, all reach as far as "
                      "the widest"),
    TEC_PARAM(Config, method, TEC_CHOICE, .choices = TEC_CONVOLUTION_METHODS, .fallback = "auto",
              .help = "how it is computed; `auto` chooses by size"),
    TEC_INHERITED_SPACE_PARAMS,
    {0},
};

static bool add_gaussians(const TecBlock *block, const Config *config, TecKernelTerms *terms) {
  TecArena *arena = tec_block_arena(block);
  const TecSpace *space = &config->placement.space;
  double *sigmas = TEC_NEW_ARRAY(arena, double, TEC_MOST_AXES * config->gaussians.count);
  double widest = 0;
  for (size_t i = 0; i < config->gaussians.count; i++) {
    const Gaussian *gaussian = &config->gaussians.items[i];
    double *sigma = sigmas + i * TEC_MOST_AXES;
    if (!tec_read_per_axis(block, gaussian->sigma, "sigma", space->rank, TEC_NON_NEGATIVE, sigma))
      return false;
    if (gaussian->amplitude != 0) widest = fmax(widest, sigma[0]);
  }
  for (size_t i = 0; i < config->gaussians.count; i++) {
    const double *sigma = sigmas + i * TEC_MOST_AXES;
    double amplitude = config->gaussians.items[i].amplitude;
    double reach[TEC_MOST_AXES];
    for (size_t axis = 0; axis < TEC_MOST_AXES; axis++)
      reach[axis] = config->cutoff * (space->rank == 1 ? widest : sigma[axis]);
    if (amplitude == 0) continue;
    if (!tec_check_reach(block, "gaussians", reach)) return false;
    TEC_APPEND(arena, *terms,
               tec_gaussian_term(arena, space, amplitude, sigma, reach, config->normalised));
  }
  return true;
}

static bool add_weights(const TecBlock *block, const Config *config, TecKernelTerms *terms) {
  TecArena *arena = tec_block_arena(block);
  const TecSpace *space = &config->placement.space;
  TecShape shape;
  const double *weights = tec_constant_values(block, config->weights, &shape);
  if (!weights) return false;
  if (!tec_all_finite(weights, tec_shape_size(shape)))
    return tec_block_error(block, "weights", "`weights` must be finite");
  if (shape.rank != space->rank) {
    return tec_block_error(block, "weights",
                           "`weights` needs as many axes as the pattern, which has %s; a single "
                           "factor is a connection's `weight`",
                           tec_shape_text(arena, tec_space_shape(space)));
  }
  TecExtent extent = {.count = {1, 1, 1}};
  for (size_t axis = 0; axis < shape.rank; axis++) {
    if (shape.axes[axis] % 2 == 0) {
      return tec_block_error(
          block, "weights",
          "`weights` has %s, but needs an odd number on each axis to have a middle",
          tec_shape_text(arena, shape));
    }
    extent.count[axis] = shape.axes[axis];
    extent.first[axis] = -(int64_t)(shape.axes[axis] / 2);
  }
  TEC_EACH(row, tec_dense_terms(arena, space, extent, weights)) TEC_APPEND(arena, *terms, *row);
  return true;
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (config->gaussians.count == 0 && !config->weights && !tec_given(block, "global")) {
    tec_block_error(block, NULL, "a kernel needs `gaussians`, `weights` or `global`");
    return;
  }
  TecKernelTerms terms = {0};
  if (!tec_inherit_space(block) || !add_gaussians(block, config, &terms) ||
      (config->weights && !add_weights(block, config, &terms))) {
    return;
  }
  TecExtent extent = tec_kernel_extent(terms);
  if (config->method == TEC_DIRECTLY &&
      extent.count[0] * extent.count[1] * extent.count[2] > TEC_MOST_WEIGHTS) {
    tec_block_error(block, "method", "this kernel has over 2^22 weights, the limit for `direct`");
    return;
  }
  config->plan = tec_plan_convolution(tec_block_arena(block), &config->placement.space, terms,
                                      (TecConvolutionMethod)config->method);
  tec_pass_shape(block);
}

typedef struct {
  const Config *config;
  TecConvolution *convolution;
  const double *in;
  double *out;
} Kernel;

TEC_KERNEL static void compute(void *data) {
  const Kernel self = *(const Kernel *)data;
  tec_convolve(self.convolution, self.in, self.out);
  if (self.config->global == 0) return;
  size_t size = self.config->placement.space.size;
  double everywhere = self.config->global * tec_sum(self.in, size);
#pragma omp simd
  for (size_t i = 0; i < size; i++) self.out[i] += everywhere;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Kernel *self = TEC_SELF(instance, Kernel);
  *self = (Kernel){config, tec_convolution_new(instance, &config->plan), tec_input(instance, 0),
                   tec_output(instance, 0)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_kernel_block = {
    "kernel",
    "Convolves a pattern with an interaction kernel. A connection's `kernel` is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern, often a field's output"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "what each site receives"}),
    .check = check,
    .build = build,
};
