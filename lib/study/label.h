// The label of a variant, such as "slow, neurons=100, bounds=[0, 1]".
#pragma once

#include "tectum/diagnostics.h"

// Its parts, each `name=value` or a variant's name. "default" has none.
TecNames tec_label_parts(TecArena *arena, const char *label);
