// Counter-based random streams (Threefry4x32-20; Salmon et al. 2011). A draw depends only on its
// stream, counter and element, so neither order nor threads can change it.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t key;
} TecStream;

// Words are made in groups; a range of elements starts at a multiple of this.
enum { TEC_RANDOM_GROUP = 32 };
// Aligned ranges of this many words are the fastest to make.
enum { TEC_RANDOM_BATCH = 256 };

TecStream tec_stream_from_seed(uint64_t seed);
// An independent stream for a name, or for a number.
TecStream tec_stream_named(TecStream parent, const char *name);
TecStream tec_stream_numbered(TecStream parent, uint64_t number);

// Fills `words` with `groups` groups of 32-bit words, starting at group `first_group`.
void tec_random_words(TecStream stream, uint64_t counter, size_t first_group, size_t groups,
                      uint32_t *words);
// Elements [first, first + count), uniform on (0, 1) with 52 random bits.
void tec_random_uniform(TecStream stream, uint64_t counter, size_t first, size_t count,
                        double *values);
// Elements [first, first + count), standard normal.
void tec_random_normal(TecStream stream, uint64_t counter, size_t first, size_t count,
                       double *values);
