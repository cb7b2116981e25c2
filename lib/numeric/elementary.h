// The logarithm, sine and cosine of ordinary arguments, without branches, so that loops over them
// vectorise. Each is within two units in the last place.
#pragma once

#include <float.h>
#include <stdbool.h>

#include "numeric/vecmath.h"

TEC_INLINE bool tec_suits_log(double x) {
  return (x >= DBL_MIN) & (x <= DBL_MAX);
}

// With x = 2^k (1 + f) and s = f / (2 + f), ln(1 + f) = 2 artanh s = f - s (f - tail).
TEC_INLINE double tec_log(double x) {
  uint64_t biased = (tec_bits(x) + (tec_bits(1) - tec_bits(M_SQRT1_2))) >> 52U;
  double k = tec_from_bits(biased | tec_bits(0x1p52)) - (0x1p52 + 1023);
  double f = tec_from_bits(tec_bits(x) - ((biased - 1023) << 52U)) - 1;
  double s = f / (2 + f);
  double z = s * s;
  double tail = 0;
#pragma GCC unroll 10
  for (int odd = 21; odd > 1; odd -= 2) tail = z * (tail + 2.0 / odd);
  return k * TEC_LN2_HIGH + (f - (s * (f - tail) - k * TEC_LN2_LOW));
}

TEC_INLINE bool tec_suits_sine(double x) {
  return fabs(x) < 1e6;
}

// sin(x + quarters pi/2). x = k pi/2 + r, with pi/2 in three parts (Cody and Waite 1980).
TEC_INLINE double tec_turned_sine(double x, uint64_t quarters) {
  double shifted = x * M_2_PI + TEC_ROUNDER;
  double k = shifted - TEC_ROUNDER;
  double r = ((x - k * 0x1.921fb544p0) - k * 0x1.0b4611a6p-34) - k * 0x1.3198a2e037073p-69;
  double z = r * r;
  double z2 = z * z;
  double z4 = z2 * z2;
  double odd = ((-1.0 / 6 + z * (1.0 / 120)) + z2 * (-1.0 / 5040 + z * (1.0 / 362880))) +
               z4 * ((-1.0 / 39916800 + z * (1.0 / 6227020800)) +
                     z2 * (-1.0 / 1307674368000 + z * (1.0 / 355687428096000)));
  double even = ((1.0 / 24 + z * (-1.0 / 720)) + z2 * (1.0 / 40320 + z * (-1.0 / 3628800))) +
                z4 * ((1.0 / 479001600 + z * (-1.0 / 87178291200)) + z2 * (1.0 / 20922789888000));
  uint64_t quadrant = tec_bits(shifted) + quarters;
  uint64_t takes_cosine = 0 - (quadrant & 1U);
  uint64_t bits = (tec_bits(1 - (z / 2 - z2 * even)) & takes_cosine) |
                  (tec_bits(copysign(r + r * z * odd, r)) & ~takes_cosine);
  return tec_from_bits(bits ^ (quadrant & 2U) << 62U);
}
