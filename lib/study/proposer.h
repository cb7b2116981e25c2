// Runs an optimiser module as a model of its own, whose objective is a function of the caller's.
#pragma once

#include "study/study.h"

// Gives the values of the first of `count` points in the unit cube, and returns how many. The
// search ends once that is fewer than all.
typedef size_t TecAssess(void *context, const double *points, size_t count, double *values);

// `optimiser` is a type, or a mapping with one. NULL after reporting why it does not fit. The plan
// borrows from the study.
TecPlan *tec_plan_proposer(TecStudy *study, const TecNode *optimiser, size_t dimensions);
// NULL, or why the optimiser failed, in `arena`.
const char *tec_run_proposer(TecArena *arena, const TecPlan *plan, uint64_t seed, TecAssess *assess,
                             void *context);
