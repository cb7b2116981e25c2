#include "blocks/reservoir/recurrent.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "numeric/spectrum.h"
#include "numeric/vector.h"

// Above this share of entries, reading the zeros is quicker than following indices.
#define DENSEST_SPARSE 0.3
enum { ENTRIES_PER_THREAD = 150000 };

// Sparse rows are stored in slices of TEC_LANES, entry by entry across the slice, and padded with
// zeros to its longest (the SELL format of Kreutzer et al. 2014).
struct TecRecurrent {
  const TecInstance *instance;
  size_t units, tasks;
  const double *dense;  // NULL if sparse
  size_t *starts;       // of each slice, and the end of the last
  double *values;
  uint32_t *senders;
};

typedef double Quad __attribute__((vector_size(4 * sizeof(double))));

typedef struct {
  const TecRecurrent *matrix;
  const double *x;
  double *y;
} Product;

// Vectors are filled from single loads, which is over twice as fast as gather instructions.
TEC_KERNEL static void multiply_sparse(void *data, size_t task) {
  const Product *product = data;
  const TecRecurrent *matrix = product->matrix;
  const double *x = product->x;
  size_t slices = tec_padded(matrix->units) / TEC_LANES;
  size_t end = tec_task_start(slices, task + 1, matrix->tasks);
  for (size_t slice = tec_task_start(slices, task, matrix->tasks); slice < end; slice++) {
    Quad low = {0}, high = {0};
    for (size_t k = matrix->starts[slice]; k < matrix->starts[slice + 1]; k += TEC_LANES) {
      const Quad *values = (const Quad *)(const void *)(matrix->values + k);
      const uint32_t *from = matrix->senders + k;
      low += values[0] * (Quad){x[from[0]], x[from[1]], x[from[2]], x[from[3]]};
      high += values[1] * (Quad){x[from[4]], x[from[5]], x[from[6]], x[from[7]]};
    }
    memcpy(product->y + slice * TEC_LANES, &low, sizeof low);
    memcpy(product->y + slice * TEC_LANES + 4, &high, sizeof high);
  }
}

void tec_recur(const TecRecurrent *matrix, const double *x, double *y) {
  if (matrix->dense) {
    tec_matrix_vector(y, matrix->dense, matrix->units, matrix->units, matrix->units, x);
  } else {
    tec_parallel(matrix->instance, matrix->tasks, multiply_sparse, &(Product){matrix, x, y});
  }
}

static void apply(const void *matrix, const double *x, double *y) {
  tec_recur(matrix, x, y);
}

static TecRecurrent *new_matrix(TecInstance *instance, size_t units) {
  TecRecurrent *matrix = TEC_SELF(instance, TecRecurrent);
  *matrix = (TecRecurrent){instance, .units = units};
  matrix->starts = tec_buffer(instance, tec_padded(units) / TEC_LANES + 1, sizeof(size_t));
  return matrix;
}

// Rows are announced in order. Returns the entries needed so far.
static size_t announce_row(TecRecurrent *matrix, size_t row, size_t length) {
  size_t *start = &matrix->starts[row / TEC_LANES];
  return start[1] = MAX(start[1], start[0] + length * TEC_LANES);
}

static void allocate_entries(TecInstance *instance, TecRecurrent *matrix, size_t count) {
  matrix->tasks = MIN(count / ENTRIES_PER_THREAD + 1, tec_threads(instance));
  matrix->values = tec_doubles(instance, count);
  matrix->senders = tec_buffer(instance, count, sizeof(uint32_t));
}

static void put(TecRecurrent *matrix, size_t row, size_t position, size_t sender, double value) {
  size_t k = matrix->starts[row / TEC_LANES] + position * TEC_LANES + row % TEC_LANES;
  matrix->values[k] = value;
  matrix->senders[k] = (uint32_t)sender;
}

const TecRecurrent *tec_given_recurrent(TecInstance *instance, size_t units, const double *given) {
  TecRecurrent *matrix = new_matrix(instance, units);
  size_t count = 0;
  for (size_t row = 0; row < units; row++) {
    size_t length = 0;
    for (size_t i = 0; i < units; i++) length += given[row * units + i] != 0;
    count = announce_row(matrix, row, length);
  }
  if ((double)count > DENSEST_SPARSE * (double)(units * units)) {
    matrix->dense = given;
    return matrix;
  }
  allocate_entries(instance, matrix, count);
  for (size_t row = 0; row < units; row++) {
    for (size_t i = 0, position = 0; i < units; i++) {
      if (given[row * units + i] != 0) put(matrix, row, position++, i, given[row * units + i]);
    }
  }
  return matrix;
}

const TecRecurrent *tec_draw_recurrent(TecInstance *instance, size_t units, double density,
                                       const char *purpose) {
  size_t length = (size_t)fmax(1, round(density * (double)units));
  bool is_dense = density > DENSEST_SPARSE;
  TecRecurrent *matrix = new_matrix(instance, units);
  size_t count = is_dense ? units * units : 0;
  for (size_t row = 0; !is_dense && row < units; row++) count = announce_row(matrix, row, length);
  if (is_dense) {
    matrix->dense = matrix->values = tec_doubles(instance, count);
  } else {
    allocate_entries(instance, matrix, count);
  }

  TecStream stream = tec_stream(instance, purpose);
  double *chances = tec_doubles(instance, length);
  double *weights = tec_doubles(instance, length);
  size_t *taken_by = tec_buffer(instance, units, sizeof(size_t));
  for (size_t row = 0; row < units; row++) {
    tec_random_uniform(tec_stream_named(stream, "senders"), row, 0, length, chances);
    tec_random_normal(stream, row, 0, length, weights);
    // Floyd's way to draw a subset (Bentley 1987).
    for (size_t k = 0, last = units - length; k < length; k++, last++) {
      size_t sender = (size_t)(chances[k] * (double)(last + 1));
      if (sender > last || taken_by[sender] == row + 1) sender = last;
      taken_by[sender] = row + 1;
      if (is_dense) {
        matrix->values[row * units + sender] = weights[k];
      } else {
        put(matrix, row, k, sender, weights[k]);
      }
    }
  }

  double radius = tec_random_matrix_radius((TecLinearMap){apply, matrix, units});
  if (!(radius > 0)) tec_fail(instance, "there is too little memory to find its spectral radius");
  for (size_t k = 0; k < count; k++) matrix->values[k] /= radius;
  return matrix;
}
