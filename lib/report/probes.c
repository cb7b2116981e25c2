// Chooses how to show a probe, and draws those that are lines.
#include <string.h>

#include "report/palette.h"
#include "report/recording.h"
#include "report/thin.h"
#include "study/runtimes.h"

enum { MOST_JOINED = 40000 };

static const char *element_name(const TecPlotting *plotting, const TecSignal *signal,
                                size_t index) {
  if (signal->width > 1) return tec_format(plotting->arena, "%s[%zu]", signal->name, index);
  return plotting->plot->names.count > 1 ? signal->name : NULL;
}

typedef struct {
  const TecOutline *outline;
  size_t width;
  TecThinner *thinners;
  double previous;  // time
} Tracing;

static void trace_sample(void *context, double time, const double *values) {
  Tracing *self = context;
  bool has_paused =
      self->outline->is_regular && time - self->previous > 1.5 * self->outline->interval;
  for (size_t i = 0; i < self->width; i++) {
    if (has_paused) tec_thin(&self->thinners[i], (TecPoint){self->previous, NAN, NAN, NAN});
    tec_thin(&self->thinners[i], (TecPoint){time, values[i], NAN, NAN});
  }
  self->previous = time;
}

static bool add_traces(const TecPlotting *plotting, const TecSignal *signal,
                       const TecOutline *outline) {
  enum { MOST_LINES = 200 };
  TecFigure *figure = plotting->figure;
  if (signal->width > MOST_LINES || signal->role == TEC_ROLE_SPIKES)
    return tec_set_error(plotting->error,
                         "`%s` cannot be drawn as lines: it holds spikes, or over %d values",
                         signal->name, MOST_LINES);
  Tracing tracing = {outline, signal->width,
                     TEC_NEW_ARRAY(plotting->arena, TecThinner, signal->width), outline->first};
  for (size_t i = 0; i < signal->width; i++)
    tracing.thinners[i] =
        tec_thinner(plotting->arena, outline->first, outline->last, outline->count);
  if (!tec_signal_read(signal, trace_sample, &tracing, plotting->error)) return false;
  for (size_t i = 0; i < signal->width; i++) {
    TecSeries series = {element_name(plotting, signal, i), figure->series.count,
                        outline->count <= 15 ? TEC_MARK_LINE | TEC_MARK_DOTS : TEC_MARK_LINE,
                        .points = tec_thin_finish(&tracing.thinners[i])};
    // Two vectors of one size are alike in colour, element by element.
    series.is_dashed =
        signal->width > 1 && plotting->plot->names.count == 2 && series.style == i + signal->width;
    if (series.is_dashed) series.style = i;
    TEC_APPEND(plotting->arena, figure->series, series);
  }
  return true;
}

static bool find_outlined(const TecPlotting *plotting, const TecPlan *plan, int64_t run_id,
                          const char *name, TecSignal *signal, TecOutline *outline) {
  if (!tec_signal_find(plotting, plan, run_id, name, signal, plotting->error) ||
      !tec_signal_outline(signal, outline, plotting->error)) {
    return false;
  }
  return outline->values.low <= outline->values.high || signal->role == TEC_ROLE_SPIKES ||
         tec_set_error(plotting->error, "`%s` has no finite sample%s", name,
                       signal->span ? " between those times" : "");
}

static bool plot_traces(const TecPlotting *plotting, const TecPlan *plan, TecSignal *signal,
                        TecOutline *outline) {
  TecNames names = plotting->plot->names;
  bool is_positive = signal->role == TEC_ROLE_RECORD && outline->values.low >= 0;
  plotting->figure->y = (TecAxis){tec_join(plotting->arena, names),
                                  .is_log = tec_is_log(plotting->plot->y_scale, is_positive)};
  size_t longest = 0;
  for (size_t i = 0; i < names.count; i++) {
    if (i > 0 && !find_outlined(plotting, plan, signal->run_id, names.items[i], signal, outline))
      return false;
    if (!add_traces(plotting, signal, outline)) return false;
    longest = MAX(longest, outline->count);
  }
  if (longest > (size_t)2 * TEC_THIN_BINS)
    tec_caption(plotting, "%zu samples, thinned so that every peak stays.", longest);
  return true;
}

typedef struct {
  TecTrack track;
  size_t capacity;
} Collecting;

static void collect_sample(void *context, double time, const double *values) {
  TecTrack *track = &((Collecting *)context)->track;
  if (track->count == ((Collecting *)context)->capacity) return;
  track->x[track->count] = time;
  track->y[track->count++] = *values;
}

static bool read_track(const TecPlotting *plotting, const TecSignal *signal, TecTrack *track) {
  if (signal->width > 1 || signal->role == TEC_ROLE_SPIKES) {
    return tec_set_error(
        plotting->error, "this plot needs a probe of one value, such as `NAME[0]`; `%s` holds %s",
        signal->name,
        signal->width > 1 ? tec_shape_text(plotting->arena, signal->shape) : "spikes");
  }
  size_t count = signal->probe.count;
  Collecting collecting = {{0, TEC_NEW_ARRAY(plotting->arena, double, count),
                            TEC_NEW_ARRAY(plotting->arena, double, count)},
                           count};
  bool ok = tec_signal_read(signal, collect_sample, &collecting, plotting->error);
  *track = collecting.track;
  return ok;
}

// Replaces the track's times with the values that the probe `--x` has at them.
static bool move_onto_x(const TecPlotting *plotting, int64_t run_id, TecTrack *track) {
  TecSignal signal;
  TecTrack across = {0};
  if (!tec_signal_find(plotting, NULL, run_id, plotting->plot->x, &signal, plotting->error) ||
      !read_track(plotting, &signal, &across)) {
    return false;
  }
  if (across.count != track->count ||
      memcmp(across.x, track->x, track->count * sizeof(double)) != 0)
    return tec_set_error(plotting->error,
                         "`%s` was sampled at other times than the probe to plot against it",
                         signal.name);
  track->x = across.y;
  return true;
}

// One probe against another. A long path is drawn as the dots that it visits.
static bool plot_path(const TecPlotting *plotting, int64_t run_id) {
  const TecPlot *plot = plotting->plot;
  TecFigure *figure = plotting->figure;
  figure->x = (TecAxis){plot->x, .is_log = plot->x_scale == TEC_SCALE_LOG};
  figure->y =
      (TecAxis){tec_join(plotting->arena, plot->names), .is_log = plot->y_scale == TEC_SCALE_LOG};
  TEC_EACH(name, plot->names) {
    TecSignal signal;
    TecTrack track = {0};
    if (!tec_signal_find(plotting, NULL, run_id, *name, &signal, plotting->error) ||
        !read_track(plotting, &signal, &track) || !move_onto_x(plotting, run_id, &track)) {
      return false;
    }
    TecSeries series = {
        element_name(plotting, &signal, 0), figure->series.count,
        track.count > MOST_JOINED ? TEC_MARK_DOTS : TEC_MARK_LINE,
        .points = {TEC_NEW_ARRAY(plotting->arena, TecPoint, track.count), track.count}};
    for (size_t i = 0; i < track.count; i++)
      series.points.items[i] = (TecPoint){track.x[i], track.y[i], NAN, NAN};
    TEC_APPEND(plotting->arena, figure->series, series);
  }
  return true;
}

static void keep_progress(void *context, double time, const double *values) {
  (void)time;
  memcpy(context, values, sizeof(TecProgress));
}

// Merges the gaps at the targets' hits with those at the milestones.
static TecTrack progress_track(TecArena *arena, const TecProgress *progress) {
  enum { MOST = TEC_TARGETS + TEC_MILESTONES + 1 };
  TecTrack track = {0, TEC_NEW_ARRAY(arena, double, MOST), TEC_NEW_ARRAY(arena, double, MOST)};
  for (size_t hit = 0, milestone = 0; progress->evaluations > 0;) {
    double at_hit =
        hit < TEC_TARGETS && progress->hits[hit] > 0 ? progress->hits[hit] : (double)INFINITY;
    double at_milestone = milestone < TEC_MILESTONES ? tec_milestone(milestone) : (double)INFINITY;
    bool is_last = MIN(at_hit, at_milestone) >= progress->evaluations;
    track.x[track.count] = is_last ? progress->evaluations : MIN(at_hit, at_milestone);
    track.y[track.count++] = is_last                 ? progress->gap
                             : at_hit < at_milestone ? progress->gaps_at_hits[hit++]
                                                     : progress->gaps_at_milestones[milestone++];
    if (is_last) break;
  }
  // Below the last target, too little is recorded for a curve.
  for (size_t i = 0; i < track.count && !tec_is_undercut(progress); i++)
    track.y[i] = MAX(tec_target(TEC_TARGETS - 1), track.y[i]);
  return track;
}

static bool read_probe_track(const TecPlotting *plotting, void *context, const TecStoredRun *run,
                             size_t name, TecTrack *track, size_t *cost) {
  enum { COST_OF_A_RUN = 1000 };
  TecSignal signal;
  // A variant may lack the probe.
  if (!tec_signal_find(plotting, NULL, run->id, plotting->plot->names.items[name], &signal, NULL))
    return true;
  *cost += COST_OF_A_RUN + signal.probe.count * (1 + signal.probe.width);
  if (signal.role != TEC_ROLE_PROGRESS)
    return read_track(plotting, &signal, track) &&
           (!plotting->plot->x || move_onto_x(plotting, run->id, track));
  TecProgress progress = {0};
  if (!tec_signal_read(&signal, keep_progress, &progress, plotting->error)) return false;
  *track = progress_track(plotting->arena, &progress);
  bool *is_undercut = context;
  *is_undercut |= tec_is_undercut(&progress);
  if (*is_undercut) plotting->figure->y.is_log = false;
  return true;
}

static bool plot_over_seeds(const TecPlotting *plotting, const TecPlan *plan, TecRole role) {
  TecFigure *figure = plotting->figure;
  figure->y = (TecAxis){tec_join(plotting->arena, plotting->plot->names)};
  if (role == TEC_ROLE_PROGRESS) {
    figure->x = (TecAxis){"evaluations", .is_whole = true};
    figure->y = (TecAxis){"gap to the minimum", .is_log = true};
  } else if (plotting->plot->x) {
    figure->x = (TecAxis){plotting->plot->x};
  } else {
    tec_set_time_axis(plotting, plan);
    // Other variants may have other phases.
    TEC_EACH(which, plotting->subject->cases) {
      if (figure->milestones.count > 0 &&
          tec_plan_duration(tec_case_plan(plotting->subject, *which)) != tec_plan_duration(plan))
        figure->milestones.count = 0;
    }
  }
  bool is_undercut = false;
  if (!tec_plot_bands(plotting, read_probe_track, &is_undercut,
                      role == TEC_ROLE_RECORD || role == TEC_ROLE_PROGRESS))
    return false;
  if (is_undercut) {
    tec_caption(plotting, "The best so far goes below the objective's `minimum`.");
  } else if (role == TEC_ROLE_PROGRESS) {
    tec_caption(plotting, "The best so far, down to %g.", tec_target(TEC_TARGETS - 1));
  }
  return true;
}

TecView tec_usual_view(TecRole role, TecShape shape, size_t samples) {
  size_t width = tec_shape_size(shape);
  if (role == TEC_ROLE_SPIKES) return TEC_VIEW_RASTER;
  if (role == TEC_ROLE_PROGRESS || role == TEC_ROLE_RECORD) return TEC_VIEW_BAND;
  if (width > 1 && samples == 1) return TEC_VIEW_SNAPSHOT;
  if (width <= TEC_STYLES) return TEC_VIEW_LINES;
  return shape.rank > 1 ? TEC_VIEW_SNAPSHOT : TEC_VIEW_MAP;
}

bool tec_plot_probe(const TecPlotting *plotting) {
  const TecPlot *plot = plotting->plot;
  TecCase *which = NULL;
  const TecStoredRun *run = tec_choose_run(plotting->subject, &which, plotting->error);
  const TecPlan *plan = run ? tec_case_plan(plotting->subject, which) : NULL;
  TecSignal signal;
  for (size_t i = plot->names.count; i-- > 0;) {
    if (!run ||
        !tec_signal_find(plotting, plan, run->id, plot->names.items[i], &signal, plotting->error))
      return false;
  }
  TecView view =
      plot->view ? plot->view : tec_usual_view(signal.role, signal.shape, signal.probe.count);
  if (view == TEC_VIEW_BAND || plot->group || plot->average)
    return plot_over_seeds(plotting, plan, signal.role);
  tec_caption_run(plotting, which, run);
  if (plot->x) return plot_path(plotting, run->id);
  bool is_for_spikes = view == TEC_VIEW_RASTER || view == TEC_VIEW_RATE;
  if (is_for_spikes != (signal.role == TEC_ROLE_SPIKES))
    return tec_set_error(plotting->error,
                         "`raster` and `rate` are the kinds for spikes, and `%s` holds %s",
                         signal.name, is_for_spikes ? "none" : "spikes");
  if (view != TEC_VIEW_LINES && plot->names.count > 1)
    return tec_set_error(plotting->error, "only lines and bands can show several probes at once");

  TecOutline outline;
  if (!find_outlined(plotting, plan, run->id, plot->names.items[0], &signal, &outline))
    return false;
  if (view == TEC_VIEW_SNAPSHOT || view == TEC_VIEW_FILM || view == TEC_VIEW_HISTOGRAM)
    return tec_plot_frames(plotting, plan, &signal, &outline, view);
  tec_set_time_axis(plotting, plan);
  if (is_for_spikes) return tec_plot_spikes(plotting, plan, &signal, &outline, view);
  return view == TEC_VIEW_MAP ? tec_plot_space_time(plotting, &signal, &outline)
                              : plot_traces(plotting, plan, &signal, &outline);
}
