// Gram matrices of rows that are padded to whole vectors.
#pragma once

#include <stddef.h>

// As tec_gram_add, for a `stride` of tec_padded(size). It may also write below the diagonal.
void tec_padded_gram_add(double *gram, size_t size, const double *rows, size_t count);
