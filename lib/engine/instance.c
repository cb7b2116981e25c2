// The running side of the block API.
#include <string.h>

#include "engine/engine.h"

const TecBlock *tec_block(const TecInstance *instance) {
  return instance->block;
}

const void *tec_params(const TecInstance *instance) {
  return instance->params;
}

const TecClock *tec_clock(const TecInstance *instance) {
  return tec_domain_of(instance->run, instance->block)->clock;
}

uint64_t tec_structure_seed(const TecRun *run) {
  return run->plan->saved_weights.blocks.count > 0 ? run->plan->saved_weights.seed
                                                   : run->options.seed;
}

static uint64_t block_seed(const TecBlock *block, uint64_t seed) {
  return block->seeding.is_pinned ? block->seeding.seed : seed;
}

uint64_t tec_seed(const TecInstance *instance) {
  return block_seed(instance->block, tec_structure_seed(instance->run));
}

static TecStream block_stream(const TecBlock *block, uint64_t seed, const char *purpose) {
  TecStream root = tec_stream_from_seed(block_seed(block, seed));
  return tec_stream_named(tec_stream_named(root, block->seeding.path), purpose);
}

TecStream tec_stream(const TecInstance *instance, const char *purpose) {
  return block_stream(instance->block, tec_structure_seed(instance->run), purpose);
}

TecStream tec_noise_stream(const TecInstance *instance, const char *purpose) {
  return block_stream(instance->block, instance->run->options.seed, purpose);
}

const char *tec_program_command(TecInstance *instance, const char *name) {
  size_t length = strlen(name);
  for (const char *const *pair = instance->run->options.programs; pair && *pair; pair++) {
    if (strncmp(*pair, name, length) == 0 && (*pair)[length] == '=') return *pair + length + 1;
  }
  tec_fail(instance, "it needs a program: `--objective %s=COMMAND`", name);
  return NULL;
}

void *tec_host_context(const TecInstance *instance) {
  return instance->run->options.host_context;
}

TecArena *tec_run_arena(const TecInstance *instance) {
  return instance->run->arena;
}

bool tec_learning(const TecInstance *instance) {
  return instance->learns;
}

bool tec_in_phase(const TecInstance *instance, const char *name) {
  for (const TecPhase *phase = tec_present_phase(instance->run); phase; phase = phase->parent) {
    if (strcmp(phase->name, name) == 0) return true;
  }
  return false;
}

const double *tec_input(const TecInstance *instance, size_t input) {
  return instance->inputs[input];
}

double *tec_output(const TecInstance *instance, size_t output) {
  return instance->outputs[output];
}

const TecSpikes *tec_input_spikes(const TecInstance *instance, size_t input) {
  return instance->inputs[input];
}

TecSpikes *tec_output_spikes(const TecInstance *instance, size_t output) {
  return instance->outputs[output];
}

const TecBatch *tec_input_batch(const TecInstance *instance, size_t input) {
  return instance->inputs[input];
}

TecBatch *tec_output_batch(const TecInstance *instance, size_t output) {
  return instance->outputs[output];
}

void tec_publish(TecInstance *instance, size_t output, void *published) {
  instance->outputs[output] = published;
}

void *tec_published(const TecInstance *instance, size_t input) {
  if (!tec_input_connected(instance->block, input)) return NULL;
  const TecSocket *owner = instance->block->inputs.items[input]->links.items[0]->from.socket;
  return tec_instance_of(instance->run, owner->block)->outputs[owner->index];
}

void tec_on(TecInstance *instance, TecStage stage, void (*run)(void *self), void *self) {
  TEC_APPEND(instance->run->arena, instance->stages[stage], (TecOp){run, .self = self});
}

void tec_integrate(TecInstance *instance, TecSystem system) {
  TecArena *arena = instance->run->arena;
  system.parts = tec_copy(arena, system.parts, system.part_count * sizeof *system.parts);
  instance->system = tec_copy(arena, &system, sizeof system);
}

void tec_measure(TecInstance *instance, TecMeasure measure) {
  instance->measure = measure;
}

void tec_run_fail(TecRun *run, const char *format, ...) {
  if (run->error) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  run->error = tec_format(run->arena, "%s", text);
}

void tec_fail(TecInstance *instance, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const TecDomain *whole = instance->run->domains;
  tec_run_fail(instance->run, "block `%s` at t = %.12g%s: %s", instance->block->path,
               tec_domain_time(whole, whole->clock->steps), whole->group->in_seconds ? " s" : "",
               text);
}

static const char *locate(TecArena *arena, TecPlace place, const char *message) {
  if (!place.source) return message;
  return tec_format(arena, "%s (%s:%u:%u)", message, place.source->path, place.line, place.column);
}

static void fail_block(void *context, TecPlace place, const char *message) {
  TecInstance *instance = context;
  if (!instance->run->error) tec_fail(instance, "%s", locate(instance->run->arena, place, message));
}

static void fail_run(void *context, TecPlace place, const char *message) {
  TecRun *run = context;
  if (!run->error) tec_run_fail(run, "%s", locate(run->arena, place, message));
}

TecMachine *tec_run_machine(TecRun *run, TecInstance *owner, const TecProgram *program,
                            size_t own_count, TecMachineSetup setup) {
  TecClock *clock = (owner ? tec_domain_of(run, owner->block) : run->domains)->clock;
  double *fields[TEC_CLOCK_VARIABLES] = {&clock->t, &clock->step, &clock->phase_t,
                                         &clock->phase_index, &clock->trial};
  double **variables = TEC_NEW_ARRAY(run->arena, double *, own_count + TEC_CLOCK_VARIABLES);
  for (size_t i = 0; i < own_count; i++) variables[i] = setup.variables[i];
  memcpy(variables + own_count, fields, sizeof fields);
  setup.variables = variables;
  setup.lives = run->lives;
  setup.on_fault = owner ? fail_block : fail_run;
  setup.context = owner ? (void *)owner : run;
  if (!setup.counter) setup.counter = &clock->steps;
  TecMachine *machine = tec_machine_new(run->arena, program, &setup);
  if (!machine) {
    tec_run_fail(run, "there is not enough memory for an expression of `%s`",
                 owner ? owner->block->path : "the run");
    longjmp(run->out_of_memory, 1);
  }
  return machine;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the machine writes to `result`.
TecMachine *tec_machine(TecInstance *instance, const TecProgram *program, const char *purpose,
                        const double *const *variables, double *result) {
  size_t own_count = tec_program_variable_count(program) - TEC_CLOCK_VARIABLES - 1;
  return tec_run_machine(instance->run, instance, program, own_count,
                         (TecMachineSetup){(double *const *)variables, .result = result,
                                           .stream = tec_noise_stream(instance, purpose)});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the machine writes to `result`.
TecMachine *tec_array_machine(TecInstance *instance, const TecProgram *program, const char *purpose,
                              const double *const *variables, double *result,
                              const uint64_t *counter) {
  return tec_run_machine(
      instance->run, instance, program, tec_program_variable_count(program),
      (TecMachineSetup){(double *const *)variables, .result = result,
                        .stream = tec_stream(instance, purpose), .counter = counter});
}

double *tec_evaluate(TecInstance *instance, const TecProgram *program, const char *purpose,
                     const double *const *variables) {
  static const uint64_t ONCE = 0;
  double *result = tec_doubles(instance, tec_shape_size(tec_program_shape(program)));
  tec_machine_run(tec_array_machine(instance, program, purpose, variables, result, &ONCE));
  return result;
}
