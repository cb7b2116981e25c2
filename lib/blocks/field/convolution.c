#include "blocks/field/convolution.h"

#include <glib.h>
#include <math.h>

#include "blocks/field/filter.h"
#include "blocks/field/spectral.h"
#include "numeric/vector.h"

static const double ONE = 1;
#define UNIT_TAPS \
  { 0, 1, &ONE, true }

static size_t radius_of(const TecSpace *space, size_t axis, double reach) {
  size_t farthest = space->circular[axis] ? space->sites[axis] / 2 : space->sites[axis] - 1;
  // Division by the spacing must not round a whole number of sites up to the next.
  if (space->spacing[axis] != 1) reach = reach / space->spacing[axis] * (1 - 1e-14);
  return (size_t)fmin((double)farthest, ceil(reach));
}

bool tec_check_reach(const TecBlock *block, const char *key, const double *reach) {
  const TecSpace *space = tec_config(block);
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t count = 2 * radius_of(space, axis, reach[axis]) + 1;
    if (count > TEC_MOST_WEIGHTS)
      return tec_block_error(block, key, "this spans %zu sites, past the limit of 2^22", count);
  }
  return true;
}

static TecTaps gaussian_taps(TecArena *arena, const TecSpace *space, size_t axis, double amplitude,
                             double sigma, double reach, bool normalised) {
  size_t sites = space->sites[axis];
  double spacing = space->spacing[axis];
  size_t radius = radius_of(space, axis, reach);
  double *weights = TEC_NEW_ARRAY(arena, double, 2 * radius + 1);
  double sum = weights[radius] = 1;
  for (size_t d = 1; d <= radius; d++) {
    double z = (double)d * spacing / sigma;
    // Half a turn to the left and to the right is the same site.
    double share = space->circular[axis] && 2 * d == sites ? 0.5 : 1;
    weights[radius - d] = weights[radius + d] = share * exp(-z * z / 2);
    sum += 2 * weights[radius + d];
  }
  for (size_t i = 0; i <= 2 * radius; i++) weights[i] *= amplitude / (normalised ? sum : 1);
  return (TecTaps){-(int64_t)radius, 2 * radius + 1, weights, true};
}

TecKernelTerm tec_gaussian_term(TecArena *arena, const TecSpace *space, double amplitude,
                                const double *sigma, const double *reach, bool normalised) {
  TecKernelTerm term = {{UNIT_TAPS, UNIT_TAPS, UNIT_TAPS}};
  for (size_t axis = 0; axis < space->rank; axis++) {
    term.axes[axis] = gaussian_taps(arena, space, axis, axis == 0 ? amplitude : 1, sigma[axis],
                                    reach[axis], normalised);
  }
  return term;
}

TecKernelTerms tec_dense_terms(TecArena *arena, const TecSpace *space, TecExtent extent,
                               const double *weights) {
  size_t last = space->rank - 1;
  size_t rows = extent.count[0] * extent.count[1] * extent.count[2] / extent.count[last];
  TecKernelTerms terms = {TEC_NEW_ARRAY(arena, TecKernelTerm, rows), rows};
  for (size_t row = 0; row < rows; row++) {
    TecKernelTerm term = {{UNIT_TAPS, UNIT_TAPS, UNIT_TAPS}};
    term.axes[last] =
        (TecTaps){extent.first[last], extent.count[last], weights + row * extent.count[last]};
    for (size_t axis = last, rest = row; axis-- > 0; rest /= extent.count[axis])
      term.axes[axis] =
          (TecTaps){extent.first[axis] + (int64_t)(rest % extent.count[axis]), 1, &ONE};
    terms.items[row] = term;
  }
  return terms;
}

TecExtent tec_kernel_extent(TecKernelTerms terms) {
  TecExtent extent;
  for (size_t axis = 0; axis < TEC_MOST_AXES; axis++) {
    int64_t first = 0;
    int64_t end = 1;
    TEC_EACH(term, terms) {
      first = MIN(first, term->axes[axis].first);
      end = MAX(end, term->axes[axis].first + (int64_t)term->axes[axis].count);
    }
    extent.first[axis] = first;
    extent.count[axis] = (size_t)(end - first);
  }
  return extent;
}

static size_t following(size_t site, size_t sites) {
  return site + 1 == sites ? 0 : site + 1;
}

void tec_lay_out_kernel(TecKernelTerms terms, const size_t sites[TEC_MOST_AXES], size_t pitch,
                        const int64_t first[TEC_MOST_AXES], double *array) {
  TEC_EACH(term, terms) {
    const TecTaps *taps = term->axes;
    size_t start[TEC_MOST_AXES];
    for (size_t axis = 0; axis < TEC_MOST_AXES; axis++) {
      int64_t period = (int64_t)sites[axis];
      start[axis] = (size_t)(((taps[axis].first - first[axis]) % period + period) % period);
    }
    for (size_t i = 0, x = start[0]; i < taps[0].count; i++, x = following(x, sites[0])) {
      for (size_t j = 0, y = start[1]; j < taps[1].count; j++, y = following(y, sites[1])) {
        double *row = array + x * pitch + y * sites[2];
        double factor = taps[0].weights[i] * taps[1].weights[j];
        for (size_t k = 0, z = start[2]; k < taps[2].count; k++, z = following(z, sites[2]))
          row[z] += factor * taps[2].weights[k];
      }
    }
  }
}

// The terms summed into one array. Even terms along a single axis sum to an even one.
static TecKernelTerms merged(TecArena *arena, const TecSpace *space, TecKernelTerms terms) {
  TecExtent extent = tec_kernel_extent(terms);
  size_t pitch = extent.count[1] * extent.count[2];
  double *weights = TEC_NEW_ARRAY(arena, double, extent.count[0] * pitch);
  tec_lay_out_kernel(terms, extent.count, pitch, extent.first, weights);
  TecKernelTerms rows = tec_dense_terms(arena, space, extent, weights);
  bool is_even = true;
  TEC_EACH(term, terms) is_even &= term->axes[space->rank - 1].is_even;
  TEC_EACH(row, rows) row->axes[space->rank - 1].is_even = is_even;
  return rows;
}

TecConvolutionPlan tec_plan_convolution(TecArena *arena, const TecSpace *space,
                                        TecKernelTerms terms, TecConvolutionMethod method) {
  if (method == TEC_DIRECTLY || (method == TEC_BY_SIZE && space->rank == 1 && terms.count > 1))
    terms = merged(arena, space, terms);
  bool by_fft = method == TEC_BY_FFT ||
                (method == TEC_BY_SIZE && tec_spectral_cost(space, tec_kernel_extent(terms)) <
                                              tec_filter_cost(space, terms));
  return (TecConvolutionPlan){space, terms, by_fft};
}

// The sum of the squared weights. Taps at both ends that meet on one site add first.
static double power_of(const TecSpace *space, TecKernelTerm term) {
  double power = 1;
  for (size_t axis = 0; axis < space->rank; axis++) {
    const TecTaps *taps = &term.axes[axis];
    double overlap =
        space->circular[axis] && taps->count > space->sites[axis] ? taps->weights[0] : 0;
    power *= tec_dot(taps->weights, taps->weights, taps->count) + 2 * overlap * overlap;
  }
  return power;
}

TecConvolutionPlan tec_plan_smoothing(const TecBlock *block, const TecExpr *sigma, const char *key,
                                      bool keeps_variance) {
  enum { CUTOFF = 5 };
  TecArena *arena = tec_block_arena(block);
  const TecSpace *space = tec_config(block);
  double widths[TEC_MOST_AXES] = {0};
  bool is_valid = tec_read_per_axis(block, sigma, key, space->rank, TEC_NON_NEGATIVE, widths);
  double reach[] = {CUTOFF * widths[0], CUTOFF * widths[1], CUTOFF * widths[2]};
  if (!is_valid || !tec_check_reach(block, key, reach)) return (TecConvolutionPlan){0};
  TecKernelTerm term = tec_gaussian_term(arena, space, 1, widths, reach, true);
  if (keeps_variance)
    term = tec_gaussian_term(arena, space, 1 / sqrt(power_of(space, term)), widths, reach, true);
  TecKernelTerms terms = {0};
  TEC_APPEND(arena, terms, term);
  return tec_plan_convolution(arena, space, terms, TEC_BY_SIZE);
}

struct TecConvolution {
  TecFilter *filter;
  TecSpectral *spectral;
};

TecConvolution *tec_convolution_new(TecInstance *instance, const TecConvolutionPlan *plan) {
  TecConvolution *self = TEC_SELF(instance, TecConvolution);
  if (plan->by_fft) {
    self->spectral = tec_spectral_new(instance, plan->space, plan->terms);
  } else {
    self->filter = tec_filter_new(instance, plan->space, plan->terms);
  }
  return self;
}

void tec_convolution_reload(TecConvolution *convolution) {
  if (convolution->spectral) tec_spectral_reload(convolution->spectral);
}

void tec_convolve(TecConvolution *convolution, const double *in, double *out) {
  if (convolution->spectral) {
    tec_spectral_apply(convolution->spectral, in, out);
  } else {
    tec_filter_apply(convolution->filter, in, out);
  }
}
