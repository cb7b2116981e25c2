// An expression of named inputs.
#include "blocks/signal/ports.h"

typedef struct {
  const TecExpr *value;
  TecEntries inputs;
  TecShape size;
  const TecProgram *program;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, value, TEC_EXPRESSION, .required = true,
              .help = "an expression of the inputs and `t`"),
    TEC_PARAM(Config, inputs, TEC_ENTRIES, .fallback = "x",
              .help = "a list of names, or `name: size` pairs"),
    TEC_PARAM(Config, size, TEC_SHAPE, .help = "a length or shape to broadcast the result to"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_add_named_inputs(block, config->inputs, TEC_DIRECT | TEC_REQUIRED);
  if (config->size.rank > 0) tec_set_output_shape(block, 0, config->size);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecVariables variables = {0};
  tec_append_input_variables(block, config->inputs, 0, &variables);
  if (!tec_check_distinct(block, "inputs", variables)) return;
  config->program = tec_block_formula(block, config->value, variables,
                                      config->size.rank > 0 ? &config->size : NULL);
  if (config->program) tec_set_output_shape(block, 0, tec_program_shape(config->program));
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const double **inputs = tec_buffer(instance, config->inputs.count, sizeof(double *));
  for (size_t i = 0; i < config->inputs.count; i++) inputs[i] = tec_input(instance, i);
  tec_schedule_formula(instance, config->program, "value", inputs, tec_output(instance, 0));
}

const TecBlockType tec_function_block = {
    "function",
    "An expression of named inputs.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the result, in the same step"}),
    .more_ports = "one input for each name in `inputs`",
    .declare = declare,
    .check = check,
    .build = build,
};
