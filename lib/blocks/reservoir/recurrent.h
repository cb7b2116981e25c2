// The square matrix of a recurrent network, drawn or given, and its product with a vector.
#pragma once

#include "tectum/instance.h"

typedef struct TecRecurrent TecRecurrent;

// Each unit receives normal weights from `density` x `units` distinct random units (at least one).
// The spectral radius is 1.
const TecRecurrent *tec_draw_recurrent(TecInstance *instance, size_t units, double density,
                                       const char *purpose);
// From a whole matrix, receivers x senders, which must outlive it.
const TecRecurrent *tec_given_recurrent(TecInstance *instance, size_t units, const double *given);
// y = W x, where `y` is padded.
void tec_recur(const TecRecurrent *matrix, const double *x, double *y);
