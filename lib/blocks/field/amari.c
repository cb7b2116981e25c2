#include "blocks/field/amari.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/field/stability.h"
#include "numeric/vecmath.h"
#include "numeric/vector.h"

enum { OUT, ACTIVATION, NEXT, NEXT_ACTIVATION };

// Noise is drawn this many values at a time: for several steps of a small pattern, or for one
// stretch of a large one.
enum { DRAWS = 1024 };

const TecPort tec_amari_inputs[] = {
    {"in", TEC_SIGNAL, TEC_BROADCAST, "stimuli and couplings; a single value boosts every site"},
    {0},
};

const TecPort tec_amari_outputs[] = {
    {"out", TEC_SIGNAL, TEC_ACTIVITY, "the output f(u), between 0 and 1"},
    {"activation", TEC_SIGNAL, TEC_STATE, "the activation u"},
    {"next", TEC_SIGNAL, 0, "the output after this step, for models that update in sequence"},
    {"next_activation", TEC_SIGNAL, 0, "the activation after this step"},
    {0},
};

void tec_amari_declare(TecBlock *block) {
  TecAmari *config = tec_config(block);
  if (!tec_given(block, "tau")) config->tau = tec_in_seconds(block) ? 0.01 : 10;
  if (config->method <= TEC_METHOD_RK4) {
    tec_check_step(block, "tau", config->tau);
    if (tec_given(block, "tolerance"))
      tec_block_error(block, "tolerance", "only an adaptive `method`, such as rkf45, has one");
  }
  if (config->noise > 0 && config->method != TEC_METHOD_EULER)
    tec_block_error(block, "method", "`noise` needs `method: euler`");
  tec_set_input_shape(block, 0, config->shape);
  for (size_t port = OUT; port <= NEXT_ACTIVATION; port++)
    tec_set_output_shape(block, port, config->shape);
}

static bool updates_in_sequence(const TecBlock *block) {
  return tec_output_used(block, NEXT) || tec_output_used(block, NEXT_ACTIVATION);
}

void tec_amari_check(TecBlock *block) {
  TecAmari *config = tec_config(block);
  if (config->initial)
    config->start = tec_block_array(block, config->initial, TEC_NO_VARIABLES, &config->shape);
  if (!updates_in_sequence(block)) return;
  if (config->method != TEC_METHOD_EULER)
    tec_block_error(block, "method",
                    "the outputs `next` and `next_activation` need `method: euler`");
  tec_make_direct(block, 0, NEXT);
  tec_make_direct(block, 0, NEXT_ACTIVATION);
}

typedef struct {
  TecInstance *instance;
  const TecAmari *config;
  const TecClock *clock;
  size_t size, tasks;
  const double *in;
  double *u, *f;
  double *next_u, *next_f;  // next_u is u, unless the block updates in sequence
  double *slope;
  double level;       // the resting level, and what all nodes of a group receive alike
  double rate, kick;  // dt / tau, and the deviation that noise adds in one step
  TecStream stream;
  double *draws;        // DRAWS for each task
  uint64_t drawn_for;   // the batch of steps that a small pattern's draws belong to
  const double *noise;  // this step's for every site, or NULL to draw it stretch by stretch
  TecConvolution *noise_filter;
  double *white, *smooth;
  TecWatch *watch;
} Amari;

// Tasks take whole stretches, so the draws of a site do not depend on how many there are.
static size_t share_start(const Amari *self, size_t task) {
  if (task == 0 || task == self->tasks) return task ? self->size : 0;
  return tec_task_start(self->size / DRAWS, task, self->tasks) * DRAWS;
}

TEC_INLINE void squash(const Amari *self, const double *u, double *f, size_t task) {
  double beta = self->config->beta;
  size_t end = share_start(self, task + 1);
#pragma omp simd
  for (size_t i = share_start(self, task); i < end; i++) f[i] = tec_sigmoid(beta * u[i]);
}

TEC_KERNEL static void emit_share(void *data, size_t task) {
  const Amari *self = data;
  squash(self, self->u, self->f, task);
}

static void emit(void *data) {
  const Amari *self = data;
  tec_parallel(self->instance, self->tasks, emit_share, data);
}

static void update_level(Amari *self) {
  const TecAmari *config = self->config;
  self->level = config->resting_level;
  if (config->mutual != 0) self->level += config->mutual * tec_sum(self->f, self->size);
}

// tau du/dt without noise. The level counts a node's own output among the others', hence `own`.
TEC_INLINE double force(const Amari *self, double own, size_t i) {
  return self->level - self->u[i] + self->in[i] + own * self->f[i];
}

TEC_KERNEL static void step_share(void *data, size_t task) {
  const Amari self = *(const Amari *)data;
  double own = self.config->self_excitation - self.config->mutual;
  double *draws = self.draws + task * DRAWS;
  size_t end = share_start(data, task + 1);
  for (size_t first = share_start(data, task); first < end; first += DRAWS) {
    size_t count = MIN(DRAWS, end - first);
    if (!self.noise && self.kick > 0)
      tec_random_normal(self.stream, self.clock->steps, first, count, draws);
    const double *noise = self.noise ? self.noise + first : draws;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
      self.next_u[first + i] =
          self.u[first + i] + self.rate * force(&self, own, first + i) + self.kick * noise[i];
    }
  }
  if (self.next_f) squash(data, self.next_u, self.next_f, task);
}

static const double *draw_noise(Amari *self) {
  uint64_t step = self->clock->steps;
  if (self->noise_filter) {
    tec_random_normal(self->stream, step, 0, self->size, self->white);
    tec_convolve(self->noise_filter, self->white, self->smooth);
    return self->smooth;
  }
  size_t steps_per_batch = DRAWS / self->size;
  if (steps_per_batch == 0) return NULL;
  uint64_t batch = step / steps_per_batch;
  if (batch != self->drawn_for)
    tec_random_normal(self->stream, batch, 0, steps_per_batch * self->size, self->draws);
  self->drawn_for = batch;
  return self->draws + step % steps_per_batch * self->size;
}

static void step(void *data) {
  Amari *self = data;
  const TecAmari *config = self->config;
  update_level(self);
  tec_watch_step(self->watch, (TecFeedback){self->level, config->self_excitation - config->mutual,
                                            config->beta});
  self->noise = self->kick > 0 ? draw_noise(self) : NULL;
  tec_parallel(self->instance, self->tasks, step_share, self);
}

static void commit(void *data) {
  const Amari *self = data;
  memcpy(self->u, self->next_u, self->size * sizeof(double));
}

TEC_KERNEL static void derive(void *data) {
  update_level(data);
  const Amari self = *(const Amari *)data;
  double own = self.config->self_excitation - self.config->mutual;
  double speed = 1 / self.config->tau;
#pragma omp simd
  for (size_t i = 0; i < self.size; i++) self.slope[i] = speed * force(&self, own, i);
}

// The increment is q sqrt(dt) xi / tau, with times in milliseconds if they have a unit.
static void tune(void *data) {
  Amari *self = data;
  const TecAmari *config = self->config;
  double dt = self->clock->dt * (tec_in_seconds(tec_block(self->instance)) ? 1000 : 1);
  self->kick = config->noise * self->rate / sqrt(dt);
  if (config->noise > 0 && config->method != TEC_METHOD_EULER)
    tec_fail(self->instance, "a phase sets `noise`, which needs `method: euler`");
}

static void schedule(TecInstance *instance, Amari *self) {
  const TecAmari *config = self->config;
  tec_on(instance, TEC_TUNE, tune, self);
  tec_on(instance, TEC_EMIT, emit, self);
  if (config->method != TEC_METHOD_EULER) {
    TecSystemPart *part = TEC_SELF(instance, TecSystemPart);
    self->slope = tec_doubles(instance, self->size);
    *part = (TecSystemPart){self->u, self->slope, self->size};
    tec_integrate(instance, (TecSystem){config->method, config->tolerance, part, 1, derive, self});
  } else if (updates_in_sequence(tec_block(instance))) {
    self->next_u = tec_output(instance, NEXT_ACTIVATION);
    self->next_f = tec_output(instance, NEXT);
    tec_on(instance, TEC_RESPOND, step, self);
    tec_on(instance, TEC_ADVANCE, commit, self);
  } else {
    tec_on(instance, TEC_ADVANCE, step, self);
  }
}

void tec_amari_build(TecInstance *instance) {
  const TecAmari *config = tec_params(instance);
  size_t size = tec_shape_size(config->shape);
  Amari *self = TEC_SELF(instance, Amari);
  *self = (Amari){instance,
                  config,
                  tec_clock(instance),
                  size,
                  tec_task_count(instance, size, TEC_SITES_PER_TASK),
                  tec_input(instance, 0),
                  tec_output(instance, ACTIVATION),
                  tec_output(instance, OUT),
                  .next_u = tec_output(instance, ACTIVATION),
                  .rate = tec_clock(instance)->dt / config->tau,
                  .stream = tec_noise_stream(instance, "noise"),
                  .drawn_for = UINT64_MAX};
  self->watch = tec_watch_new(instance, self->in, self->f, size, self->rate);
  self->draws = tec_doubles(instance, self->tasks * DRAWS);
  if (config->noise_filter.terms.count > 0) {
    self->noise_filter = tec_convolution_new(instance, &config->noise_filter);
    self->white = tec_doubles(instance, size);
    self->smooth = tec_doubles(instance, size);
  }
  const double *start =
      config->start ? tec_evaluate(instance, config->start, "initial", NULL) : NULL;
  for (size_t i = 0; i < size; i++) self->u[i] = start ? start[i] : config->resting_level;
  schedule(instance, self);
}
