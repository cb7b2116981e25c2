// Which variants and seeds a study has.
#pragma once

#include "study/study.h"

// The section `study`. Each is NULL if absent.
typedef struct {
  const TecNode *variants, *grid, *zip, *random, *sobol, *exclude, *seeds, *search;
} TecDesign;

// Each fills its part of the study, reporting errors.
void tec_design_variants(TecStudy *study, const TecDesign *design);
void tec_design_seeds(TecStudy *study, const TecNode *seeds);

// Text from the command line as a node, whose errors show `option` and the text. `skip` bytes of
// the text come before the value.
const TecNode *tec_option_node(TecStudy *study, const char *option, const char *text, size_t skip);
// What a lone `$name` stands for, still unbound; any other node, or NULL, as it is.
const TecNode *tec_follow_param(const TecStudy *study, const TecNode *node);
// Whether the spec has the parameter that `key` names; reports it if not.
bool tec_check_param_name(TecStudy *study, const TecNode *key);
// Whether any named variant gives the parameter a value.
bool tec_some_variant_sets(const TecStudy *study, const char *name);
// Appends ", name=value", without the comma at the start.
void tec_label_add(GString *label, const char *name, const TecNode *value);
