// u = -K x with K = inverse(R) B^T P, where P solves the Riccati equation of dx/dt = A x + B u.
#include "blocks/control/cost.h"
#include "blocks/signal/ports.h"
#include "numeric/linalg.h"
#include "numeric/riccati.h"
#include "numeric/vector.h"

typedef struct {
  const TecExpr *q, *r, *a, *b;
  double *minus_gain;
} Config;

static const TecParam PARAMS[] = {
    TEC_COST_PARAMS(Config),
    TEC_PARAM(Config, a, TEC_EXPRESSION, .fallback = "-1",
              .help = "A in dx/dt = Ax + Bu; the defaults describe a leaky network's output error"),
    TEC_PARAM(Config, b, TEC_EXPRESSION, .fallback = "1", .help = "B, states x controls"),
    {0},
};

static size_t count_controls(const TecBlock *block, const TecExpr *b, size_t states) {
  const TecProgram *program = tec_block_array(block, b, TEC_NO_VARIABLES, NULL);
  if (!program) return 0;
  TecShape shape = tec_program_shape(program);
  return shape.rank == 2 ? shape.axes[1] : states;
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  size_t n = tec_input_size(block, 0);
  size_t m = count_controls(block, config->b, n);
  TecCost cost = {n, .controls = m};
  if (m == 0 || !tec_read_cost(block, config->q, config->r, &cost)) return;
  const double *a = tec_constant_matrix(block, "a", config->a, n, n);
  const double *b = tec_constant_matrix(block, "b", config->b, n, m);
  if (!a || !b) return;
  double *steer = TEC_NEW_ARRAY(arena, double, (m * n));  // inverse(R) B^T
  for (size_t i = 0; i < m; i++)
    tec_matrix_vector(steer + i * n, b, n, m, m, cost.r_inverse + i * m);
  double *s = TEC_NEW_ARRAY(arena, double, (n * n));
  double *p = TEC_NEW_ARRAY(arena, double, (n * n));
  tec_matrix_product(s, b, steer, n, m, n);
  if (!tec_solve_riccati(n, a, s, cost.q, p)) {
    tec_block_error(block, "a",
                    "no gain is optimal: a motion that does not die out by itself is beyond the "
                    "reach of `b`, or costs nothing in `q`");
    return;
  }
  config->minus_gain = TEC_NEW_ARRAY(arena, double, (m * n));
  tec_matrix_product(config->minus_gain, steer, p, m, n, n);
  for (size_t i = 0; i < m * n; i++) config->minus_gain[i] *= -1;
  tec_set_output_shape(block, 0, TEC_VECTOR(m));
}

typedef struct {
  const double *minus_gain, *state;
  double *control;
  size_t states, controls;
} FixedGain;

static void regulate(void *data) {
  const FixedGain *self = data;
  tec_matrix_vector(self->control, self->minus_gain, self->controls, self->states, self->states,
                    self->state);
}

static void build(TecInstance *instance) {
  const TecBlock *block = tec_block(instance);
  FixedGain *self = TEC_SELF(instance, FixedGain);
  *self = (FixedGain){((const Config *)tec_params(instance))->minus_gain, tec_input(instance, 0),
                      tec_output(instance, 0), tec_input_size(block, 0), tec_output_size(block, 0)};
  tec_on(instance, TEC_COMPUTE, regulate, self);
}

const TecBlockType tec_fixed_gain_block = {
    "fixed_gain",
    "The linear-quadratic regulator: u = -K x, with the gain that is optimal for a linear plant.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"state", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "x, which it steers to zero"}),
    TEC_PORTS({"control", TEC_SIGNAL, TEC_DIRECT, "u"}),
    .check = check,
    .build = build,
};
