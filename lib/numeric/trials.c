#include "numeric/trials.h"

#include "numeric/vecmath.h"

void tec_trials_set_chance(TecTrials *trials, double chance) {
  trials->scale = chance > 0 ? -1 / log1p(-chance) : (double)INFINITY;
}

TEC_KERNEL void tec_trials_refill(TecTrials *trials) {
  tec_random_words(trials->stream, trials->counter, trials->drawn / TEC_RANDOM_GROUP, 1,
                   trials->words);
  double scale = trials->scale;
#pragma omp simd
  for (size_t i = 0; i < TEC_RANDOM_GROUP; i++) {
    double word = (int32_t)trials->words[i] + (0x1p31 + 0.5);
    trials->gaps[i] = (uint32_t)(int32_t)tec_min(tec_log_ratio(0x1p32, word) * scale, 0x1p30);
  }
}
