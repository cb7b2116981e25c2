#include "tectum/random.h"

#include <Random123/philox.h>
#include <string.h>

#include "tectum/kernel.h"

// The SplitMix64 finaliser (Steele et al. 2014): a bijection that spreads every bit.
static uint64_t mix(uint64_t x) {
  x += 0x9E3779B97F4A7C15U;
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

TecStream tec_stream_from_seed(uint64_t seed) {
  return (TecStream){mix(seed)};
}

TecStream tec_stream_numbered(TecStream parent, uint64_t number) {
  return (TecStream){mix(mix(parent.key) ^ number)};
}

TecStream tec_stream_named(TecStream parent, const char *name) {
  for (; *name; name++) parent.key = mix(parent.key ^ (unsigned char)*name);
  return tec_stream_numbered(parent, 0);
}

// Each lane of a group is one Philox block, whose four words lie a vector apart.
TEC_KERNEL void tec_random_words(TecStream stream, uint64_t counter, size_t first_group,
                                 size_t groups, uint32_t *words) {
  const philox4x32_key_t key = {{(uint32_t)stream.key, (uint32_t)(stream.key >> 32U)}};
  for (size_t group = 0; group < groups; group++) {
    uint32_t *out = words + group * TEC_RANDOM_GROUP;
    uint64_t position = first_group + group;
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < TEC_LANES; lane++) {
      philox4x32_ctr_t block = {{(uint32_t)position * TEC_LANES + lane, (uint32_t)(position >> 29U),
                                 (uint32_t)counter, (uint32_t)(counter >> 32U)}};
      block = philox4x32(block, key);
      for (size_t word = 0; word < 4; word++) out[word * TEC_LANES + lane] = block.v[word];
    }
  }
}

TEC_KERNEL void tec_random_uniform(TecStream stream, uint64_t counter, size_t first, size_t count,
                                   double *values) {
  enum { PER_GROUP = TEC_RANDOM_GROUP / 2 };
  for (size_t done = 0; done < count; done += PER_GROUP) {
    uint32_t words[TEC_RANDOM_GROUP];
    tec_random_words(stream, counter, (first + done) / PER_GROUP, 1, words);
    size_t taken = count - done < PER_GROUP ? count - done : PER_GROUP;
    for (size_t i = 0; i < taken; i++) {
      // 52 bits become the mantissa of a number in [1, 2).
      uint64_t bits = 0x3FF0000000000000U | (uint64_t)words[i] << 20U | words[PER_GROUP + i] >> 12U;
      double number = 0;
      memcpy(&number, &bits, sizeof number);
      values[done + i] = number - (1 - 0x1p-53);
    }
  }
}
