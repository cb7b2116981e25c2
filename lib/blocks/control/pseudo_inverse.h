// The pseudo-inverse that ties a decoder to the feedback that steers it.
#pragma once

#include "blocks/control/tall.h"

// How many doubles of working space a matrix of this size needs.
size_t tec_pseudo_inverse_room(size_t rows, size_t columns);
// Replaces a matrix with at least as many rows as columns by the transpose of its pseudo-inverse.
void tec_pseudo_invert(const TecTall *matrix, double *room);
