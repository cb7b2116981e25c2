// Heat maps of probes. Where a cell covers several values it shows the one farthest from the mean.
#include <float.h>
#include <string.h>

#include "report/recording.h"
#include "report/thin.h"

enum { MOST_FRAMES = 48, FRAME_SIDE = 128 };

static TecImage blank_image(TecArena *arena, size_t rows, size_t columns) {
  TecImage image = {rows, columns, TEC_NEW_ARRAY(arena, double, rows *columns)};
  for (size_t i = 0; i < rows * columns; i++) image.values[i] = NAN;
  return image;
}

static TecAxis index_axis(const char *name, size_t count) {
  return (TecAxis){name, .is_whole = true, .has_range = true, .low = -0.5,
                   .high = (double)count - 0.5};
}

static TecAxis colour_axis(const TecPlotting *plotting, const char *name) {
  return (TecAxis){name, .is_log = plotting->plot->y_scale == TEC_SCALE_LOG};
}

static void note_pooling(const TecPlotting *plotting) {
  tec_caption(plotting, "Where a cell covers several values, it shows the most extreme.");
}

typedef struct {
  TecImage image;
  size_t width;
  const TecAxis *time;
  double mean;
  bool *has_sample;  // by column
} SpaceTime;

static void add_column(void *context, double time, const double *values) {
  SpaceTime *self = context;
  const TecImage *image = &self->image;
  size_t column = tec_bin_of(self->time, time, image->columns);
  self->has_sample[column] = true;
  for (size_t row = 0, i = 0; row < image->rows; row++) {
    double *cell = &image->values[row * image->columns + column];
    for (size_t end = (row + 1) * self->width / image->rows; i < end; i++)
      tec_keep_extreme(cell, values[i], self->mean);
  }
}

bool tec_plot_space_time(const TecPlotting *plotting, const TecSignal *signal,
                         const TecOutline *outline) {
  TecFigure *figure = plotting->figure;
  figure->x.is_log = false;
  figure->x.has_range = true;
  figure->x.low = outline->first - outline->interval / 2;
  figure->x.high = outline->last + outline->interval / 2;
  figure->y = index_axis(signal->role == TEC_ROLE_WEIGHTS ? "synapse" : "index", signal->width);
  figure->z = colour_axis(plotting, signal->name);
  TecImage most = tec_image_limits(plotting);
  double samples = round((figure->x.high - figure->x.low) / outline->interval);
  SpaceTime map = {blank_image(plotting->arena, MIN(signal->width, most.rows),
                               (size_t)fmax(fmin(samples, (double)most.columns), 1)),
                   signal->width, &figure->x, outline->mean,
                   TEC_NEW_ARRAY(plotting->arena, bool, most.columns)};
  if (!tec_signal_read(signal, add_column, &map, plotting->error)) return false;
  // Samples taken on events last until the next; a pause in recording stays blank.
  for (size_t i = 1; i < map.image.rows * map.image.columns && !outline->is_regular; i++) {
    if (!map.has_sample[i % map.image.columns]) map.image.values[i] = map.image.values[i - 1];
  }
  if (samples > (double)most.columns || signal->width > most.rows) note_pooling(plotting);
  TEC_APPEND(plotting->arena, figure->images, map.image);
  return true;
}

// Shrinks an array of rows x columns x depth into the image.
static void shrink(TecImage *image, const double *values, size_t rows, size_t columns, size_t depth,
                   double mean) {
  for (size_t i = 0; i < image->rows * image->columns; i++) image->values[i] = NAN;
  for (size_t row = 0; row < rows; row++) {
    double *cells = image->values + row * image->rows / rows * image->columns;
    for (size_t column = 0; column < columns; column++) {
      double *cell = &cells[column * image->columns / columns];
      for (size_t i = 0; i < depth; i++) tec_keep_extreme(cell, *values++, mean);
    }
  }
}

void tec_plot_matrix(const TecPlotting *plotting, const char *name, const double *values,
                     size_t rows, size_t columns) {
  TecFigure *figure = plotting->figure;
  TecImage most = tec_image_limits(plotting);
  TecImage image = blank_image(plotting->arena, MIN(rows, most.rows), MIN(columns, most.columns));
  shrink(&image, values, rows, columns, 1, 0);
  if (rows > most.rows || columns > most.columns) note_pooling(plotting);
  figure->x = index_axis("source", columns);
  figure->y = index_axis("target", rows);
  figure->z = colour_axis(plotting, name);
  TEC_APPEND(plotting->arena, figure->images, image);
}

// Of each stretch of samples, a film shows the one with the most extreme value; and then the last.
typedef struct {
  const TecSignal *signal;
  const TecOutline *outline;
  size_t stretches, seen;
  TecImage frames[MOST_FRAMES];
  double peaks[MOST_FRAMES], times[MOST_FRAMES];
  double *last;
} Film;

static void shoot(const Film *film, TecImage *image, const double *values) {
  const size_t *axes = film->signal->shape.axes;
  shrink(image, values, axes[0], axes[1], film->signal->width / axes[0] / axes[1],
         film->outline->mean);
}

static void add_frame(void *context, double time, const double *values) {
  Film *film = context;
  size_t position = film->seen++;
  if (film->seen == film->outline->count) {
    memcpy(film->last, values, film->signal->width * sizeof *values);
    film->times[film->stretches] = time;
  }
  if (film->seen >= film->outline->count || film->stretches == 0) return;
  size_t stretch = position * film->stretches / (film->outline->count - 1);
  double peak = DBL_MIN;
  for (size_t i = 0; i < film->signal->width; i++)
    peak = MAX(fabs(values[i] - film->outline->mean), peak);
  if (peak <= film->peaks[stretch]) return;
  film->peaks[stretch] = peak;
  film->times[stretch] = time;
  shoot(film, &film->frames[stretch], values);
}

static const char *time_text(TecArena *arena, const TecPlan *plan, double time) {
  bool in_seconds = plan && plan->groups.items[0]->in_seconds;
  return tec_format(arena, "t = %.8g%s", time, in_seconds ? " s" : "");
}

static void plot_profile(const TecPlotting *plotting, const TecSignal *signal,
                         const double *values) {
  TecFigure *figure = plotting->figure;
  figure->x = (TecAxis){"index", .is_whole = true};
  figure->y = colour_axis(plotting, signal->name);
  TecThinner thinner = tec_thinner(plotting->arena, 0, (double)signal->width, signal->width);
  for (size_t i = 0; i < signal->width; i++)
    tec_thin(&thinner, (TecPoint){(double)i, values[i], NAN, NAN});
  TEC_APPEND(plotting->arena, figure->series,
             (TecSeries){.marks = signal->width <= 30 ? TEC_MARK_DOTS : TEC_MARK_LINE,
                         .points = tec_thin_finish(&thinner)});
}

typedef struct {
  size_t width;
  bool *is_used;
} Usage;

static void note_usage(void *context, double time, const double *values) {
  (void)time;
  const Usage *usage = context;
  for (size_t i = 0; i < usage->width; i++) usage->is_used[i] |= values[i] != 0;
}

// A probe shows 0 where there is no synapse, which would pass for a weight at its lower bound.
static bool plot_weight_histogram(const TecPlotting *plotting, TecSignal signal, double *weights) {
  Usage usage = {signal.width, TEC_NEW_ARRAY(plotting->arena, bool, signal.width)};
  signal.span = NULL;
  if (!tec_signal_read(&signal, note_usage, &usage, plotting->error)) return false;
  size_t count = 0;
  for (size_t i = 0; i < signal.width; i++) {
    if (usage.is_used[i]) weights[count++] = weights[i];
  }
  if (count == 0) count = signal.width;
  tec_plot_histogram(plotting, signal.name, weights, count);
  if (count < signal.width) {
    tec_caption(plotting, "Left out: %zu of %zu that are always 0, as absent synapses are.",
                signal.width - count, signal.width);
  }
  return true;
}

bool tec_plot_frames(const TecPlotting *plotting, const TecPlan *plan, const TecSignal *signal,
                     const TecOutline *outline, TecView view) {
  TecArena *arena = plotting->arena;
  TecFigure *figure = plotting->figure;
  const size_t *axes = signal->shape.axes;
  bool is_picture = signal->shape.rank > 1 && view != TEC_VIEW_HISTOGRAM;
  Film film = {signal, outline,
               is_picture && view == TEC_VIEW_FILM ? MIN(outline->count, MOST_FRAMES) - 1 : 0,
               .last = TEC_NEW_ARRAY(arena, double, signal->width)};
  size_t side = film.stretches ? FRAME_SIDE : tec_image_limits(plotting).rows;
  for (size_t i = 0; is_picture && i <= film.stretches; i++)
    film.frames[i] = blank_image(arena, MIN(axes[0], side), MIN(axes[1], side));
  if (!tec_signal_read(signal, add_frame, &film, plotting->error)) return false;
  if (!is_picture) {
    tec_caption(plotting, "At %s.", time_text(arena, plan, film.times[0]));
    if (view == TEC_VIEW_HISTOGRAM && signal->role == TEC_ROLE_WEIGHTS)
      return plot_weight_histogram(plotting, *signal, film.last);
    if (view == TEC_VIEW_HISTOGRAM)
      tec_plot_histogram(plotting, signal->name, film.last, signal->width);
    if (view != TEC_VIEW_HISTOGRAM) plot_profile(plotting, signal, film.last);
    return true;
  }
  shoot(&film, &film.frames[film.stretches], film.last);
  for (size_t i = 0; i <= film.stretches; i++) {
    film.frames[i].label = time_text(arena, plan, film.times[i]);
    TEC_APPEND(arena, figure->images, film.frames[i]);
  }
  bool is_weights = signal->role == TEC_ROLE_WEIGHTS;
  figure->x = index_axis(is_weights ? "source" : "axis 1", axes[1]);
  figure->y = index_axis(is_weights ? "target" : "axis 0", axes[0]);
  figure->z = colour_axis(plotting, signal->name);
  if (film.stretches > 0 && outline->count > MOST_FRAMES)
    tec_caption(plotting, "%d of %zu samples.", MOST_FRAMES, outline->count);
  if (signal->shape.rank > 2) tec_caption(plotting, "Seen along its later axes.");
  if (signal->shape.rank > 2 || MAX(axes[0], axes[1]) > side) note_pooling(plotting);
  return true;
}
