// Parameters that name phases.
#pragma once

#include "tectum/instance.h"

// Whether the spec has them all; reports at `key` each that it lacks.
bool tec_check_phase_names(const TecBlock *block, const char *key, TecNames names);
bool tec_in_any_phase(const TecInstance *instance, TecNames names);
