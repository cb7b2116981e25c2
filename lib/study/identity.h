// What tells one model from another.
#pragma once

#include "study/study.h"

// Appends a bound node as JSON: constants as numbers in base units, anything else as written.
void tec_write_value_json(GString *out, TecReader *reader, const TecNode *node);
// Fills in the variant's `params` and `digest`.
void tec_identify_variant(TecStudy *study, const char *model_text, TecPlan *plan,
                          TecVariant *variant);
// A revision changes with the model and the parameters' defaults, but not with the study's extent.
const char *tec_identify_revision(TecStudy *study, const char *model_text);
