#include "blocks/reservoir/verdict.h"

static void sample(void *data, double t) {
  (void)t;
  const TecTally *tally = data;
  tec_total_add(tally->total, tec_is_correct(tally, tec_verdict(tally)), 1);
}

static void build(TecInstance *instance) {
  tec_tally(instance, sample, tec_tally_mean);
}

const TecBlockType tec_accuracy_metric = {
    "accuracy",
    "The share of samples, from 0 to 1, whose highest score is that of the right class.",
    .inputs = TEC_VERDICT_PORTS,
    .check = tec_check_verdict,
    .build = build,
};
