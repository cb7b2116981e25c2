// A pass copies a line, with the halo that the taps reach, into a buffer and filters it there.
// Along any axis but the last, a vector of neighbouring lines goes through together.
#include "blocks/field/filter.h"

#include <glib.h>
#include <string.h>

#include "blocks/field/tasks.h"

// Outputs are computed in blocks of this many, whose sums stay in registers.
enum { BLOCK = 4 * TEC_LANES };

struct TecFilter {
  const TecInstance *instance;
  const TecSpace *space;
  TecKernelTerms terms;
  size_t tasks, buffer_size;
  double *buffers;  // two for each task
  double *between;  // the pattern between passes
  // The pass under way.
  const TecTaps *taps;
  size_t axis;
  const double *in;
  double *out;
  bool adds;
};

double tec_filter_cost(const TecSpace *space, TecKernelTerms terms) {
  enum { COPYING = 12 };
  double per_site = 0;
  TEC_EACH(term, terms) {
    for (size_t axis = 0; axis < space->rank; axis++)
      per_site += COPYING + (double)term->axes[axis].count * (term->axes[axis].is_even ? 0.8 : 1);
  }
  return per_site * (double)space->size;
}

// out[i] = sum over k of w[k] line[i + (count - 1 - k) stride], for `width` outputs.
TEC_INLINE void filter_block(const TecTaps *taps, const double *line, size_t stride, size_t width,
                             double *out) {
  double sums[BLOCK] = {0};
  const double *high = line + (taps->count - 1) * stride;
  size_t pairs = taps->is_even ? taps->count / 2 : 0;
  for (size_t k = 0; k < pairs; k++, line += stride, high -= stride) {
#pragma omp simd
    for (size_t i = 0; i < width; i++) sums[i] += taps->weights[k] * (line[i] + high[i]);
  }
  for (size_t k = pairs; k < taps->count - pairs; k++, high -= stride) {
#pragma omp simd
    for (size_t i = 0; i < width; i++) sums[i] += taps->weights[k] * high[i];
  }
  memcpy(out, sums, width * sizeof *out);
}

// Fills whole blocks, so it reads and writes a little past `count`.
TEC_INLINE void filter_line(const TecTaps *taps, const double *line, size_t stride, size_t count,
                            double *out) {
  size_t i = 0;
  for (; i + TEC_LANES < count; i += BLOCK) filter_block(taps, line + i, stride, BLOCK, out + i);
  if (i < count) filter_block(taps, line + i, stride, TEC_LANES, out + i);
}

TEC_INLINE void store(const TecFilter *self, double *out, const double *values, size_t count) {
  if (self->adds) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) out[i] += values[i];
  } else {
    memcpy(out, values, count * sizeof *out);
  }
}

// The index of the site that the buffer starts with.
TEC_INLINE int64_t halo_start(const TecTaps *taps) {
  return -(taps->first + (int64_t)taps->count - 1);
}

TEC_INLINE void filter_row(const TecFilter *self, size_t row, double *line, double *result) {
  size_t sites = self->space->sites[self->axis];
  size_t length = sites + self->taps->count - 1;
  for (size_t done = 0, run = 0; done < length; done += run) {
    int64_t index = halo_start(self->taps) + (int64_t)done;
    int64_t site = tec_site_at(self->space, self->axis, index);
    if (site < 0) {
      run = index < 0 ? MIN(length - done, (size_t)-index) : length - done;
      memset(line + done, 0, run * sizeof *line);
    } else {
      run = MIN(length - done, sites - (size_t)site);
      memcpy(line + done, self->in + row * sites + site, run * sizeof *line);
    }
  }
  filter_line(self->taps, line, 1, sites, result);
  store(self, self->out + row * sites, result, sites);
}

// `width` lines that start at `offset`, and whose sites lie `stride` apart.
TEC_INLINE void filter_columns(const TecFilter *self, size_t offset, size_t stride, size_t width,
                               double *line, double *result) {
  size_t sites = self->space->sites[self->axis];
  for (size_t i = 0; i < sites + self->taps->count - 1; i++) {
    int64_t site = tec_site_at(self->space, self->axis, halo_start(self->taps) + (int64_t)i);
    const double *from = self->in + offset + (size_t)MAX(site, 0) * stride;
    if (site < 0) {
      memset(line + i * TEC_LANES, 0, TEC_LANES * sizeof *line);
    } else {
      memcpy(line + i * TEC_LANES, from, width * sizeof *line);
    }
  }
  filter_line(self->taps, line, TEC_LANES, sites * TEC_LANES, result);
  for (size_t i = 0; i < sites; i++)
    store(self, self->out + offset + i * stride, result + i * TEC_LANES, width);
}

TEC_KERNEL static void filter_share(void *data, size_t task) {
  const TecFilter *self = data;
  const TecSpace *space = self->space;
  double *line = self->buffers + 2 * task * self->buffer_size;
  double *result = line + self->buffer_size;
  size_t stride = 1;
  for (size_t axis = self->axis + 1; axis < space->rank; axis++) stride *= space->sites[axis];
  size_t slab = stride * space->sites[self->axis];
  size_t tiles = tec_padded(stride) / TEC_LANES;
  size_t items = space->size / slab * tiles;
  size_t end = tec_task_start(items, task + 1, self->tasks);
  for (size_t item = tec_task_start(items, task, self->tasks); item < end; item++) {
    size_t column = item % tiles * TEC_LANES;
    size_t offset = item / tiles * slab + column;
    if (stride == 1) {
      filter_row(self, item, line, result);
    } else if (column + TEC_LANES <= stride) {
      filter_columns(self, offset, stride, TEC_LANES, line, result);
    } else {
      filter_columns(self, offset, stride, stride - column, line, result);
    }
  }
}

TecFilter *tec_filter_new(TecInstance *instance, const TecSpace *space, TecKernelTerms terms) {
  TecFilter *self = TEC_SELF(instance, TecFilter);
  *self = (TecFilter){instance, space, terms,
                      .tasks = space->rank > 1 ? tec_task_count(instance, space->size) : 1};
  TecExtent extent = tec_kernel_extent(terms);
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t width = axis + 1 < space->rank ? TEC_LANES : 1;
    self->buffer_size = MAX(self->buffer_size,
                            tec_padded((space->sites[axis] + extent.count[axis]) * width + BLOCK));
  }
  self->buffers = tec_doubles(instance, 2 * self->tasks * self->buffer_size);
  if (space->rank > 1) self->between = tec_doubles(instance, space->size);
  return self;
}

void tec_filter_apply(TecFilter *self, const double *in, double *out) {
  size_t rank = self->space->rank;
  if (self->terms.count == 0) memset(out, 0, self->space->size * sizeof *out);
  TEC_EACH(term, self->terms) {
    for (size_t axis = 0; axis < rank; axis++) {
      self->axis = axis;
      self->taps = &term->axes[axis];
      self->in = axis == 0 ? in : self->between;
      self->out = axis + 1 == rank ? out : self->between;
      self->adds = axis + 1 == rank && term != self->terms.items;
      tec_parallel(self->instance, self->tasks, filter_share, self);
    }
  }
}
