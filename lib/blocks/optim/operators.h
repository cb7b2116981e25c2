// The classical search operators, each of which makes one point from a memory of good ones.
#pragma once

#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"

enum { TEC_TABU_LENGTH = 10 };

typedef struct {
  const TecBatch *points, *values;  // the memory, best first; never empty
  const double *best, *centre;
  size_t size;
  double calls;      // the earlier steps in which this operator was chosen
  double *velocity;  // of this row's particle
  double *visited;   // the centres of the tabu operator's last TEC_TABU_LENGTH calls, in a ring
  double *spare;     // room for one point
  TecDraws draws;
} TecOperands;

typedef struct {
  const char *name;  // NULL ends the table
  void (*make)(TecOperands *in, double *x);
  void (*finish)(TecOperands *in);  // after a step's last point; may be NULL
} TecOperator;

extern const TecOperator tec_operators[];
