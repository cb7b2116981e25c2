// out = weight in, element by element.
#include "blocks/signal/ports.h"

typedef struct {
  const TecExpr *weight;
  const TecProgram *weights, *product;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, weight, TEC_EXPRESSION, .required = true, .tunable = true,
              .help = "one factor, or one for each element; draws are made once per seed"),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  TecShape shape = tec_input_shape(block, 0);
  config->weights = tec_block_tunable_array(block, config->weight, &shape);
  TecPlace place = config->weight->place;
  const TecExpr *factors[] = {tec_expr_name(arena, place, "w"), tec_expr_name(arena, place, "x")};
  TecVariable variables[] = {{"w", .shape = shape}, {"x", .shape = shape}};
  config->product = tec_block_formula(block, tec_expr_call(arena, place, "*", factors, 2),
                                      (TecVariables){variables, 2}, &shape);
  tec_pass_shape(block);
}

static void build(TecInstance *instance) {
  static const uint64_t SAME_DRAWS = 0;
  const Config *config = tec_params(instance);
  double *weights = tec_doubles(instance, tec_output_size(tec_block(instance), 0));
  tec_on(instance, TEC_TUNE, tec_machine_run,
         tec_array_machine(instance, config->weights, "weight", NULL, weights, &SAME_DRAWS));
  tec_schedule_formula(instance, config->product, "product",
                       (const double *[]){weights, tec_input(instance, 0)},
                       tec_output(instance, 0));
}

const TecBlockType tec_gain_block = {
    "gain",
    "Scales each element. A `weight` on a connection of signals is one of these.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the signal to scale"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the scaled signal"}),
    .check = check,
    .build = build,
};
