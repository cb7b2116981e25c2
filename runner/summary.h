// What closes a study: its failures, and a table of its variants.
#pragma once

#include "study/search.h"

// `prefix` starts each line.
void print_outcomes(const TecStudy *study, const TecOutcome *outcomes, const char *prefix);
void print_findings(const TecStudy *study, const TecFindings *findings, const char *prefix);
// Returns how many runs failed.
size_t print_failures(const TecStudy *study, const TecOutcome *outcomes);
