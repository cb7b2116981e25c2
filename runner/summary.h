// What closes a study: its failures, and a table of its variants.
#pragma once

#include "study/outcome.h"

// `prefix` starts each line.
void print_outcomes(const TecStudy *study, const TecOutcome *outcomes, const char *prefix);
// Returns how many runs failed.
size_t print_failures(const TecStudy *study, const TecOutcome *outcomes);
