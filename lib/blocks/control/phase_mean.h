// The mean of a signal over one phase, which takes effect when a trial of that phase ends.
#pragma once

#include "tectum/instance.h"

#define TEC_MEAN_PHASE_PARAM(Struct)                         \
  TEC_PARAM(Struct, phase, TEC_TEXT, .fallback = "pretrain", \
            .help = "the phase over which means are taken, if learning is on")

// Reports an error at the parameter `key` unless the spec has a phase of this name.
void tec_require_phase(const TecBlock *block, const char *key, const char *name);

// Returns the mean, which is zero at first. `values` must be valid when state advances.
const double *tec_phase_mean(TecInstance *instance, const char *phase, const double *values,
                             size_t count);
