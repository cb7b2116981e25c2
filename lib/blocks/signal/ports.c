#include "blocks/signal/ports.h"

#include <string.h>

void tec_declare_size(TecBlock *block, TecShape size) {
  if (size.rank == 0) return;
  tec_set_input_shape(block, 0, size);
  tec_set_output_shape(block, 0, size);
}

void tec_pass_shape(TecBlock *block) {
  tec_set_output_shape(block, 0, tec_input_shape(block, 0));
}

void tec_add_named_inputs(TecBlock *block, TecEntries inputs, unsigned flags) {
  TEC_EACH(entry, inputs) {
    size_t port = tec_add_input(
        block, (TecPort){entry->name, TEC_SIGNAL, flags, "it is one of the block's `inputs`"});
    TecShape shape;
    if (entry->value && tec_block_shape(block, entry->value, &shape))
      tec_set_input_shape(block, port, shape);
  }
}

void tec_append_input_variables(const TecBlock *block, TecEntries inputs, size_t first,
                                TecVariables *variables) {
  for (size_t i = 0; i < inputs.count; i++) {
    TEC_APPEND(tec_block_arena(block), *variables,
               (TecVariable){inputs.items[i].name, .shape = tec_input_shape(block, first + i)});
  }
}

bool tec_check_distinct(const TecBlock *block, const char *key, TecVariables variables) {
  TEC_EACH(variable, variables) {
    for (const TecVariable *other = variables.items; other < variable; other++) {
      if (strcmp(other->name, variable->name) != 0) continue;
      return tec_block_error(block, key, "`%s` names two things in this block", variable->name);
    }
  }
  return true;
}

void tec_schedule_formula(TecInstance *instance, const TecProgram *program, const char *purpose,
                          const double *const *variables, double *result) {
  TecStage stage = tec_program_varies(program) ? TEC_COMPUTE : TEC_TUNE;
  tec_on(instance, tec_program_draws(program) ? TEC_RESPOND : stage, tec_machine_run,
         tec_machine(instance, program, purpose, variables, result));
}

void tec_check_entries_name(const TecBlock *block, TecEntries entries, TecNames names) {
  TEC_EACH(entry, entries) {
    if (!entry->value) {
      tec_error(tec_block_diagnostics(block), entry->place, "expected `%s: value`", entry->name);
    } else if (tec_names_find(names, entry->name) < 0) {
      tec_error(tec_block_diagnostics(block), entry->place,
                "`%s` is not a variable of this block%s", entry->name,
                tec_suggest(tec_block_arena(block), entry->name, names));
    }
  }
}
