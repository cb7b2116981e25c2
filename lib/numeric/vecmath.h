// Elementary functions without branches or tables, so that loops over them vectorise and give the
// same bits on every CPU. Each is accurate to a few units in the last place.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "tectum/kernel.h"

// ln 2 in two parts; the first times any exponent is exact.
#define TEC_LN2_HIGH 0x1.62e42fee00000p-1
#define TEC_LN2_LOW 0x1.a39ef35793c76p-33
// Adding this rounds to a whole number and leaves it in the mantissa's low bits.
#define TEC_ROUNDER 0x1.8p52

TEC_INLINE uint64_t tec_bits(double number) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

TEC_INLINE double tec_from_bits(uint64_t bits) {
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

// Splits x = k ln 2 + r, sets `half_scale` to 2^(k-1) and returns r.
TEC_INLINE double tec_exp_split(double x, double *half_scale) {
  double shifted = x * M_LOG2E + TEC_ROUNDER;
  double k = shifted - TEC_ROUNDER;
  *half_scale = tec_from_bits((tec_bits(shifted) + 1022) << 52U);
  return (x - k * TEC_LN2_HIGH) - k * TEC_LN2_LOW;
}

// The same, but returns e^r - 1 by its Taylor series.
TEC_INLINE double tec_exp_reduce(double x, double *half_scale) {
  double r = tec_exp_split(x, half_scale);
  double r2 = r * r;
  double r4 = r2 * r2;
  double low = (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  double middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  double high =
      (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600 + r * (1.0 / 6227020800));
  return r + r2 * (low + r4 * (middle + r4 * high));
}

// Results below 3e-308 are zero.
TEC_INLINE double tec_exp(double x) {
  double half_scale = 0;
  double excess = tec_exp_reduce(tec_min(710, tec_max(-708.2, x)), &half_scale);
  return (2 + 2 * excess) * half_scale;
}

TEC_INLINE double tec_expm1(double x) {
  double half_scale = 0;
  double excess = tec_exp_reduce(tec_min(710, tec_max(-50, x)), &half_scale);
  return 2 * (excess * half_scale + (half_scale - 0.5));
}

TEC_INLINE double tec_tanh(double x) {
  double excess = tec_expm1(tec_min(40, 2 * fabs(x)));
  return copysign(excess / (excess + 2), x);
}

// The Pade approximant e^r = (even + odd) / (even - odd) shares the sigmoid's division.
// Results below 1e-302 are zero.
TEC_INLINE double tec_sigmoid(double x) {
  double half_scale = 0;
  double r = tec_exp_split(tec_min(710, tec_max(-50, -x)), &half_scale);
  double z = r * r;
  double even = (665280 + z * 75600) + z * z * (840 + z);
  double odd = r * (332640 + z * (10080 + z * 42));
  double below = (even - odd) * 0.5;
  return below / (below + half_scale * (even + odd));
}

// ln(a / b) for positive normal a and b, with one division.
// With a / b = 2^k m and m near 1, ln m = 2 artanh((m - 1) / (m + 1)).
TEC_INLINE double tec_log_ratio(double a, double b) {
  // The difference of the bit patterns is log2(a / b) to within 0.09.
  uint64_t biased = (tec_bits(a) - tec_bits(b) + 0x3FF8000000000000U) >> 52U;
  double k = tec_from_bits(biased | tec_bits(0x1p52)) - (0x1p52 + 1023);
  double scaled = tec_from_bits(tec_bits(a) - ((biased - 1023) << 52U));
  double s = (scaled - b) / (scaled + b);
  double z = s * s;
  double z2 = z * z;
  double z4 = z2 * z2;
  double low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
  double middle = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
  double high = 2.0 / 19 + z * (2.0 / 21);
  return k * M_LN2 + (2 * s + s * z * (low + z4 * (middle + z4 * high)));
}
