#include <glib.h>

#include "blocks/reservoir/verdict.h"

enum { MOST_CLASSES = 1000 };

static void check(TecBlock *block) {
  tec_check_verdict(block);
  if (tec_input_size(block, 0) <= MOST_CLASSES) return;
  tec_block_error(block, "of",
                  "%zu classes are past the limit of %d; is the right column the label?",
                  tec_input_size(block, 0), MOST_CLASSES);
}

typedef struct {
  TecInstance *instance;
  TecTally *mistakes;
  double *counts;  // right class x picked class, each with one more for no class
} Confusion;

static void sample(void *data, double t) {
  (void)t;
  const Confusion *self = data;
  TecVerdict verdict = tec_verdict(self->mistakes);
  self->counts[verdict.right * (self->mistakes->size + 1) + verdict.picked]++;
  tec_total_add(self->mistakes->total, !tec_is_correct(self->mistakes, verdict), 1);
}

static const char *class_name(const Confusion *self, size_t class) {
  TecNames names = tec_input_element_names(tec_block(self->instance), 1);
  if (class == self->mistakes->size) return "?";
  return names.count ? names.items[class] : tec_format(tec_run_arena(self->instance), "%zu", class);
}

static double finish(void *data) {
  const Confusion *self = data;
  size_t classes = self->mistakes->size;
  for (size_t right = 0; right <= classes; right++) {
    for (size_t picked = 0; picked <= classes; picked++) {
      double count = self->counts[right * (classes + 1) + picked];
      if (count == 0 && (right == classes || picked == classes)) continue;
      g_autofree char *cell =
          g_strconcat(class_name(self, right), ".", class_name(self, picked), NULL);
      tec_report(self->instance, cell, count);
    }
  }
  return tec_tally_value(self->mistakes);
}

static void build(TecInstance *instance) {
  Confusion *self = TEC_SELF(instance, Confusion);
  *self = (Confusion){instance, .mistakes = tec_tally(instance, NULL, NULL)};
  size_t side = self->mistakes->size + 1;
  self->counts = tec_raw_state(instance, "counts", side * side * sizeof(double), TEC_DYNAMIC);
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}

const TecBlockType tec_confusion_metric = {
    "confusion",
    "The number of samples classified wrongly. It also stores the confusion matrix, as the counts "
    "`NAME.RIGHT.PICKED`.",
    .inputs = TEC_VERDICT_PORTS,
    .check = check,
    .build = build,
};
