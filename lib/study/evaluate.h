// Runs variants that are chosen as a study goes on, as a search does.
#pragma once

#include "study/outcome.h"

// `base` with the values in the mapping `point` added, and `name` (may be NULL) before its label.
TecVariant tec_variant_at(TecStudy *study, const char *name, const TecVariant *base,
                          const TecNode *point);
// Runs each variant with each of the study's seeds, unless it is stored already. Returns an outcome
// for each, in the study's arena. An invalid variant is not stored, and has one failure with the
// run id 0. NULL as when tec_study_execute is false.
const TecOutcome *tec_study_evaluate(TecStudy *study, TecVariants variants, TecStore *store,
                                     const TecExecution *execution, TecLaunch *launch,
                                     GError **error);
