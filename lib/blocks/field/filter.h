// Convolution by weighted sums of neighbours, one axis at a time.
#pragma once

#include "blocks/field/convolution.h"

typedef struct TecFilter TecFilter;

// In the time of one multiplication and addition.
double tec_filter_cost(const TecSpace *space, TecKernelTerms terms);
TecFilter *tec_filter_new(TecInstance *instance, const TecSpace *space, TecKernelTerms terms);
void tec_filter_apply(TecFilter *self, const double *in, double *out);
