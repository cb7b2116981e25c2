// The pattern is embedded in a periodic array whose lengths FFTW is fast at. With several axes,
// neighbouring real columns are transformed as the two parts of one complex column, a cache line
// of them at a time. Rows k and -k of the result then separate into row k of the true spectrum,
// which is transformed, multiplied and transformed back while it is in the cache.
#include "blocks/field/spectral.h"

#include <fftw3.h>
#include <glib.h>
#include <math.h>
#include <string.h>

enum { TILE = TEC_LANES };

struct TecSpectral {
  const TecInstance *instance;
  const TecSpace *space;
  TecKernelTerms terms;
  size_t periods[TEC_MOST_AXES];
  size_t columns, tiles, tile_size;  // columns are the sites of all axes after the first
  size_t row_size;                   // doubles in one row of the spectrum
  // Where each row and column of the periodic array starts in the pattern, or -1 for zeros.
  int64_t *row_sources, *column_sources;
  int64_t *column_targets;  // the same, without the copies that fill the halo of a ring
  double *work;             // tile by tile
  double *spectrum, *kernel;
  size_t tasks, buffer_size;
  double *buffers;  // two for each task
  fftw_plan columns_forth, columns_back, row_forth, row_back;
  const double *in;
  double *out;
  bool is_loading;  // the input is the kernel, whose spectrum is to be kept
};

// The cost of a transform for each of its values; infinite if the length has a large prime factor.
// FFTW is at its best on a length that splits into two of its fixed transforms.
static double cost_per_site(size_t length) {
  static const size_t PRIMES[] = {2, 3, 5, 7};
  static const size_t FIRST[] = {1, 4, 8, 10, 16, 20, 32};
  static const size_t SECOND[] = {1, 2, 3, 4, 5, 7, 8, 10, 14, 16, 20, 32, 64};
  size_t rest = length;
  for (size_t i = 0; i < TEC_COUNT(PRIMES); i++) {
    while (rest % PRIMES[i] == 0) rest /= PRIMES[i];
  }
  if (rest > 1) return INFINITY;
  bool splits = false;
  for (size_t i = 0; i < TEC_COUNT(FIRST); i++) {
    for (size_t j = 0; j < TEC_COUNT(SECOND); j++) splits |= FIRST[i] * SECOND[j] == length;
  }
  double usual = splits ? 22 : 40;
  return usual + (length % 2 ? 12 : 0) + 10 * fmax(0, log2((double)length / 2048));
}

// A ring of a good length is its own period. Otherwise there must be room for the kernel's reach.
static size_t choose_period(const TecSpace *space, TecExtent extent, size_t axis) {
  size_t sites = space->sites[axis];
  if (space->circular[axis] && isfinite(cost_per_site(sites))) return sites;
  size_t behind = (size_t)-extent.first[axis];
  size_t ahead = extent.count[axis] - 1 - behind;
  size_t least = sites + (space->circular[axis] ? behind + ahead : MAX(behind, ahead));
  size_t best = least;
  double best_cost = INFINITY;
  for (size_t length = least; isinf(best_cost) || length < least + MIN(least / 4, 4096); length++) {
    double cost = (double)length * (cost_per_site(length) + 30);
    if (cost >= best_cost) continue;
    best = length;
    best_cost = cost;
  }
  return best;
}

double tec_spectral_cost(const TecSpace *space, TecExtent extent) {
  double size = 1;
  double per_site = 12 * (double)space->rank;
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t period = choose_period(space, extent, axis);
    size *= (double)period;
    per_site += 1.1 * cost_per_site(period);
  }
  return size * per_site + 1000;
}

TEC_INLINE void multiply(double *values, const double *factors, size_t doubles) {
#pragma omp simd
  for (size_t i = 0; i < doubles; i += 2) {
    double real = values[i] * factors[i] - values[i + 1] * factors[i + 1];
    values[i + 1] = values[i] * factors[i + 1] + values[i + 1] * factors[i];
    values[i] = real;
  }
}

// Whether a tile's columns lie side by side in the pattern.
TEC_INLINE bool is_unbroken(const int64_t *columns) {
  bool unbroken = columns[0] >= 0;
  for (size_t i = 1; i < TILE; i++) unbroken &= columns[i] == columns[0] + (int64_t)i;
  return unbroken;
}

TEC_INLINE void gather_tile(const TecSpectral *self, size_t tile, double *buffer) {
  const int64_t *columns = self->column_sources + tile * TILE;
  bool unbroken = is_unbroken(columns);
  for (size_t row = 0; row < self->periods[0]; row++, buffer += TILE) {
    int64_t start = self->row_sources[row];
    if (self->is_loading) {
      memcpy(buffer, self->kernel + (row * self->tiles + tile) * TILE, TILE * sizeof *buffer);
    } else if (start < 0) {
      memset(buffer, 0, TILE * sizeof *buffer);
    } else if (unbroken) {
      memcpy(buffer, self->in + start + columns[0], TILE * sizeof *buffer);
      __builtin_prefetch(self->in + start + columns[0] + TILE, 0, 2);
    } else {
      for (size_t i = 0; i < TILE; i++)
        buffer[i] = columns[i] < 0 ? 0 : self->in[start + columns[i]];
    }
  }
}

TEC_KERNEL static void columns_forth(void *data, size_t task) {
  const TecSpectral *self = data;
  double *buffer = self->buffers + 2 * task * self->buffer_size;
  size_t end = tec_task_start(self->tiles, task + 1, self->tasks);
  for (size_t tile = tec_task_start(self->tiles, task, self->tasks); tile < end; tile++) {
    gather_tile(self, tile, buffer);
    fftw_execute_dft(self->columns_forth, (fftw_complex *)buffer,
                     (fftw_complex *)(self->work + tile * self->tile_size));
  }
}

TEC_KERNEL static void columns_back(void *data, size_t task) {
  const TecSpectral *self = data;
  double *buffer = self->buffers + 2 * task * self->buffer_size;
  size_t end = tec_task_start(self->tiles, task + 1, self->tasks);
  for (size_t tile = tec_task_start(self->tiles, task, self->tasks); tile < end; tile++) {
    const int64_t *columns = self->column_targets + tile * TILE;
    bool is_wanted = false;
    for (size_t i = 0; i < TILE; i++) is_wanted |= columns[i] >= 0;
    if (!is_wanted) continue;
    fftw_execute_dft(self->columns_back, (fftw_complex *)(self->work + tile * self->tile_size),
                     (fftw_complex *)buffer);
    bool unbroken = is_unbroken(columns);
    for (size_t row = 0; row < self->space->sites[0]; row++) {
      double *out = self->out + self->row_sources[row];
      if (unbroken) {
        memcpy(out + columns[0], buffer + row * TILE, TILE * sizeof *out);
        __builtin_prefetch(out + columns[0] + TILE, 1, 2);
      }
      for (size_t i = 0; !unbroken && i < TILE; i++) {
        if (columns[i] >= 0) out[columns[i]] = buffer[row * TILE + i];
      }
    }
  }
}

// With Z the transform of a + ib: 2 A(k) = Z(k) + conj Z(-k) and 2i B(k) = Z(k) - conj Z(-k).
TEC_INLINE void separate(const double *plus, const double *minus, double *restrict row) {
  for (size_t i = 0; i < TILE; i += 2) {
    row[2 * i] = plus[i] + minus[i];
    row[2 * i + 1] = plus[i + 1] - minus[i + 1];
    row[2 * i + 2] = plus[i + 1] + minus[i + 1];
    row[2 * i + 3] = minus[i] - plus[i];
  }
}

// Z(k) = A(k) + i B(k), and Z(-k) = conj A(k) + i conj B(k).
TEC_INLINE void combine(const double *restrict row, double *plus, double *minus) {
  for (size_t i = 0; i < TILE; i += 2) {
    minus[i] = row[2 * i] + row[2 * i + 3];
    minus[i + 1] = row[2 * i + 2] - row[2 * i + 1];
  }
  for (size_t i = 0; i < TILE; i += 2) {
    plus[i] = row[2 * i] - row[2 * i + 3];
    plus[i + 1] = row[2 * i + 1] + row[2 * i + 2];
  }
}

// Keeps a row of the kernel's spectrum, or multiplies by it. The scale undoes the transforms'.
TEC_INLINE void meet_kernel(const TecSpectral *self, size_t k, double *transformed) {
  double *spectrum = self->spectrum + k * self->row_size;
  if (!self->is_loading) {
    multiply(transformed, spectrum, self->row_size);
    return;
  }
  double scale = (self->space->rank > 1 ? 0.25 : 1) / (double)(self->periods[0] * self->columns);
  for (size_t i = 0; i < self->row_size; i++) spectrum[i] = scale * transformed[i];
}

TEC_KERNEL static void filter_rows(void *data, size_t task) {
  const TecSpectral *self = data;
  double *row = self->buffers + 2 * task * self->buffer_size;
  double *transformed = row + self->buffer_size;
  size_t rows = self->periods[0] / 2 + 1;
  size_t end = tec_task_start(rows, task + 1, self->tasks);
  for (size_t k = tec_task_start(rows, task, self->tasks); k < end; k++) {
    double *plus = self->work + k * TILE;
    double *minus = self->work + (self->periods[0] - k) % self->periods[0] * TILE;
    for (size_t tile = 0, at = 0; tile < self->tiles; tile++, at += self->tile_size) {
      separate(plus + at, minus + at, row + 2 * tile * TILE);
      __builtin_prefetch(plus + at + TILE, 0, 2);
      if (k > 0) __builtin_prefetch(minus + at - TILE, 0, 2);
    }
    fftw_execute_dft(self->row_forth, (fftw_complex *)row, (fftw_complex *)transformed);
    meet_kernel(self, k, transformed);
    if (self->is_loading) continue;
    fftw_execute_dft(self->row_back, (fftw_complex *)transformed, (fftw_complex *)row);
    // A column that only pads the last tile must stay empty, or its rounding errors would grow.
    memset(row + 2 * self->columns, 0, 2 * (self->tiles * TILE - self->columns) * sizeof *row);
    for (size_t tile = 0, at = 0; tile < self->tiles; tile++, at += self->tile_size)
      combine(row + 2 * tile * TILE, plus + at, minus + at);
  }
}

TEC_KERNEL static void filter_line(const TecSpectral *self) {
  double *line = self->buffers;
  double *transformed = line + self->buffer_size;
  size_t sites = self->space->size;
  memcpy(line, self->is_loading ? self->kernel : self->in,
         (self->is_loading ? self->periods[0] : sites) * sizeof *line);
  for (size_t i = sites; !self->is_loading && i < self->periods[0]; i++)
    line[i] = self->row_sources[i] < 0 ? 0 : self->in[self->row_sources[i]];
  fftw_execute(self->row_forth);
  meet_kernel(self, 0, transformed);
  if (self->is_loading) return;
  fftw_execute(self->row_back);
  memcpy(self->out, line, sites * sizeof *line);
}

static void transform(TecSpectral *self) {
  if (self->space->rank == 1) {
    filter_line(self);
    return;
  }
  tec_parallel(self->instance, self->tasks, columns_forth, self);
  tec_parallel(self->instance, self->tasks, filter_rows, self);
  if (!self->is_loading) tec_parallel(self->instance, self->tasks, columns_back, self);
}

void tec_spectral_reload(TecSpectral *self) {
  size_t pitch = self->space->rank == 1 ? 1 : self->tiles * TILE;
  memset(self->kernel, 0, self->periods[0] * pitch * sizeof(double));
  tec_lay_out_kernel(self->terms, self->periods, pitch, (int64_t[TEC_MOST_AXES]){0}, self->kernel);
  self->is_loading = true;
  transform(self);
  self->is_loading = false;
}

void tec_spectral_apply(TecSpectral *self, const double *in, double *out) {
  self->in = in;
  self->out = out;
  transform(self);
}

// Past the pattern come the sites that follow its end, and then those that precede its start.
static int64_t source_site(const TecSpectral *self, TecExtent extent, size_t axis, size_t index) {
  bool precedes = (int64_t)index >= (int64_t)self->space->sites[axis] - extent.first[axis];
  return tec_site_at(self->space, axis,
                     (int64_t)index - (precedes ? (int64_t)self->periods[axis] : 0));
}

static void map_sites(TecInstance *instance, TecSpectral *self, TecExtent extent) {
  const size_t *sites = self->space->sites;
  self->row_sources = tec_buffer(instance, self->periods[0], sizeof(int64_t));
  for (size_t row = 0; row < self->periods[0]; row++)
    self->row_sources[row] = source_site(self, extent, 0, row) * (int64_t)(sites[1] * sites[2]);
  self->column_sources = tec_buffer(instance, self->tiles * TILE, sizeof(int64_t));
  self->column_targets = tec_buffer(instance, self->tiles * TILE, sizeof(int64_t));
  for (size_t column = 0; column < self->tiles * TILE; column++) {
    size_t y = column / self->periods[2];
    size_t z = column % self->periods[2];
    int64_t from_y = column < self->columns ? source_site(self, extent, 1, y) : -1;
    int64_t from_z = source_site(self, extent, 2, z);
    int64_t source = from_y < 0 || from_z < 0 ? -1 : from_y * (int64_t)sites[2] + from_z;
    self->column_sources[column] = source;
    self->column_targets[column] = y < sites[1] && z < sites[2] ? source : -1;
  }
}

// FFTW_ESTIMATE times nothing, so every run gets the same plans.
static void make_plans(TecSpectral *self) {
  const unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
  fftw_complex *a = (fftw_complex *)self->buffers;
  fftw_complex *b = (fftw_complex *)(self->buffers + self->buffer_size);
  int lengths[] = {(int)self->periods[0], (int)self->periods[1], (int)self->periods[2]};
  if (self->space->rank == 1) {
    self->row_forth = fftw_plan_dft_r2c_1d(lengths[0], self->buffers, b, flags);
    self->row_back = fftw_plan_dft_c2r_1d(lengths[0], b, self->buffers, flags);
    return;
  }
  enum { PAIRS = TILE / 2 };
  self->columns_forth = fftw_plan_many_dft(1, lengths, PAIRS, a, NULL, PAIRS, 1, b, NULL, PAIRS, 1,
                                           FFTW_FORWARD, flags);
  self->columns_back = fftw_plan_many_dft(1, lengths, PAIRS, b, NULL, PAIRS, 1, a, NULL, PAIRS, 1,
                                          FFTW_BACKWARD, flags);
  self->row_forth = fftw_plan_dft(2, lengths + 1, a, b, FFTW_FORWARD, flags);
  self->row_back = fftw_plan_dft(2, lengths + 1, b, a, FFTW_BACKWARD, flags);
}

static void destroy_plans(void *data) {
  const TecSpectral *self = data;
  fftw_plan plans[] = {self->columns_forth, self->columns_back, self->row_forth, self->row_back};
#pragma omp critical(fftw_planner)
  for (size_t i = 0; i < TEC_COUNT(plans); i++) fftw_destroy_plan(plans[i]);
}

TecSpectral *tec_spectral_new(TecInstance *instance, const TecSpace *space, TecKernelTerms terms) {
  TecSpectral *self = TEC_SELF(instance, TecSpectral);
  *self = (TecSpectral){instance, space, terms, .tasks = 1};
  TecExtent extent = tec_kernel_extent(terms);
  for (size_t axis = 0; axis < TEC_MOST_AXES; axis++)
    self->periods[axis] = choose_period(space, extent, axis);
  size_t rows = self->periods[0];
  self->columns = self->periods[1] * self->periods[2];
  self->tiles = tec_padded(self->columns) / TILE;
  if (space->rank == 1) {
    self->buffer_size = self->row_size = tec_padded(rows + 2);
    self->spectrum = tec_doubles(instance, self->row_size);
    self->kernel = tec_doubles(instance, rows);
  } else {
    // An odd number of cache lines spreads a row's tiles over all of the cache's sets.
    self->tile_size = (rows | 1U) * TILE;
    self->row_size = 2 * self->columns;
    self->buffer_size = MAX(self->tile_size, 2 * self->tiles * TILE);
    self->tasks = tec_task_count(instance, rows * self->columns, TEC_SITES_PER_TASK);
    self->work = tec_doubles(instance, self->tiles * self->tile_size);
    self->spectrum = tec_doubles(instance, (rows / 2 + 1) * self->row_size);
    self->kernel = tec_doubles(instance, rows * self->tiles * TILE);
  }
  self->buffers = tec_doubles(instance, 2 * self->tasks * self->buffer_size);
  map_sites(instance, self, extent);
  // Runs are built side by side, and FFTW's planner is not thread-safe.
#pragma omp critical(fftw_planner)
  make_plans(self);
  tec_arena_defer(tec_run_arena(instance), destroy_plans, self);
  tec_spectral_reload(self);
  return self;
}
