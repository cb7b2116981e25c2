// NumPy's .npy files (NEP 1), with real numbers of any common type and either order.
#pragma once

#include "data/text.h"
#include "tectum/shape.h"

bool tec_is_npy(const TecSource *source);
// The values, row by row. NULL after noting a problem.
double *tec_read_npy(TecArena *arena, const TecSource *source, TecShape *shape,
                     TecDataProblem *problem);
