// Convolution as a product of spectra, with FFTW.
#pragma once

#include "blocks/field/convolution.h"

typedef struct TecSpectral TecSpectral;

// In the unit of tec_filter_cost.
double tec_spectral_cost(const TecSpace *space, TecExtent extent);
TecSpectral *tec_spectral_new(TecInstance *instance, const TecSpace *space, TecKernelTerms terms);
void tec_spectral_reload(TecSpectral *self);
void tec_spectral_apply(TecSpectral *self, const double *in, double *out);
