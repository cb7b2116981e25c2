#include "blocks/reservoir/player.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/reservoir/phase_names.h"

typedef struct {
  uint64_t started;  // episodes, over all passes
  uint64_t episode, step;
} Cursor;

typedef struct {
  uint64_t part;  // TEC_PARTS while nothing plays
  Cursor cursors[TEC_PARTS];
} Position;

typedef struct {
  TecInstance *instance;
  const TecDataConfig *config;
  TecPlaylist playlist;
  Position *position;
  size_t targets;
  double *outputs[TEC_PLAYED_PROGRESS + 1];
  double *mean, *scale;  // NULL unless it standardises
  size_t *order;
  double *chances;
  uint64_t ordered_pass;  // one more than the pass that `order` is for
} Player;

void tec_permute(TecStream stream, uint64_t counter, size_t count, double *chances, size_t *order) {
  tec_random_uniform(stream, counter, 0, count, chances);
  for (size_t i = 0; i < count; i++) {
    size_t other = MIN(i, (size_t)(chances[i] * (double)(i + 1)));
    order[i] = order[other];
    order[other] = i;
  }
}

static const TecEpisode *playing(const Player *self) {
  uint64_t part = self->position->part;
  if (part >= TEC_PARTS) return NULL;
  uint64_t episode = self->position->cursors[part].episode;
  return episode < self->playlist.parts[part].count ? &self->playlist.parts[part].items[episode]
                                                    : NULL;
}

static double channel(const TecEpisode *episode, size_t row, size_t index) {
  return episode
      ->values[row * episode->stride + (episode->inputs ? episode->inputs[index] : index)];
}

static void emit_sample(const Player *self, const TecEpisode *episode, size_t row) {
  double *input = self->outputs[TEC_PLAYED_INPUT];
  double *target = self->outputs[TEC_PLAYED_TARGET];
  for (size_t i = 0; i < self->config->channels; i++) {
    input[i] = channel(episode, row, i);
    if (self->mean) input[i] = (input[i] - self->mean[i]) * self->scale[i];
  }
  const double *later = episode->values + (row + episode->ahead) * episode->stride;
  for (size_t i = 0; i < self->targets; i++)
    target[i] = episode->targets ? later[episode->targets[i]] : i == episode->class;
}

// After its end, an episode shows its last sample.
static void emit(void *data) {
  const Player *self = data;
  const TecEpisode *episode = playing(self);
  size_t hold = self->config->hold_steps;
  uint64_t step = episode ? self->position->cursors[self->position->part].step : 0;
  uint64_t end = episode ? episode->length * hold : 0;
  *self->outputs[TEC_PLAYED_LAST] = step + 1 == end;
  *self->outputs[TEC_PLAYED_DONE] = step >= end;
  *self->outputs[TEC_PLAYED_PROGRESS] = step < end ? (double)(step + 1) / (double)end : 1;
  if (episode) {
    emit_sample(self, episode, MIN(step, end - 1) / hold);
  } else {
    memset(self->outputs[TEC_PLAYED_INPUT], 0, self->config->channels * sizeof(double));
    memset(self->outputs[TEC_PLAYED_TARGET], 0, self->targets * sizeof(double));
  }
}

static void advance(void *data) {
  const Player *self = data;
  const TecEpisode *episode = playing(self);
  uint64_t part = self->position->part;
  if (!episode || self->position->cursors[part].step++ < episode->length * self->config->hold_steps)
    return;
  tec_fail(self->instance,
           "the phase outlasts %s of %zu samples in `%s`; end it with `until: %s.done`",
           self->playlist.resumes ? "the series" : "a case", episode->length, tec_part_names[part],
           tec_block_path(tec_block(self->instance)));
}

static size_t next_episode(Player *self, size_t part) {
  size_t count = self->playlist.parts[part].count;
  uint64_t started = self->position->cursors[part].started++;
  if (part != TEC_TRAIN || !self->playlist.shuffles) return started % count;
  if (self->ordered_pass != started / count + 1) {
    tec_permute(tec_noise_stream(self->instance, "shuffle"), started / count, count, self->chances,
                self->order);
  }
  self->ordered_pass = started / count + 1;
  return self->order[started % count];
}

// A test or validation phase may lie inside a training phase.
static void start_phase(void *data) {
  Player *self = data;
  size_t part = TEC_PARTS;
  for (size_t each = 0; each < TEC_PARTS; each++) {
    if (tec_in_any_phase(self->instance, self->config->during[each])) part = each;
  }
  self->position->part = part;
  if (part == TEC_PARTS) return;
  const TecEpisode *episode = playing(self);
  Cursor *cursor = &self->position->cursors[part];
  if (!episode) {
    tec_fail(self->instance, "it has no %s data for this phase; give `%s` a file, or a `split`",
             tec_part_names[part], tec_part_names[part]);
  } else if (!self->playlist.resumes ||
             cursor->step >= episode->length * self->config->hold_steps) {
    cursor->episode = next_episode(self, part);
    cursor->step = 0;
  }
}

// By the method of Welford (1962). A constant channel is only shifted.
static void fit_scales(Player *self) {
  size_t channels = self->config->channels;
  double *mean = self->mean = tec_state(self->instance, "mean", channels, TEC_LEARNED);
  double *squares = self->scale = tec_state(self->instance, "scale", channels, TEC_LEARNED);
  double count = 0;
  TEC_EACH(episode, self->playlist.parts[TEC_TRAIN]) {
    for (size_t row = 0; row < episode->length; row++) {
      double share = 1 / ++count;
      for (size_t i = 0; i < channels; i++) {
        double offset = channel(episode, row, i) - mean[i];
        mean[i] += share * offset;
        squares[i] += offset * (channel(episode, row, i) - mean[i]);
      }
    }
  }
  for (size_t i = 0; i < channels; i++)
    self->scale[i] = squares[i] > 0 ? 1 / sqrt(squares[i] / count) : 1;
}

void tec_play(TecInstance *instance, TecPlaylist playlist) {
  Player *self = TEC_SELF(instance, Player);
  size_t count = playlist.parts[TEC_TRAIN].count;
  *self = (Player){instance,
                   tec_params(instance),
                   playlist,
                   tec_raw_state(instance, "position", sizeof(Position), TEC_LASTING),
                   tec_output_size(tec_block(instance), TEC_PLAYED_TARGET),
                   .order = tec_buffer(instance, count, sizeof(size_t)),
                   .chances = tec_doubles(instance, count)};
  self->position->part = TEC_PARTS;
  for (size_t port = 0; port < TEC_COUNT(self->outputs); port++)
    self->outputs[port] = tec_output(instance, port);
  if (self->config->standardise) fit_scales(self);
  tec_on(instance, TEC_PHASE_START, start_phase, self);
  tec_on(instance, TEC_EMIT, emit, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}
