// Bernoulli trials at a cost that follows the successes: the gaps between them are geometric, so
// they are drawn directly (Devroye 1986, chapter X.2).
#pragma once

#include "tectum/kernel.h"
#include "tectum/random.h"

typedef struct {
  TecStream stream;
  uint64_t counter;
  double scale;  // -1 / ln(1 - p)
  size_t drawn;
  uint32_t words[TEC_RANDOM_GROUP], gaps[TEC_RANDOM_GROUP];
} TecTrials;

// `chance` lies in [0, 1].
void tec_trials_set_chance(TecTrials *trials, double chance);
void tec_trials_refill(TecTrials *trials);

// Starts the sequence that the stream has for `counter`.
TEC_INLINE void tec_trials_start(TecTrials *trials, uint64_t counter) {
  trials->counter = counter;
  trials->drawn = 0;
}

TEC_INLINE size_t tec_trials_take(TecTrials *trials) {
  if (trials->drawn % TEC_RANDOM_GROUP == 0) tec_trials_refill(trials);
  return trials->drawn++ % TEC_RANDOM_GROUP;
}

// The failures before the next success; at most 2^30, which is past the end of any array.
TEC_INLINE size_t tec_trials_gap(TecTrials *trials) {
  return trials->gaps[tec_trials_take(trials)];
}

// Uniform on (0, 1), from the same sequence.
TEC_INLINE double tec_trials_uniform(TecTrials *trials) {
  return (trials->words[tec_trials_take(trials)] + 0.5) * 0x1p-32;
}
