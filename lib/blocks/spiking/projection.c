#include "blocks/spiking/projection.h"

#include <math.h>

static const TecParam SHORT_TERM[] = {
    TEC_PARAM(TecShortTerm, use, TEC_NUMBER, .range = TEC_FRACTION, .required = true,
              .help = "the share of its weight that a rested synapse passes on"),
    TEC_PARAM(TecShortTerm, depression, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .help = "the time constant with which used resources recover"),
    TEC_PARAM(TecShortTerm, facilitation, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .help = "the time constant with which the share in use falls back"),
    {0},
};

const TecParam tec_projection_params[] = {
    TEC_PARAM(TecProjection, wiring, TEC_GROUP, .fields = tec_wiring_params, .required = true,
              .help = "which cells are joined, such as `all_to_all` or {probability: 0.1}"),
    TEC_PARAM(TecProjection, weight, TEC_EXPRESSION, .required = true, .tunable = true,
              .help = "a number, a draw, a formula of `i`, `j` and `distance`, a list, or a matrix "
                      "of targets x sources"),
    TEC_PARAM(TecProjection, delay, TEC_EXPRESSION, .unit = TEC_TIME, .fallback = "0",
              .help = "written as `weight` is; delays that differ are rounded to whole steps"),
    TEC_PARAM(TecProjection, short_term, TEC_GROUP, .fields = SHORT_TERM,
              .help = "depression and facilitation (Markram, Wang and Tsodyks 1998)"),
    {0},
};

static void check_weight(const TecBlock *block, TecProjection *config) {
  const TecExpr *weight = config->weight;
  if (weight->has_live && tec_is_learned(block)) {
    tec_block_error(block, "weight", "a phase cannot set weights that a rule learns");
  } else if (weight->has_live && !weight->has_draw) {
    config->weights.program = tec_block_tunable_array(block, weight, &TEC_SCALAR);
  } else if (tec_plan_per_synapse(block, &config->wiring, weight, &config->weights) &&
             config->weights.kind == TEC_SAME &&
             !isfinite(*tec_program_constant(config->weights.program))) {
    tec_block_error(block, "weight", "`weight` must be a finite number");
  }
}

static void check_delay(const TecBlock *block, TecProjection *config) {
  if (!tec_plan_per_synapse(block, &config->wiring, config->delay, &config->delays) ||
      config->delays.kind != TEC_SAME) {
    return;
  }
  double delay = *tec_program_constant(config->delays.program);
  if (delay >= 0 && delay / tec_dt(block) <= TEC_MOST_DELAY_STEPS) {
    tec_whole_steps(block, "delay", delay, &config->delay_steps);
  } else {
    tec_block_error(block, "delay", "`delay` must lie between 0 and a million steps");
  }
}

void tec_projection_check(TecBlock *block) {
  TecProjection *config = tec_config(block);
  TecShape out;
  if (!tec_target_shape(block, &out)) {
    tec_block_error(
        block, NULL,
        "nothing says how many targets these synapses have; give the receiver a `size`");
    return;
  }
  size_t sources = tec_input_size(block, 0);
  if (tec_given(block, "short_term") && config->short_term.use == 0)
    tec_block_error(block, "short_term", "with a `use` of 0 no spike has any effect");
  if (!tec_plan_wiring(block, &config->wiring, sources, tec_shape_size(out))) return;
  check_weight(block, config);
  check_delay(block, config);
  tec_set_output_shape(block, TEC_PROJECTION_OUT, out);
  tec_set_output_shape(block, TEC_PROJECTION_WEIGHTS, TEC_MATRIX(tec_shape_size(out), sources));
}
