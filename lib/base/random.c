#include "tectum/random.h"

#include <Random123/threefry.h>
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

// Each lane of a group is one Threefry block, whose four words lie a vector apart.
TEC_INLINE void fill_groups(TecStream stream, uint64_t counter, uint64_t first, uint32_t groups,
                            uint32_t *words) {
  // `first` is a multiple of `groups`, so the lanes never carry into the high word.
  const threefry4x32_key_t key = {{(uint32_t)stream.key, (uint32_t)(stream.key >> 32U)}};
  uint32_t planes[4][TEC_RANDOM_BATCH / 4];
#pragma GCC unroll 1
  for (uint32_t lane = 0; lane < groups * TEC_LANES; lane++) {
    threefry4x32_ctr_t block = {{(uint32_t)first * TEC_LANES + lane, (uint32_t)(first >> 29U),
                                 (uint32_t)counter, (uint32_t)(counter >> 32U)}};
    block = threefry4x32(block, key);
    for (size_t word = 0; word < 4; word++) planes[word][lane] = block.v[word];
  }
  for (size_t i = 0; i < (size_t)4 * groups; i++)
    memcpy(words + i * TEC_LANES, planes[i % 4] + i / 4 * TEC_LANES, TEC_LANES * sizeof *words);
}

TEC_KERNEL void tec_random_words(TecStream stream, uint64_t counter, size_t first_group,
                                 size_t groups, uint32_t *words) {
  enum { MANY = TEC_RANDOM_BATCH / TEC_RANDOM_GROUP };
  for (size_t done = 0; done < groups;) {
    uint64_t first = first_group + done;
    uint32_t *out = words + done * TEC_RANDOM_GROUP;
    if (first % MANY == 0 && groups - done >= MANY) {
      fill_groups(stream, counter, first, MANY, out);
      done += MANY;
    } else {
      fill_groups(stream, counter, first, 1, out);
      done++;
    }
  }
}

TEC_KERNEL void tec_random_uniform(TecStream stream, uint64_t counter, size_t first, size_t count,
                                   double *values) {
  enum { PER_GROUP = TEC_RANDOM_GROUP / 2, PER_BATCH = TEC_RANDOM_BATCH / 2 };
  uint32_t batch[TEC_RANDOM_BATCH];
  for (size_t done = 0; done < count; done += PER_GROUP) {
    size_t left = count - done;
    if (done % PER_BATCH == 0) {
      size_t groups = ((left < PER_BATCH ? left : PER_BATCH) + PER_GROUP - 1) / PER_GROUP;
      tec_random_words(stream, counter, (first + done) / PER_GROUP, groups, batch);
    }
    const uint32_t *words = batch + 2 * (done % PER_BATCH);
    double spare[PER_GROUP];
    double *out = left < PER_GROUP ? spare : values + done;
#pragma omp simd
    for (size_t i = 0; i < PER_GROUP; i++) {
      // 52 bits become the mantissa of a number in [1, 2).
      uint64_t bits = 0x3FF0000000000000U | (uint64_t)words[i] << 20U | words[PER_GROUP + i] >> 12U;
      union {
        uint64_t bits;
        double value;
      } number = {bits};
      out[i] = number.value - (1 - 0x1p-53);
    }
    if (left < PER_GROUP) memcpy(values + done, spare, left * sizeof *values);
  }
}
