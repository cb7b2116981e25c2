// Runs points that are chosen as a study goes on, as a search does.
#pragma once

#include "study/outcome.h"

// Each point is a mapping from parameters to values, which replace those of the variant `base`.
// Every point is run with every seed, unless it is stored already, as ordinary runs of the study.
// Returns an outcome for each, in the study's arena. A point that makes the spec invalid is not
// stored, and has one failure with the run id 0. NULL as when tec_study_execute is false.
const TecOutcome *tec_study_evaluate(TecStudy *study, const TecVariant *base,
                                     const TecNode *const *points, size_t count, TecSeeds seeds,
                                     TecStore *store, const TecExecution *execution,
                                     TecLaunch *launch, GError **error);
