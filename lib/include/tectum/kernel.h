// What numerical loops are written with. Results do not depend on the instruction set: nothing is
// contracted to a fused multiply-add, and sums run in a fixed number of lanes.
#pragma once

#include <stddef.h>

// Compiles a function once per instruction set; the loader picks the best for the CPU.
#if defined(__x86_64__) && !defined(__clang__)
#define TEC_KERNEL __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define TEC_KERNEL
#endif

// For helpers of a kernel, which must be compiled inside each of its versions.
#define TEC_INLINE static inline __attribute__((always_inline))

enum { TEC_LANES = 8 };

// `count` rounded up to whole vectors. Arrays from the engine are padded that far with zeros.
TEC_INLINE size_t tec_padded(size_t count) {
  return (count + TEC_LANES - 1) / TEC_LANES * TEC_LANES;
}

TEC_INLINE double tec_sum_lanes(const double lanes[TEC_LANES]) {
  return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
         ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

// These return `b` if either is NaN, as the vector instructions do.
TEC_INLINE double tec_min(double a, double b) {
  return a < b ? a : b;
}

TEC_INLINE double tec_max(double a, double b) {
  return a > b ? a : b;
}
