// The output `progress` of an objective: a run's whole history, in a fixed number of doubles.
#pragma once

#include <math.h>
#include <stddef.h>

enum { TEC_TARGETS = 51, TEC_MILESTONES = 30 };

typedef struct {
  double function, instance;  // of BBOB; otherwise 0
  double dimensions, minimum, evaluations, gap;
  // The evaluation that first reached each target, or 0, and the gap just after it.
  double hits[TEC_TARGETS], gaps_at_hits[TEC_TARGETS];
  double gaps_at_milestones[TEC_MILESTONES];
} TecProgress;

// Gaps from 100 down to 1e-8, five to a decade.
static inline double tec_target(size_t index) {
  return pow(10, 2 - (double)index / 5);
}

// 1, 2, 5, 10, 20, ... evaluations.
static inline double tec_milestone(size_t index) {
  static const double LEADING[] = {1, 2, 5};
  size_t decade = index / 3;
  return LEADING[index % 3] * pow(10, (double)decade);
}
