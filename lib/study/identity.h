// What tells one model from another.
#pragma once

#include "study/study.h"

// A bound scalar's value, or NULL if it is no constant expression. Reports nothing.
const TecProgram *tec_try_constant(TecReader *reader, const TecNode *scalar, int *time_power);
// Appends a bound node as JSON: constants as numbers in base units, anything else as written.
void tec_write_value_json(GString *out, TecReader *reader, const TecNode *node);
bool tec_same_value(TecReader *reader, const TecNode *a, const TecNode *b);

// How a program is listed among a revision's inputs.
#define TEC_PROGRAM_INPUT "--objective %s"
// Of `NAME=COMMAND` and the files that the command names. NULL if it has another form.
const char *tec_program_digest(TecArena *arena, const char *pair);

// Fills in the study's model text, programs and revision, reporting errors.
void tec_identify_study(TecStudy *study);
// Whether the command line names each program that the plan runs; reports those it lacks.
bool tec_check_programs(const TecStudy *study, const TecPlan *plan, TecDiagnostics *diagnostics);
// Fills in the variant's `model`. Safe from any thread.
void tec_identify_variant(TecStudy *study, TecPlan *plan, TecVariant *variant);
