// The mean of a signal over one phase, which takes effect when a trial of that phase ends.
#pragma once

#include "blocks/reservoir/phase_names.h"

#define TEC_MEAN_PHASE_PARAM(Struct)                          \
  TEC_PARAM(Struct, phase, TEC_WORDS, .fallback = "pretrain", \
            .help = "the phases over which means are taken, if learning is on")

// Returns the mean, which is zero at first. `values` must be valid when state advances.
const double *tec_phase_mean(TecInstance *instance, TecNames phase, const double *values,
                             size_t count);
