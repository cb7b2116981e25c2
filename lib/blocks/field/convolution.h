// Convolution over a space: out(x) = sum over d of w(d) in(x - d), with zeros beyond a border.
#pragma once

#include "blocks/field/space.h"

// Weights at the offsets first .. first + count - 1 of one axis.
typedef struct {
  int64_t first;
  size_t count;
  const double *weights;
  bool is_even;  // w(-d) = w(d)
} TecTaps;

// A kernel is a sum of terms, each the outer product of one set of taps per axis.
typedef struct {
  TecTaps axes[TEC_MOST_AXES];
} TecKernelTerm;

typedef TEC_LIST(TecKernelTerm) TecKernelTerms;

// The offsets that a kernel covers on each axis.
typedef struct {
  int64_t first[TEC_MOST_AXES];
  size_t count[TEC_MOST_AXES];
} TecExtent;

// The most weights that a kernel may have along one axis, or written out in full.
enum { TEC_MOST_WEIGHTS = 1 << 22 };

typedef enum { TEC_BY_SIZE, TEC_DIRECTLY, TEC_SEPARABLY, TEC_BY_FFT } TecConvolutionMethod;
#define TEC_CONVOLUTION_METHODS ((const char *const[]){"auto", "direct", "separable", "fft", NULL})

typedef struct {
  const TecSpace *space;
  TecKernelTerms terms;
  bool by_fft;
} TecConvolutionPlan;

// Whether a Gaussian of this reach has few enough taps; reports at `key` if not.
bool tec_check_reach(const TecBlock *block, const char *key, const double *reach);
// amplitude exp(-d^2 / 2 sigma^2) out to `reach` on each axis, both in the space's units. On a ring
// no site counts twice. If `normalised`, the weights sum to the amplitude.
TecKernelTerm tec_gaussian_term(TecArena *arena, const TecSpace *space, double amplitude,
                                const double *sigma, const double *reach, bool normalised);
// A full array of weights, which is borrowed, as one term per row.
TecKernelTerms tec_dense_terms(TecArena *arena, const TecSpace *space, TecExtent extent,
                               const double *weights);
TecExtent tec_kernel_extent(TecKernelTerms terms);
// Adds the terms into a periodic array with these sites, whose first axis has rows `pitch` apart.
void tec_lay_out_kernel(TecKernelTerms terms, const size_t sites[TEC_MOST_AXES], size_t pitch,
                        const int64_t first[TEC_MOST_AXES], double *array);

// TEC_BY_SIZE picks the method with the fewest estimated operations, so alike on every machine.
TecConvolutionPlan tec_plan_convolution(TecArena *arena, const TecSpace *space,
                                        TecKernelTerms terms, TecConvolutionMethod method);

// A Gaussian over the block's space, whose width is the parameter `key`. Its weights sum to 1, or
// their squares do, which keeps the variance of white noise.
TecConvolutionPlan tec_plan_smoothing(const TecBlock *block, const TecExpr *sigma, const char *key,
                                      bool keeps_variance);

typedef struct TecConvolution TecConvolution;

TecConvolution *tec_convolution_new(TecInstance *instance, const TecConvolutionPlan *plan);
// Takes note of new values in the weights of the plan's terms.
void tec_convolution_reload(TecConvolution *convolution);
// `in` and `out` must not overlap.
void tec_convolve(TecConvolution *convolution, const double *in, double *out);
