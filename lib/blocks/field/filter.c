// A pass copies a line, with the halo that the taps reach, into a buffer and filters it there.
// With several axes, a vector of lines goes through side by side, so that every load is aligned.
#include "blocks/field/filter.h"

#include <glib.h>
#include <string.h>

// Outputs are computed in blocks of this many, whose sums stay in registers.
enum { BLOCK = 4 * TEC_LANES };

struct TecFilter {
  const TecInstance *instance;
  const TecSpace *space;
  TecKernelTerms terms;
  size_t tasks, buffer_size;
  double *buffers;  // for each task, one without the halo and one with it
  double *between;  // the pattern between passes
  // The pass under way.
  const TecTaps *taps;
  size_t axis;
  const double *in;
  double *out;
  bool adds;
};

double tec_filter_cost(const TecSpace *space, TecKernelTerms terms) {
  double per_pass = space->rank > 1 ? 14 : 4;
  double per_tap = space->rank > 1 ? 0.5 : 1;
  double per_site = 0;
  TEC_EACH(term, terms) {
    for (size_t axis = 0; axis < space->rank; axis++)
      per_site += per_pass + per_tap * (double)term->axes[axis].count;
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

// Lays out the sites from the first that the taps reach to the last. Each has `width` values.
TEC_INLINE void surround(const TecFilter *self, const double *core, size_t width, double *line) {
  size_t sites = self->space->sites[self->axis];
  size_t length = sites + self->taps->count - 1;
  int64_t start = -(self->taps->first + (int64_t)self->taps->count - 1);
  for (size_t done = 0, run = 0; done < length; done += run) {
    int64_t index = start + (int64_t)done;
    int64_t site = tec_site_at(self->space, self->axis, index);
    if (site < 0) {
      run = index < 0 ? MIN(length - done, (size_t)-index) : length - done;
      memset(line + done * width, 0, run * width * sizeof *line);
    } else {
      run = MIN(length - done, sites - (size_t)site);
      memcpy(line + done * width, core + (size_t)site * width, run * width * sizeof *line);
    }
  }
}

TEC_INLINE void store(bool adds, double *restrict out, const double *values, size_t count) {
  if (adds) {
    for (size_t i = 0; i < count; i++) out[i] += values[i];
  } else {
    memcpy(out, values, count * sizeof *out);
  }
}

TEC_KERNEL static void filter_only_line(const TecFilter *self) {
  double *result = self->buffers;
  double *line = result + self->buffer_size;
  surround(self, self->in, 1, line);
  filter_line(self->taps, line, 1, self->space->size, result);
  store(self->adds, self->out, result, self->space->size);
}

// Up to a vector of lines: where each starts, and how far apart its sites lie.
typedef struct {
  size_t starts[TEC_LANES], count, sites, stride;
  bool is_unbroken;  // the lines are a whole vector of neighbours
} Strip;

TEC_INLINE void gather(const Strip *strip, const double *in, double *restrict core) {
  for (size_t i = 0; i < strip->sites; i++, in += strip->stride, core += TEC_LANES) {
    if (strip->is_unbroken) {
      memcpy(core, in + strip->starts[0], TEC_LANES * sizeof *core);
    } else {
      for (size_t lane = 0; lane < TEC_LANES; lane++) core[lane] = in[strip->starts[lane]];
    }
  }
}

TEC_INLINE void scatter(const Strip *strip, bool adds, const double *core, double *restrict out) {
  for (size_t i = 0; strip->is_unbroken && i < strip->sites; i++)
    store(adds, out + strip->starts[0] + i * strip->stride, core + i * TEC_LANES, TEC_LANES);
  for (size_t lane = 0; !strip->is_unbroken && lane < strip->count; lane++) {
    double *line = out + strip->starts[lane];
    for (size_t i = 0; i < strip->sites; i++)
      store(adds, line + i * strip->stride, core + i * TEC_LANES + lane, 1);
  }
}

TEC_KERNEL static void filter_share(void *data, size_t task) {
  const TecFilter *self = data;
  const TecSpace *space = self->space;
  double *core = self->buffers + 2 * task * self->buffer_size;
  double *line = core + self->buffer_size;
  Strip strip = {.sites = space->sites[self->axis], .stride = 1};
  for (size_t axis = self->axis + 1; axis < space->rank; axis++) strip.stride *= space->sites[axis];
  size_t lines = space->size / strip.sites;
  size_t strips = tec_padded(lines) / TEC_LANES;
  size_t end = tec_task_start(strips, task + 1, self->tasks) * TEC_LANES;
  for (size_t first = tec_task_start(strips, task, self->tasks) * TEC_LANES; first < end;
       first += TEC_LANES) {
    strip.count = MIN(TEC_LANES, lines - first);
    for (size_t lane = 0; lane < TEC_LANES; lane++) {
      size_t index = MIN(first + lane, lines - 1);
      strip.starts[lane] = index + index / strip.stride * strip.stride * (strip.sites - 1);
    }
    strip.is_unbroken =
        strip.count == TEC_LANES && strip.starts[TEC_LANES - 1] == strip.starts[0] + TEC_LANES - 1;
    gather(&strip, self->in, core);
    surround(self, core, TEC_LANES, line);
    filter_line(self->taps, line, TEC_LANES, strip.sites * TEC_LANES, core);
    scatter(&strip, self->adds, core, self->out);
  }
}

TecFilter *tec_filter_new(TecInstance *instance, const TecSpace *space, TecKernelTerms terms) {
  TecFilter *self = TEC_SELF(instance, TecFilter);
  *self = (TecFilter){
      instance, space, terms,
      .tasks = space->rank > 1 ? tec_task_count(instance, space->size, TEC_SITES_PER_TASK) : 1};
  TecExtent extent = tec_kernel_extent(terms);
  for (size_t axis = 0; axis < space->rank; axis++) {
    size_t width = space->rank > 1 ? TEC_LANES : 1;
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
      if (rank == 1) {
        filter_only_line(self);
      } else {
        tec_parallel(self->instance, self->tasks, filter_share, self);
      }
    }
  }
}
