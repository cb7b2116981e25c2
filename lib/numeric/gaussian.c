// Normal deviates by the Box-Muller transform. A radius and an angle of 31 bits each need no more
// than single precision, which doubles the width of a vector; their product is a double.
// Probabilities are right to about 1e-7. Deviates are never zero, and reach 6.6 deviations.
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "tectum/kernel.h"
#include "tectum/random.h"

enum { PAIRS = TEC_RANDOM_GROUP / 2 };

typedef union {
  float value;
  uint32_t bits;
} Single;

// -2 ln u for u in (0, 1). With u = 2^k m and m near 1, ln m = 2 artanh((m - 1) / (m + 1)).
TEC_INLINE float squared_radius(float u) {
  const uint32_t root_half = 0x3F3504F3;
  uint32_t shifted = (Single){u}.bits + (0x3F800000U - root_half);
  float minus_k = (float)(127 - (int32_t)(shifted >> 23U));
  float m = (Single){.bits = (shifted & 0x7FFFFFU) + root_half}.value;
  float s = (1 - m) / (1 + m);
  float z = s * s;
  float series = (4 + z * (4.0F / 3)) + z * z * (4.0F / 5 + z * (4.0F / 7));
  return minus_k * (float)(2 * M_LN2) + s * series;
}

// The angle x lies within an eighth of a turn of 0. Each word's last bit mirrors the point, which
// covers the circle.
TEC_INLINE void transform_group(const uint32_t *words, double *values) {
#pragma omp simd simdlen(PAIRS)
  for (size_t i = 0; i < PAIRS; i++) {
    uint32_t length = words[i];
    uint32_t angle = words[PAIRS + i];
    float u = ((float)(int32_t)(length >> 1U) + 0.5F) * 0x1.fffffep-32F;
    double radius = (Single){.bits = (Single){sqrtf(squared_radius(u))}.bits | length << 31U}.value;
    float x = (float)(int32_t)(angle | 1U) * (float)(M_PI_4 * 0x1p-31);
    float z = x * x;
    float z2 = z * z;
    float sine =
        x * ((1 - z * (1.0F / 6)) + z2 * (1.0F / 120 - z * (1.0F / 5040) + z2 * (1.0F / 362880)));
    float cosine = (1 - z * 0.5F) + z2 * (1.0F / 24 - z * (1.0F / 720) + z2 * (1.0F / 40320));
    values[i] = radius * (angle & 1U ? sine : cosine);
    values[PAIRS + i] = radius * (angle & 1U ? cosine : sine);
  }
}

TEC_KERNEL void tec_random_normal(TecStream stream, uint64_t counter, size_t first, size_t count,
                                  double *values) {
  uint32_t words[TEC_RANDOM_BATCH];
  for (size_t done = 0; done < count; done += TEC_RANDOM_GROUP) {
    size_t left = count - done;
    if (done % TEC_RANDOM_BATCH == 0) {
      size_t wanted = left < TEC_RANDOM_BATCH ? left : TEC_RANDOM_BATCH;
      tec_random_words(stream, counter, (first + done) / TEC_RANDOM_GROUP,
                       (wanted + TEC_RANDOM_GROUP - 1) / TEC_RANDOM_GROUP, words);
    }
    double spare[TEC_RANDOM_GROUP];
    bool whole = left >= TEC_RANDOM_GROUP;
    transform_group(words + done % TEC_RANDOM_BATCH, whole ? values + done : spare);
    if (!whole) memcpy(values + done, spare, left * sizeof *values);
  }
}
