// Fits a quadratic to each window of consecutive points, in coordinates u that give them unit
// covariance. The minimiser is uncertain by about
//   0.7 residual / (least curvature) (1 + |u|^2 / d)
// of the window's own width. If that is small, the search can go there and narrow by as much.
#include "blocks/optim/batch.h"
#include "blocks/optim/quadratic.h"
#include "numeric/small.h"
#include "numeric/vector.h"

enum { POINTS, VALUES, RESTART };
enum { FOCUS, ZOOM };

static const double WEAKEST_ZOOM = 0.3;
static const double STRONGEST_ZOOM = 0.03;

typedef struct {
  int64_t dimensions;
} Config;

static const TecParam PARAMS[] = {TEC_DIMENSIONS_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  int64_t size = ((const Config *)tec_config(block))->dimensions;
  if (!tec_check_dimensions(block, size)) return;
  tec_single_inputs(block, RESTART, RESTART);
  tec_set_output_shape(block, FOCUS, TEC_VECTOR(size));
  tec_single_outputs(block, ZOOM, ZOOM);
}

static void check(TecBlock *block) {
  tec_check_evaluated(block, POINTS, tec_output_size(block, FOCUS));
}

typedef struct {
  const TecBatch *new_points, *new_values;
  const double *restart;
  double *focus, *zoom;
  TecQuadratic *model;
  size_t window;
  size_t *count;            // state
  double *points, *values;  // state
  double *mean, *spread, *minimiser;
} Critic;

// Replaces each point x by u, where x = mean + u spread.
static bool whiten(const Critic *self) {
  size_t size = self->model->size;
  double *end = self->points + self->window * size;
  memset(self->mean, 0, size * sizeof(double));
  for (double *x = self->points; x < end; x += size)
    tec_add_scaled(self->mean, 1 / (double)self->window, x, size);
  for (double *x = self->points; x < end; x += size) tec_add_scaled(x, -1, self->mean, size);
  tec_small_cross(self->spread, self->points, self->points, size, self->window, size);
  for (size_t i = 0; i < size * size; i++) self->spread[i] /= (double)self->window;
  if (tec_small_cholesky(self->spread, size) == 0) return false;
  for (size_t k = 0; k < size; k++) {
    const double *row = self->spread + k * size;
    for (double *x = self->points; x < end; x += size) {
      x[k] /= row[k];
      for (size_t i = k + 1; i < size; i++) x[i] -= x[k] * row[i];
    }
  }
  return true;
}

static void fit(const Critic *self) {
  size_t size = self->model->size;
  if (!whiten(self)) return;
  tec_quadratic_clear(self->model);
  for (size_t row = 0; row < self->window; row++)
    tec_quadratic_add(self->model, self->points + row * size, self->values[row]);
  TecQuadraticFit found = tec_quadratic_minimise(self->model, self->minimiser);
  double reach = tec_dot(self->minimiser, self->minimiser, size) / (double)size;
  double zoom = 0.7 * found.residual / found.curvature * (1 + reach);
  if (!(found.curvature > 0 && zoom < WEAKEST_ZOOM)) return;
  tec_small_product(self->focus, self->minimiser, self->spread, 1, size, size);
  tec_add_scaled(self->focus, 1, self->mean, size);
  for (size_t i = 0; i < size; i++) {
    if (fabs(self->focus[i]) > 1) return;
  }
  *self->zoom = tec_max(zoom, STRONGEST_ZOOM);
}

static void advance(void *data) {
  const Critic *self = data;
  if (*self->restart != 0) *self->count = 0;
  if (self->new_points->count > 0) *self->zoom = 0;
}

static void learn(void *data) {
  const Critic *self = data;
  size_t size = self->model->size;
  for (size_t row = 0; row < tec_paired_rows(self->new_points, self->new_values); row++) {
    if (!isfinite(self->new_values->rows[row])) continue;
    memcpy(self->points + *self->count * size, self->new_points->rows + row * size,
           size * sizeof(double));
    self->values[(*self->count)++] = self->new_values->rows[row];
    if (*self->count < self->window) continue;
    *self->count = 0;
    fit(self);
    return;
  }
}

static void build(TecInstance *instance) {
  size_t size = tec_output_size(tec_block(instance), FOCUS);
  if (size > TEC_MOST_COUPLED_DIMENSIONS) return;
  TecQuadratic *model = tec_quadratic_new(instance, size);
  size_t window = model->terms * 13 / 10 + 4;
  Critic *self = TEC_SELF(instance, Critic);
  *self = (Critic){tec_input_batch(instance, POINTS),
                   tec_input_batch(instance, VALUES),
                   tec_input(instance, RESTART),
                   tec_output(instance, FOCUS),
                   tec_output(instance, ZOOM),
                   model,
                   window,
                   tec_raw_state(instance, "count", sizeof(size_t), TEC_DYNAMIC),
                   tec_raw_state(instance, "window", window * size * sizeof(double), TEC_DYNAMIC),
                   tec_raw_state(instance, "results", window * sizeof(double), TEC_DYNAMIC),
                   tec_doubles(instance, size),
                   tec_doubles(instance, size * size),
                   tec_doubles(instance, size)};
  tec_on(instance, TEC_ADVANCE, advance, self);
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_local_critic_block = {
    "local_critic",
    "Tells a search when its last points lie on a quadratic, and where the bottom is. It is silent "
    "in more than 20 dimensions.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_POINTS_PORT, TEC_VALUES_PORT,
              {"restart", TEC_SIGNAL, 0, "forgets the earlier points when this is not zero"}),
    TEC_PORTS({"focus", TEC_SIGNAL, TEC_STATE, "the quadratic's minimiser"},
              {"zoom", TEC_SIGNAL, TEC_STATE, "the factor to narrow by; 0 if there is no advice"}),
    .declare = declare,
    .check = check,
    .build = build,
};
