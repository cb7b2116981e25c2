// Ports and variables that many blocks declare alike.
#pragma once

#include "tectum/instance.h"

#define TEC_SIZE_PARAM(Struct) \
  TEC_PARAM(Struct, size, TEC_SHAPE, .help = "a length or a shape; by default that of the input")

// For a block whose main output has the shape of its main input: `size` is its TEC_SIZE_PARAM.
void tec_declare_size(TecBlock *block, TecShape size);
void tec_pass_shape(TecBlock *block);

// Adds a signal input for each entry, whose value, if any, is its shape.
void tec_add_named_inputs(TecBlock *block, TecEntries inputs, unsigned flags);
// Appends a read-only variable for each entry; their ports start at `first`.
void tec_append_input_variables(const TecBlock *block, TecEntries inputs, size_t first,
                                TecVariables *variables);
// Whether no two variables share a name; reports at `key` if some do.
bool tec_check_distinct(const TecBlock *block, const char *key, TecVariables variables);
// Runs `program` into `result` at the earliest stage that keeps it up to date.
void tec_schedule_formula(TecInstance *instance, const TecProgram *program, const char *purpose,
                          const double *const *variables, double *result);
// Reports each entry that lacks a value or whose name is not among `names`.
void tec_check_entries_name(const TecBlock *block, TecEntries entries, TecNames names);
