// out = in open (1 - shut). Each control is one value or one for each site.
#include "blocks/signal/ports.h"

enum { IN, OPEN, SHUT, INPUTS };

typedef struct {
  const TecProgram *product;
} Config;

static void check(TecBlock *block) {
  static const char *const NAMES[] = {"in", "open", "shut"};
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  TecShape shape = tec_input_shape(block, IN);
  TecPlace nowhere = {0};
  TecVariable variables[INPUTS] = {{NAMES[IN], shape}};
  const TecExpr *product = tec_expr_name(arena, nowhere, NAMES[IN]);
  for (size_t input = OPEN; input < INPUTS; input++) {
    if (tec_shape_size(tec_input_shape(block, input)) > 1) tec_set_input_shape(block, input, shape);
    variables[input] = (TecVariable){NAMES[input], tec_input_shape(block, input)};
    if (!tec_input_connected(block, input)) continue;
    const TecExpr *factor = tec_expr_name(arena, nowhere, NAMES[input]);
    if (input == SHUT) {
      factor = tec_expr_call(arena, nowhere, "-",
                             (const TecExpr *[]){tec_expr_number(arena, nowhere, 1), factor}, 2);
    }
    product = tec_expr_call(arena, nowhere, "*", (const TecExpr *[]){product, factor}, 2);
  }
  if (product->kind == TEC_EXPR_NAME) {
    tec_block_error(block, NULL, "nothing is connected to `%s.open` or `%s.shut`",
                    tec_block_path(block), tec_block_path(block));
    return;
  }
  config->product = tec_block_formula(block, product, (TecVariables){variables, INPUTS}, &shape);
  tec_pass_shape(block);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const double *inputs[] = {tec_input(instance, IN), tec_input(instance, OPEN),
                            tec_input(instance, SHUT)};
  tec_schedule_formula(instance, config->product, "product", inputs, tec_output(instance, 0));
}

const TecBlockType tec_gate_block = {
    "gate",
    "A product gate: passes a pattern while one signal is on and another is off.",
    .size = sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern"},
              {"open", TEC_SIGNAL, TEC_DIRECT | TEC_BROADCAST, "z multiplies it, if connected"},
              {"shut", TEC_SIGNAL, TEC_DIRECT | TEC_BROADCAST, "1 - z multiplies it"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the product"}),
    .check = check,
    .build = build,
};
