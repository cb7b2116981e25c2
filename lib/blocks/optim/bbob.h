// An instance of a noiseless BBOB function (Hansen, Finck, Ros and Auger 2009, INRIA RR-6829).
#pragma once

#include "blocks/optim/problem.h"

typedef struct {
  int function;
  size_t size;
  double minimum;
  double *optimum;  // for functions 20 and 24, the sign of each coordinate
  double *r, *q;    // rotations, transposed
  double *ramp;     // i / (size - 1)
  double *stretch;  // the diagonal of the function's conditioning
  double *weights;  // of the squares in functions 2, 7 and 10
  // Gallagher's peaks: rotated centres and axis weights by row, and logarithms of the heights.
  size_t peaks;
  double *centres, *axes, *heights;
  double *z, *spare;
} TecBbob;

// Draws the instance's constants as the COCO platform does.
TecBbob *tec_bbob_new(TecInstance *instance, int function, int64_t number, size_t size);
