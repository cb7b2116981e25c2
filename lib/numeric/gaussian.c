// Normal deviates by the Box-Muller transform, from 32 bits each: tails reach 6.7 deviations.
#include <stdbool.h>

#include "numeric/vecmath.h"
#include "tectum/random.h"

enum { PAIRS = TEC_RANDOM_GROUP / 2 };

// sin x for |x| <= pi / 4, by its Taylor series; good to 1e-11, finer than the 32-bit angle.
TEC_INLINE double small_sine(double x) {
  double z = x * x;
  double tail = 1.0 / 120 + z * (-1.0 / 5040 + z * (1.0 / 362880 - z * (1.0 / 39916800)));
  return x + x * z * (-1.0 / 6 + z * tail);
}

TEC_INLINE double word_as_double(uint64_t word) {
  return tec_from_bits(word | tec_bits(0x1p52)) - 0x1p52;
}

TEC_INLINE void transform_group(const uint32_t *words, double *values) {
  for (size_t i = 0; i < PAIRS; i++) {
    double radius = sqrt(2 * tec_log_ratio(0x1p32, word_as_double(words[i]) + 0.5));
    // 31 bits give an angle 2x in the right half plane, and the last bit mirrors it.
    uint64_t angle = words[PAIRS + i];
    double sine = small_sine((word_as_double(angle >> 1U) - (0x1p30 - 0.5)) * (M_PI_2 * 0x1p-31));
    double square = sine * sine;
    values[i] = tec_from_bits(tec_bits(radius * (1 - 2 * square)) ^ (angle << 63U));
    values[PAIRS + i] = radius * (2 * sine * sqrt(1 - square));
  }
}

TEC_KERNEL void tec_random_normal(TecStream stream, uint64_t counter, size_t first, size_t count,
                                  double *values) {
  for (size_t done = 0; done < count; done += TEC_RANDOM_GROUP) {
    uint32_t words[TEC_RANDOM_GROUP];
    double spare[TEC_RANDOM_GROUP];
    bool whole = count - done >= TEC_RANDOM_GROUP;
    tec_random_words(stream, counter, (first + done) / TEC_RANDOM_GROUP, 1, words);
    transform_group(words, whole ? values + done : spare);
    if (!whole) memcpy(values + done, spare, (count - done) * sizeof(double));
  }
}
