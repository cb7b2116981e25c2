#include "blocks/metric/tally.h"

TecTally *tec_tally(TecInstance *instance, void (*sample)(void *, double),
                    double (*finish)(void *)) {
  const TecBlock *block = tec_block(instance);
  TecTally *tally = TEC_SELF(instance, TecTally);
  *tally = (TecTally){
      tec_input(instance, 0), tec_input_count(block) > 1 ? tec_input(instance, 1) : NULL,
      tec_input_size(block, 0), tec_raw_state(instance, "total", sizeof(TecTotal), TEC_DYNAMIC)};
  tec_measure(instance, (TecMeasure){sample, finish, .self = tally});
  return tally;
}

double tec_tally_value(void *tally) {
  const TecTotal *total = ((const TecTally *)tally)->total;
  return total->count > 0 ? total->value : (double)NAN;
}

double tec_tally_mean(void *tally) {
  return tec_tally_value(tally) / ((const TecTally *)tally)->total->count;
}

double tec_tally_root_mean(void *tally) {
  return sqrt(tec_tally_mean(tally));
}

void tec_tally_squared_errors(void *tally, double t) {
  (void)t;
  const TecTally *self = tally;
  double squares = 0;
  for (size_t i = 0; i < self->size; i++)
    squares += (self->of[i] - self->against[i]) * (self->of[i] - self->against[i]);
  tec_total_add(self->total, squares, self->size);
}

void tec_tally_extreme(const TecTally *tally, double sign) {
  double best = tally->total->count > 0 ? tally->total->value : tally->of[0];
  for (size_t i = 0; i < tally->size; i++) {
    if (sign * tally->of[i] > sign * best || isnan(tally->of[i])) best = tally->of[i];
  }
  *tally->total = (TecTotal){best, .count = 1};
}

void tec_require_single_value(TecBlock *block) {
  if (tec_input_size(block, 0) == 1) return;
  tec_block_error(block, "of",
                  "this metric needs a single value, not %s; pick one, as in `of: \"name[0]\"`",
                  tec_shape_text(tec_block_arena(block), tec_input_shape(block, 0)));
}

void tec_require_same_shape(TecBlock *block) {
  tec_set_input_shape(block, 1, tec_input_shape(block, 0));
}
