// Runs programs. Consecutive element-wise instructions of one length form a strip, which runs a
// chunk at a time, so that its intermediate values never leave the first-level cache.
#include <glib.h>

#include "expr/parts.h"
#include "expr/program.h"
#include "tectum/kernel.h"

enum { CHUNK = 256, OPERANDS = 4 };

// Operand 0 is the result. In a strip, an operand `moves` along with the chunk or stays in place.
typedef struct {
  const TecInstruction *instruction;
  const TecFunction *function;  // NULL unless element-wise
  double *operands[OPERANDS];
  size_t moves[OPERANDS];
  size_t count;
  size_t strip_length;              // in steps, on the first step of a strip
  const double *repeats[OPERANDS];  // single values to spread over `operands` before the strip
  bool strip_repeats;  // on the first step of a strip: whether any of its steps has `repeats`
  TecStream stream;
} Step;

struct TecMachine {
  Step *steps;
  size_t step_count;
  TecMachineSetup setup;
};

// Where a temporary lives, and the steps that first and last touch it.
typedef struct {
  double *memory;
  size_t first, last;
  bool used, is_chunk;
} Temporary;

typedef struct {
  TecArena *arena;
  const TecProgram *program;
  TecMachine *machine;
  Temporary *temporaries;
  TEC_LIST(double *) spare_chunks;
  size_t spare_count;
  bool out_of_memory;
} Layout;

static const TecOperand *operand_of(const TecInstruction *instruction, size_t k) {
  return k == 0 ? &instruction->out : &instruction->in[k - 1];
}

static double *allocate(Layout *layout, size_t count) {
  double *memory = tec_try_alloc_lines(layout->arena, count * sizeof(double));
  layout->out_of_memory |= !memory;
  return memory;
}

static void find_lifetimes(Layout *layout) {
  for (size_t i = 0; i < layout->program->code.count; i++) {
    for (size_t k = 0; k < OPERANDS; k++) {
      const TecOperand *operand = operand_of(&layout->program->code.items[i], k);
      if (operand->storage != TEC_TEMPORARY) continue;
      Temporary *temporary = &layout->temporaries[operand->index];
      if (!temporary->used) temporary->first = i;
      temporary->used = true;
      temporary->last = i;
    }
  }
}

// `strip_end` is the step after the present strip, or 0 outside one.
static double *locate(Layout *layout, const TecOperand *operand, size_t strip_end) {
  const TecMachineSetup *setup = &layout->machine->setup;
  size_t index = operand->index;
  if (operand->storage == TEC_CONSTANT) return (double *)operand->values + operand->offset;
  if (operand->storage == TEC_LIVE) return setup->lives[index] + operand->offset;
  if (operand->storage == TEC_VARIABLE) {
    bool is_result = index == layout->program->variable_count;
    return (is_result ? setup->result : setup->variables[index]) + operand->offset;
  }
  Temporary *temporary = &layout->temporaries[index];
  size_t size = layout->program->temporary_sizes.items[index];
  if (!temporary->memory) {
    temporary->is_chunk =
        temporary->last < strip_end && size >= CHUNK && size == tec_shape_size(operand->shape);
    temporary->memory = temporary->is_chunk && layout->spare_count > 0
                            ? layout->spare_chunks.items[--layout->spare_count]
                            : allocate(layout, temporary->is_chunk ? CHUNK : size);
  }
  return temporary->memory ? temporary->memory + operand->offset : NULL;
}

static void release_chunks(Layout *layout, size_t position) {
  for (size_t k = 1; k < OPERANDS; k++) {
    const TecOperand *operand = operand_of(&layout->program->code.items[position], k);
    if (operand->storage != TEC_TEMPORARY) continue;
    Temporary *temporary = &layout->temporaries[operand->index];
    if (!temporary->is_chunk || temporary->last != position) continue;
    temporary->last = SIZE_MAX;
    if (layout->spare_count == layout->spare_chunks.count) {
      TEC_APPEND(layout->arena, layout->spare_chunks, NULL);
    }
    layout->spare_chunks.items[layout->spare_count++] = temporary->memory;
  }
}

TEC_KERNEL static void spread(double *chunk, double value, size_t count) {
  for (size_t i = 0; i < MIN(count, CHUNK); i++) chunk[i] = value;
}

static void lay_out_step(Layout *layout, size_t position, size_t strip_end) {
  const TecInstruction *instruction = &layout->program->code.items[position];
  Step *step = &layout->machine->steps[position];
  step->instruction = instruction;
  step->function = instruction->function;
  step->count = instruction->count;
  for (size_t k = 0; k < OPERANDS; k++) {
    const TecOperand *operand = operand_of(instruction, k);
    if (!operand->storage) {
      step->operands[k] = step->function ? step->operands[1] : NULL;
      continue;
    }
    double *memory = step->operands[k] = locate(layout, operand, strip_end);
    if (strip_end && tec_shape_size(operand->shape) == 1) {
      step->operands[k] = allocate(layout, MIN(step->count, CHUNK));
      if (layout->out_of_memory) return;
      if (operand->storage == TEC_CONSTANT) spread(step->operands[k], *memory, step->count);
      if (operand->storage != TEC_CONSTANT) step->repeats[k] = memory;
    } else {
      step->moves[k] =
          operand->storage != TEC_TEMPORARY || !layout->temporaries[operand->index].is_chunk;
    }
  }
  release_chunks(layout, position);
}

static size_t find_strip_end(const TecProgram *program, size_t first) {
  const TecInstruction *code = program->code.items;
  size_t end = first;
  while (end < program->code.count && code[end].opcode == TEC_OP_MAP && code[end].count > 1 &&
         code[end].count == code[first].count) {
    end++;
  }
  return end;
}

TecMachine *tec_machine_new(TecArena *arena, const TecProgram *program,
                            const TecMachineSetup *setup) {
  TecMachine *machine = TEC_NEW(arena, TecMachine);
  size_t count = program->code.count;
  *machine = (TecMachine){TEC_NEW_ARRAY(arena, Step, count), count, *setup};
  Layout layout = {arena, program, machine,
                   .temporaries = TEC_NEW_ARRAY(arena, Temporary, program->temporary_sizes.count)};
  find_lifetimes(&layout);
  uint64_t draws = 0;
  for (size_t i = 0, strip_first = 0, strip_end = 0; i < count && !layout.out_of_memory; i++) {
    if (i >= strip_end) {
      strip_first = i;
      strip_end = find_strip_end(program, i);
      machine->steps[i].strip_length = strip_end - i;
    }
    lay_out_step(&layout, i, i < strip_end ? strip_end : 0);
    for (size_t k = 1; k < OPERANDS; k++)
      machine->steps[strip_first].strip_repeats |= machine->steps[i].repeats[k] != NULL;
    if (program->code.items[i].opcode >= TEC_OP_UNIFORM) {
      machine->steps[i].stream = tec_stream_numbered(setup->stream, draws++);
    }
  }
  return layout.out_of_memory ? NULL : machine;
}

// The elements [first, end) of an array.
typedef struct {
  size_t first, end;
} Range;

static void run_strip(const Step *first, Range range) {
  const Step *end = first + first->strip_length;
  for (const Step *step = first; first->strip_repeats && step < end; step++) {
    for (size_t k = 1; k < OPERANDS; k++) {
      if (step->repeats[k]) spread(step->operands[k], *step->repeats[k], range.end - range.first);
    }
  }
  for (size_t at = range.first; at < range.end; at += CHUNK) {
    size_t count = MIN(range.end - at, CHUNK);
    for (const Step *step = first; step < end; step++) {
      double *const *operands = step->operands;
      const size_t *moves = step->moves;
      step->function->vector(count, operands[0] + at * moves[0], operands[1] + at * moves[1],
                             operands[2] + at * moves[2], operands[3] + at * moves[3],
                             &step->instruction->factors);
    }
  }
}

static void run_other(const TecMachineSetup *setup, const Step *step, Range range) {
  const TecInstruction *instruction = step->instruction;
  if (instruction->opcode >= TEC_OP_UNIFORM) {
    size_t first = range.first / TEC_RANDOM_GROUP * TEC_RANDOM_GROUP;
    (instruction->opcode == TEC_OP_UNIFORM ? tec_random_uniform : tec_random_normal)(
        step->stream, *setup->counter, first, range.end - first, step->operands[0] + first);
  } else if (!tec_execute(instruction, step->operands[0], step->operands + 1)) {
    setup->on_fault(setup->context, instruction->place,
                    "an index is out of range or not a whole number");
  }
}

// Instructions of `width` elements run only on `part`.
TEC_INLINE void run(const TecMachine *machine, size_t width, Range part) {
  const Step *end = machine->steps + machine->step_count;
  for (const Step *step = machine->steps; step < end; step++) {
    double *const *operands = step->operands;
    Range range = step->count == width ? part : (Range){0, step->count};
    if (step->strip_length > 0) {
      run_strip(step, range);
      step += step->strip_length - 1;
    } else if (step->function) {
      *operands[0] = step->function->scalar(*operands[1], *operands[2], *operands[3],
                                            &step->instruction->factors);
    } else {
      run_other(&machine->setup, step, range);
    }
  }
}

void tec_machine_run(void *machine) {
  run(machine, 0, (Range){0});
}

void tec_machine_run_part(const TecMachine *machine, size_t width, size_t first, size_t count) {
  run(machine, width, (Range){first, first + count});
}
