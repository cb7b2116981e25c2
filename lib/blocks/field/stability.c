#include "blocks/field/stability.h"

#include <glib.h>
#include <math.h>

#include "numeric/vector.h"

enum { MOST_OVERSHOOTS = 16, PATIENCE = 24, STEPS_BETWEEN_LOOKS = 200 };
static const double SMALLEST_SWING = 1e-3;

// A step below `limit`, as a spec writes it. A power of ten divides the round durations that a spec
// is likely to have.
static const char *shorter_step(TecArena *arena, const TecBlock *block, double limit) {
  bool in_ms = tec_in_seconds(block);
  return tec_format(arena, "`dt: %g%s`", pow(10, floor(log10(limit * (in_ms ? 1000 : 1) / 4))),
                    in_ms ? " ms" : "");
}

bool tec_check_step(const TecBlock *block, const char *key, double tau) {
  if (tec_dt(block) <= tau * (1 + 1e-12)) return true;
  double scale = tec_in_seconds(block) ? 1000 : 1;
  const char *unit = tec_in_seconds(block) ? " ms" : "";
  return tec_block_error(block, key,
                         "a step of %g%s is too long for `%s` to be stable with a time constant "
                         "of %g%s; %s would do",
                         tec_dt(block) * scale, unit, tec_block_path(block), tau * scale, unit,
                         shorter_step(tec_block_arena(block), block, tau));
}

typedef struct {
  double output, slope;  // the sums of f and of f (1 - f)
  double drive;          // the mean over sites
} Sample;

// A look lasts until PATIENCE steps have passed without an overshoot.
typedef struct {
  uint64_t wait, calm, overshoots;
  Sample last;
  double swing, inhibition;  // in the last step, and at the last overshoot
} Look;

struct TecWatch {
  TecInstance *instance;
  const double *inputs, *outputs;
  size_t count;
  double rate;
  Look *look;
};

TecWatch *tec_watch_new(TecInstance *instance, const double *inputs, const double *outputs,
                        size_t count, double rate) {
  TecWatch *watch = TEC_SELF(instance, TecWatch);
  *watch = (TecWatch){instance, inputs, outputs,
                      count,    rate,   tec_raw_state(instance, "look", sizeof(Look), TEC_DYNAMIC)};
  return watch;
}

static Sample take_sample(const TecWatch *watch, TecFeedback feedback) {
  double output = tec_sum(watch->outputs, watch->count);
  double input = tec_sum(watch->inputs, watch->count) + feedback.own * output;
  return (Sample){output, output - tec_dot(watch->outputs, watch->outputs, watch->count),
                  feedback.level + input / (double)watch->count};
}

// With an inhibition g per unit of output, a step multiplies a deviation by 1 - gain, where
// gain = (dt / tau) g beta sum f (1 - f). Feedback shows the same g each time, and noise does not.
static void compare(Look *look, Sample now, double steepness) {
  double swing = now.output - look->last.output;
  bool turns = swing * look->swing < 0 && fabs(swing) > SMALLEST_SWING;
  look->swing = swing;
  if (!turns) return;
  double inhibition = (look->last.drive - now.drive) / swing;
  // A swing from one flat end of the sigmoid to the other has passed its slope in between.
  double slope = MAX(MAX(now.slope, look->last.slope), fabs(swing) / 4);
  if (!(steepness * inhibition * slope > 2)) return;
  bool is_alike = fabs(inhibition - look->inhibition) < 0.2 * inhibition;
  look->overshoots = is_alike ? look->overshoots + 1 : 1;
  look->inhibition = inhibition;
  look->calm = 0;
}

void tec_watch_step(const TecWatch *watch, TecFeedback feedback) {
  Look *look = watch->look;
  if (look->wait > 0) {
    look->wait--;
    return;
  }
  Sample now = take_sample(watch, feedback);
  if (look->calm > 0) compare(look, now, watch->rate * feedback.beta);
  look->last = now;
  if (look->calm++ == PATIENCE) *look = (Look){STEPS_BETWEEN_LOOKS};
  if (look->overshoots < MOST_OVERSHOOTS) return;
  const TecBlock *block = tec_block(watch->instance);
  tec_fail(watch->instance,
           "its inhibition overshoots again and again, because the step is too long; try %s",
           shorter_step(tec_run_arena(watch->instance), block, tec_dt(block)));
}
