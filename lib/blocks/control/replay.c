// Records episodes of a simulated system once, then plays them as a data set: standardised by the
// training episodes alone, which are shuffled anew in each pass.
#include <math.h>
#include <string.h>

#include "blocks/reservoir/phase_names.h"
#include "blocks/signal/ports.h"

enum { IN, TARGET, SIGNALS, RECORDING = SIGNALS };

typedef struct {
  int64_t episodes, tests, steps;
  const char *phase;
  TecNames test_phases;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, episodes, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many training episodes it records"),
    TEC_PARAM(Config, tests, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many test episodes it records after them"),
    TEC_PARAM(Config, steps, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "the length of an episode"),
    TEC_PARAM(Config, phase, TEC_TEXT, .fallback = "record",
              .help = "the phase whose trials it records; each later trial plays one episode"),
    TEC_PARAM(Config, test_phases, TEC_WORDS, .fallback = "test",
              .help = "the phases that are given test episodes"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_set_output_shape(block, RECORDING, TEC_SCALAR);
  tec_export(block, "train_episodes", (double)config->episodes);
  tec_export(block, "test_episodes", (double)config->tests);
  tec_export(block, "episodes", (double)config->episodes + (double)config->tests);
  tec_export(block, "duration", (double)config->steps * tec_dt(block));
}

static void check(TecBlock *block) {
  const Config *config = tec_config(block);
  const char *phase = config->phase;
  tec_check_phase_names(block, "phase", (TecNames){&phase, 1});
  tec_check_phase_names(block, "test_phases", config->test_phases);
  double values = ((double)config->episodes + (double)config->tests) * (double)config->steps *
                  (double)(tec_input_size(block, IN) + tec_input_size(block, TARGET));
  if (values > (double)TEC_MAX_ELEMENTS) {
    tec_block_error(block, "steps", "the recording would be past the limit of %zu values",
                    TEC_MAX_ELEMENTS);
  }
  for (size_t i = 0; i < SIGNALS; i++) tec_set_output_shape(block, i, tec_input_shape(block, i));
}

typedef struct {
  size_t recorded, trained, tested;  // trials so far
  size_t episode;
} Cursor;

typedef struct {
  const double *in;
  double *out, *rows;
  size_t width;
} Track;

typedef struct {
  TecInstance *instance;
  const Config *config;
  const TecClock *clock;
  TecStream stream;
  size_t episodes, tests, steps;
  Track tracks[SIGNALS];
  Cursor *cursor;
  size_t *order;
  double *recording;
} Replay;

static void standardise(const Track *track, size_t training_rows, size_t rows) {
  for (double *column = track->rows; column < track->rows + track->width; column++) {
    double mean = 0;
    double spread = 0;
    for (size_t i = 0; i < training_rows; i++) {
      double offset = column[i * track->width] - mean;
      mean += offset / (double)(i + 1);
      spread += offset * (column[i * track->width] - mean);
    }
    double deviation = spread > 0 ? sqrt(spread / (double)training_rows) : 1;
    for (size_t i = 0; i < rows; i++)
      column[i * track->width] = (column[i * track->width] - mean) / deviation;
  }
}

// One step of a Fisher-Yates shuffle for each trial.
static size_t next_training_episode(const Replay *self) {
  size_t place = self->cursor->trained % self->episodes;
  double draw = 0;
  tec_random_uniform(self->stream, self->cursor->trained++, 0, 1, &draw);
  size_t other = place + (size_t)(draw * (double)(self->episodes - place));
  size_t episode = self->order[other];
  self->order[other] = self->order[place];
  return self->order[place] = episode;
}

static void choose_episode(void *data) {
  const Replay *self = data;
  Cursor *cursor = self->cursor;
  size_t total = self->episodes + self->tests;
  bool is_test = tec_in_any_phase(self->instance, self->config->test_phases);
  *self->recording = tec_in_phase(self->instance, self->config->phase);
  if ((*self->recording != 0) != (cursor->recorded < total)) {
    tec_fail(self->instance,
             "the run must start with exactly %zu trials of the phase `%s`, for `episodes` + "
             "`tests` of %zu steps, but its data %s after %zu",
             total, self->config->phase, self->steps, cursor->recorded < total ? "end" : "go on",
             cursor->recorded);
  } else if (*self->recording != 0) {
    cursor->episode = cursor->recorded;
  } else {
    cursor->episode =
        is_test ? self->episodes + cursor->tested++ % self->tests : next_training_episode(self);
  }
}

static double *present_row(const Replay *self, const Track *track) {
  size_t step = self->clock->steps - self->clock->phase_start;
  size_t row = self->cursor->episode * self->steps + (step < self->steps ? step : self->steps - 1);
  return track->rows + row * track->width;
}

static void play(void *data) {
  const Replay *self = data;
  if (*self->recording != 0) return;
  for (const Track *track = self->tracks; track < self->tracks + SIGNALS; track++)
    memcpy(track->out, present_row(self, track), track->width * sizeof(double));
}

static void record(void *data) {
  const Replay *self = data;
  if (*self->recording == 0) return;
  for (const Track *track = self->tracks; track < self->tracks + SIGNALS; track++)
    memcpy(present_row(self, track), track->in, track->width * sizeof(double));
}

static void close_episode(void *data) {
  const Replay *self = data;
  size_t steps = self->clock->steps - self->clock->phase_start;
  if (steps != self->steps)
    tec_fail(self->instance, "a trial lasted %zu steps, but an episode has %zu", steps,
             self->steps);
  if (*self->recording == 0 || ++self->cursor->recorded < self->episodes + self->tests) return;
  for (const Track *track = self->tracks; track < self->tracks + SIGNALS; track++)
    standardise(track, self->episodes * self->steps, self->cursor->recorded * self->steps);
}

static void build(TecInstance *instance) {
  static const char *const NAMES[SIGNALS] = {"inputs", "targets"};
  const Config *config = tec_params(instance);
  size_t episodes = (size_t)config->episodes;
  Replay *self = TEC_SELF(instance, Replay);
  *self =
      (Replay){instance,
               config,
               tec_clock(instance),
               tec_noise_stream(instance, "order"),
               episodes,
               (size_t)config->tests,
               (size_t)config->steps,
               .cursor = tec_raw_state(instance, "cursor", sizeof(Cursor), TEC_LASTING),
               .order = tec_raw_state(instance, "order", episodes * sizeof(size_t), TEC_LASTING),
               .recording = tec_output(instance, RECORDING)};
  for (size_t i = 0; i < episodes; i++) self->order[i] = i;
  for (size_t i = 0; i < SIGNALS; i++) {
    size_t width = tec_input_size(tec_block(instance), i);
    size_t bytes = (episodes + self->tests) * self->steps * width * sizeof(double);
    self->tracks[i] = (Track){tec_input(instance, i), tec_output(instance, i),
                              tec_raw_state(instance, NAMES[i], bytes, TEC_LASTING), width};
  }
  tec_on(instance, TEC_PHASE_START, choose_episode, self);
  tec_on(instance, TEC_EMIT, play, self);
  tec_on(instance, TEC_ADVANCE, record, self);
  tec_on(instance, TEC_PHASE_END, close_episode, self);
}

const TecBlockType tec_replay_block = {
    "replay",
    "Records episodes of a simulated system, then plays them standardised. Phases can read "
    "`episodes`, `train_episodes`, `test_episodes` and `duration`.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the system's input"},
              {"target", TEC_SIGNAL, TEC_REQUIRED, "the system's output"}),
    TEC_PORTS({"out", TEC_SIGNAL, 0, "the recorded input"},
              {"target", TEC_SIGNAL, 0, "the recorded output"},
              {"recording", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "1 while it records, else 0"}),
    .declare = declare,
    .check = check,
    .build = build,
};
