// Random points spread more evenly than independent draws, which makes for better decoders.
#pragma once

#include <stdbool.h>

#include "tectum/random.h"

// Fills `count` rows of `dimensions` values: on the unit sphere, or inside the unit ball.
void tec_scatter(TecStream stream, size_t count, size_t dimensions, bool on_surface,
                 double *points);
