// Hebbian between the feedback and the activity of the step before, whose error the feedback
// answers: W += rate feedback p^T / (floor + |p|^2). Compare FOLLOW (Gilra and Gerstner 2017).
#include <string.h>

#include "blocks/control/local_rule.h"

enum { FEEDBACK, WEIGHTS, PRE };

static const TecParam PARAMS[] = {TEC_LOCAL_RULE_PARAMS("0.6", NULL), {0}};

typedef struct {
  TecLocalRule rule;
  const double *feedback, *pre;
  double *earlier;
} FeedbackHebb;

static void learn(void *data) {
  const FeedbackHebb *self = data;
  tec_local_rule_apply(&self->rule, 1, self->feedback, self->earlier);
}

static void remember(void *data) {
  const FeedbackHebb *self = data;
  memcpy(self->earlier, self->pre, self->rule.weights->source_count * sizeof(double));
}

static void build(TecInstance *instance) {
  FeedbackHebb *self = TEC_SELF(instance, FeedbackHebb);
  self->rule = tec_local_rule(instance);
  self->feedback = tec_input(instance, FEEDBACK);
  self->pre = tec_input(instance, PRE);
  self->earlier = tec_raw_state(instance, "earlier",
                                self->rule.weights->source_count * sizeof(double), TEC_DYNAMIC);
  tec_on(instance, TEC_LEARN, learn, self);
  tec_on(instance, TEC_RESET, remember, self);
}

const TecBlockType tec_feedback_hebb_block = {
    "feedback_hebb",
    "Moves a feedback current into the weights, by its product with the senders' activity.",
    PARAMS,
    sizeof(TecLocalRuleConfig),
    TEC_PORTS({"feedback", TEC_SIGNAL, TEC_REQUIRED, "the push that each receiver gets"},
              TEC_LOCAL_RULE_PORTS),
    .check = tec_local_rule_check,
    .build = build,
};
