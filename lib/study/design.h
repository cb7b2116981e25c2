// Which variants and seeds a study has.
#pragma once

#include "study/study.h"

// Each fills its part of the study, reporting errors.
void tec_design_variants(TecStudy *study, const TecNode *grid, const char *const *settings);
void tec_design_seeds(TecStudy *study, const TecNode *seeds);
// Text from the command line as a node, whose errors show `option` and the text. `skip` bytes of
// the text come before the value.
const TecNode *tec_option_node(TecStudy *study, const char *option, const char *text, size_t skip);
// Whether the spec has the parameter that `key` names; reports it if not.
bool tec_check_param_name(TecStudy *study, const TecNode *key);
