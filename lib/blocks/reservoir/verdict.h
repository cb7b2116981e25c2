// What the metrics of classification share: the class that scores pick, and the right one.
#pragma once

#include "blocks/metric/tally.h"

#define TEC_VERDICT_PORTS                                                                      \
  TEC_PORTS({"of", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the probe of scores, one a class"}, \
            {"against", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED,                                 \
             "the probe that is 1 for the right class"})

// Either is the number of classes if there is no such class.
typedef struct {
  size_t picked, right;
} TecVerdict;

static inline size_t tec_first_largest(const double *values, size_t count) {
  size_t best = 0;
  for (size_t i = 0; i < count; i++) {
    if (isnan(values[i])) return count;
    if (values[i] > values[best]) best = i;
  }
  return best;
}

static inline TecVerdict tec_verdict(const TecTally *tally) {
  size_t right = tec_first_largest(tally->against, tally->size);
  bool is_known = right < tally->size && tally->against[right] > 0;
  return (TecVerdict){tec_first_largest(tally->of, tally->size), is_known ? right : tally->size};
}

static inline bool tec_is_correct(const TecTally *tally, TecVerdict verdict) {
  return verdict.picked == verdict.right && verdict.right < tally->size;
}

static inline void tec_check_verdict(TecBlock *block) {
  tec_require_same_shape(block);
  if (tec_input_size(block, 0) > 1) return;
  tec_block_error(block, "of",
                  "there is only one class; this metric needs a score for each of two "
                  "or more");
}
