// The claims under `expect`. Each sees a metric as the vector of its values over the seeds.
#pragma once

#include "study/outcome.h"

extern const TecParam tec_expectation_keys[];

// Reads and checks the claims into the study, reporting errors.
void tec_read_expectations(TecStudy *study);
// Judges a claim in every variant it matches. If it fails, `reasons` gets a line for each cause.
bool tec_judge(TecStudy *study, const TecExpectation *expectation, const TecOutcome *outcomes,
               GString *reasons);
