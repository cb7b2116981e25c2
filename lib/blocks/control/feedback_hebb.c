// Hebbian between the feedback and the activity of the step before, whose error the feedback
// answers: W += rate feedback p^T / (floor + |p|^2). Compare FOLLOW (Gilra and Gerstner 2017).
#include <string.h>

#include "blocks/control/local_rule.h"

static const TecParam PARAMS[] = {TEC_LOCAL_RULE_PARAMS("0.6"), {0}};

typedef struct {
  TecLocalRule rule;
  double *earlier;
} FeedbackHebb;

static void learn(void *data) {
  const FeedbackHebb *self = data;
  tec_local_rule_apply(&self->rule, 1, self->earlier);
}

static void remember(void *data) {
  const FeedbackHebb *self = data;
  memcpy(self->earlier, self->rule.pre, self->rule.weights->source_count * sizeof(double));
}

static void build(TecInstance *instance) {
  FeedbackHebb *self = TEC_SELF(instance, FeedbackHebb);
  self->rule = tec_local_rule(instance);
  self->earlier = tec_raw_state(instance, "earlier",
                                self->rule.weights->source_count * sizeof(double), TEC_DYNAMIC);
  tec_on(instance, TEC_LEARN, learn, self);
  tec_on(instance, TEC_RESET, remember, self);
}

const TecBlockType tec_feedback_hebb_block = {
    "feedback_hebb",
    "Moves a feedback current into the weights, by its product with the sources' activity.",
    PARAMS,
    sizeof(TecLocalRuleConfig),
    TEC_LOCAL_RULE_PORTS("feedback", "the push that each target gets"),
    .check = tec_check_rule,
    .build = build,
};
