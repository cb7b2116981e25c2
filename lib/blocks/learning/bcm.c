// Bienenstock, Cooper and Munro (1982): dw/dt = rate post (post - theta) pre. The threshold slides
// as in Intrator and Cooper (1992): tau_theta dtheta/dt = post^2 / target - theta.
#include <math.h>

#include "blocks/learning/hebbian.h"

typedef struct {
  TecHebbianConfig hebbian;
  double target, tau_theta;
  double keep;
} Config;

static const TecParam PARAMS[] = {
    TEC_HEBBIAN_PARAMS,
    TEC_PARAM(Config, target, TEC_NUMBER, .range = TEC_POSITIVE, .required = true, .tunable = true,
              .help = "the steady activity at which weights stand still"),
    TEC_PARAM(Config, tau_theta, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .fallback = "1 s", .help = "the time constant of the threshold"),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  tec_check_rule(block);
  tec_require_times(block, (const char *const[]){"tau_theta", NULL});
  tec_set_output_shape(block, 0, tec_input_shape(block, TEC_RULE_POST));
  config->keep = exp(-tec_dt(block) / config->tau_theta);
}

static void derive(void *data) {
  const TecHebbian *self = data;
  const Config *config = (const Config *)self->config;
  double *theta = self->own;
  for (size_t i = 0; i < self->weights->target_count; i++) {
    double post = self->post[i];
    self->growth[i] = post * (post - theta[i]);
    theta[i] = config->keep * theta[i] + (1 - config->keep) * post * post / config->target;
  }
}

static void build(TecInstance *instance) {
  tec_build_hebbian(instance, derive)->own = tec_output(instance, 0);
}

const TecBlockType tec_bcm_block = {
    "bcm",
    "Hebbian learning above a sliding threshold and the reverse below it, which makes cells "
    "selective.",
    PARAMS,
    sizeof(Config),
    TEC_HEBBIAN_PORTS,
    TEC_PORTS({"theta", TEC_SIGNAL, TEC_STATE | TEC_KEPT,
               "each target's threshold, which is learned too"}),
    .check = check,
    .build = build,
};
