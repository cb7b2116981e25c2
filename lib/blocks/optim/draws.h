// One step's random numbers, taken one at a time.
#pragma once

#include "tectum/instance.h"

typedef struct {
  TecStream stream;
  const TecClock *clock;
  size_t group, uniforms_left, normals_left;
  uint32_t uniforms[TEC_RANDOM_GROUP];
  double normals[TEC_RANDOM_GROUP];
} TecDraws;

static inline TecDraws tec_draws(const TecInstance *instance, const char *purpose) {
  return (TecDraws){tec_noise_stream(instance, purpose), tec_clock(instance)};
}

// Call before a step's first draw, so that the draws depend on the step alone.
static inline void tec_draws_begin(TecDraws *draws) {
  draws->group = draws->uniforms_left = draws->normals_left = 0;
}

// Fills whole groups, at least `count` words.
static inline void tec_draw_words(TecDraws *draws, size_t count, uint32_t *words) {
  size_t groups = (count + TEC_RANDOM_GROUP - 1) / TEC_RANDOM_GROUP;
  tec_random_words(draws->stream, draws->clock->steps, draws->group, groups, words);
  draws->group += groups;
}

// On (0, 1), with 32 random bits.
static inline double tec_draw_uniform(TecDraws *draws) {
  if (draws->uniforms_left == 0) {
    tec_draw_words(draws, TEC_RANDOM_GROUP, draws->uniforms);
    draws->uniforms_left = TEC_RANDOM_GROUP;
  }
  return (draws->uniforms[--draws->uniforms_left] + 0.5) * 0x1p-32;
}

// On (-1, 1).
static inline double tec_draw_signed(TecDraws *draws) {
  return 2 * tec_draw_uniform(draws) - 1;
}

static inline double tec_draw_normal(TecDraws *draws) {
  if (draws->normals_left == 0) {
    tec_random_normal(draws->stream, draws->clock->steps, draws->group++ * TEC_RANDOM_GROUP,
                      TEC_RANDOM_GROUP, draws->normals);
    draws->normals_left = TEC_RANDOM_GROUP;
  }
  return draws->normals[--draws->normals_left];
}

static inline size_t tec_draw_below(TecDraws *draws, size_t end) {
  return (size_t)(tec_draw_uniform(draws) * (double)end);
}

// `count` numbers below `end`, all different if there are enough.
static inline void tec_draw_distinct(TecDraws *draws, size_t end, size_t count, size_t *picks) {
  for (size_t i = 0; i < count;) {
    picks[i] = tec_draw_below(draws, end);
    bool is_new = true;
    for (size_t other = 0; other < i; other++) is_new &= picks[other] != picks[i];
    i += is_new || end < count;
  }
}
