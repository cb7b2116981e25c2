// Lines with bands over seeds: learning curves, convergence and mean traces.
#include <string.h>

#include "numeric/statistics.h"
#include "report/palette.h"
#include "report/plotting.h"
#include "report/thin.h"

enum { RECORD_POINTS = 300, MOST_PHASES = 16, SCALE_SAMPLES = 64 };

typedef TEC_LIST(TecTrack) Tracks;

// Walks a group's tracks together along a rising x.
typedef struct {
  Tracks tracks;
  bool is_record;
  size_t *next;    // by track
  double *values;  // at the present x
} Walk;

// Gathers the latest value of each track that has one, and returns their number.
static size_t walk_to(Walk *walk, double x) {
  size_t count = 0;
  for (size_t i = 0; i < walk->tracks.count; i++) {
    const TecTrack *track = &walk->tracks.items[i];
    size_t *next = &walk->next[i];
    while (*next < track->count && track->x[*next] <= x) ++*next;
    bool has_ended = !walk->is_record && x > track->x[track->count - 1];
    if (*next > 0 && !has_ended && !isnan(track->y[*next - 1]))
      walk->values[count++] = track->y[*next - 1];
  }
  return count;
}

// The x at which to summarise: those of the longest track, or for records evenly along the axis.
static TecTrack choose_grid(const TecPlotting *plotting, Tracks tracks, bool is_record) {
  TecTrack grid = tracks.items[0];
  TecExtent reach = TEC_NO_EXTENT;
  TEC_EACH(track, tracks) {
    if (track->x[track->count - 1] > grid.x[grid.count - 1]) grid = *track;
    for (size_t i = 0; is_record && i < track->count; i++) tec_extend(&reach, track->x[i]);
  }
  if (!is_record || !(reach.least_positive < reach.high)) return grid;
  grid = (TecTrack){RECORD_POINTS, TEC_NEW_ARRAY(plotting->arena, double, RECORD_POINTS)};
  for (size_t i = 0; i < RECORD_POINTS; i++) {
    double rest = 1 - (double)i / (RECORD_POINTS - 1);
    grid.x[i] = plotting->figure->x.is_log
                    ? reach.high * pow(reach.least_positive / reach.high, rest)
                    : reach.high - rest * (reach.high - reach.low);
  }
  grid.x[0] = plotting->figure->x.is_log ? reach.least_positive : reach.low;
  return grid;
}

// Thins the centre line, and then finds intervals only for the points that are left.
static TecPoints summarise_tracks(const TecPlotting *plotting, Tracks tracks, TecAverage average,
                                  bool is_record, size_t *fewest) {
  TecArena *arena = plotting->arena;
  TecTrack grid = choose_grid(plotting, tracks, is_record);
  Walk walk = {tracks, is_record, TEC_NEW_ARRAY(arena, size_t, tracks.count),
               TEC_NEW_ARRAY(arena, double, tracks.count)};
  TecThinner thinner = tec_thinner(arena, grid.x[0], grid.x[grid.count - 1], grid.count);
  for (size_t i = 0; i < grid.count; i++) {
    size_t count = walk_to(&walk, grid.x[i]);
    double centre =
        average == TEC_AVERAGE_MEAN ? tec_mean(walk.values, count) : tec_median(walk.values, count);
    tec_thin(&thinner, (TecPoint){grid.x[i], centre, NAN, NAN});
  }
  TecPoints points = tec_thin_finish(&thinner);
  memset(walk.next, 0, tracks.count * sizeof *walk.next);
  TEC_EACH(point, points) {
    if (!isfinite(point->y)) continue;
    size_t count = walk_to(&walk, point->x);
    *point = tec_average(average, point->x, walk.values, count);
    *fewest = MIN(*fewest, count);
  }
  return points;
}

typedef struct {
  const TecPlotting *plotting;
  TecReadTrack *read;
  void *context;
  TecGrouping groups;
  size_t budget;  // for each series
  size_t failed, skipped, fewest, most;
  TecExtent ends;             // of the tracks
  TEC_LIST(double) examples;  // from all tracks, to choose the scale by
} Reading;

static bool rises(const TecTrack *track) {
  size_t i = 1;
  while (i < track->count && track->x[i] >= track->x[i - 1]) i++;
  return i == track->count;
}

// Takes the runs seed by seed, so that a budget cuts each pooled variant alike.
static bool read_group(Reading *reading, size_t name, size_t group, Tracks *tracks) {
  const TecPlotting *plotting = reading->plotting;
  const TecSubject *subject = plotting->subject;
  size_t cost = 0;
  bool has_more = true;
  for (size_t rank = 0; has_more; rank++) {
    has_more = false;
    for (size_t i = 0; i < subject->cases.count; i++) {
      const TecStoredVariant *variant = &subject->cases.items[i]->stored;
      if (reading->groups.group_of[i] != group || rank >= variant->runs.count) continue;
      has_more = true;
      const TecStoredRun *run = &variant->runs.items[rank];
      bool is_spent = cost > reading->budget;
      reading->failed += run->error && name == 0;
      reading->skipped += !run->error && is_spent && name == 0;
      if (run->error || is_spent) continue;
      TecTrack track = {0};
      if (!reading->read(plotting, reading->context, run, name, &track, &cost)) return false;
      if (track.count == 0) continue;
      if (!rises(&track))
        return tec_set_error(
            plotting->error,
            "a band needs an x that never falls; leave out --kind band to draw one run");
      TEC_APPEND(plotting->arena, *tracks, track);
      tec_extend(&reading->ends, track.x[track.count - 1]);
      for (size_t k = 0; tracks->count <= SCALE_SAMPLES && k < SCALE_SAMPLES; k++)
        TEC_APPEND(plotting->arena, reading->examples,
                   track.y[k * (track.count - 1) / (SCALE_SAMPLES - 1)]);
    }
  }
  reading->most = MAX(reading->most, tracks->count);
  return true;
}

static void describe(const Reading *reading, TecAverage average) {
  const TecPlotting *plotting = reading->plotting;
  tec_caption_average(plotting, average, true, reading->fewest, reading->most);
  if (reading->groups.names.count < plotting->subject->cases.count)
    tec_caption(plotting, "Several variants are pooled.");
  if (reading->failed > 0) tec_caption(plotting, "Failed runs left out: %zu.", reading->failed);
  if (reading->skipped > 0)
    tec_caption(plotting, "%zu later runs are left out for speed; `tectum plot` reads them all.",
                reading->skipped);
}

bool tec_plot_bands(const TecPlotting *plotting, TecReadTrack *read, void *context,
                    bool is_record) {
  const TecPlot *plot = plotting->plot;
  const TecFactor *factor =
      plot->group ? tec_subject_factor(plotting->subject, plot->group, plotting->error) : NULL;
  if (plot->group && !factor) return false;
  TecGrouping groups = factor ? tec_group_by_level(plotting->subject, factor)
                              : tec_group_by_rest(plotting->subject, NULL);
  size_t count = plot->names.count * groups.names.count;
  if (!tec_check_series_count(plotting, count)) return false;
  Reading reading = {plotting,
                     read,
                     context,
                     groups,
                     plot->budget ? plot->budget / count : SIZE_MAX,
                     .fewest = SIZE_MAX,
                     .ends = TEC_NO_EXTENT};
  Tracks tracks[TEC_STYLES] = {0};
  for (size_t i = 0; i < count; i++) {
    if (!read_group(&reading, i / groups.names.count, i % groups.names.count, &tracks[i]))
      return false;
  }
  if (reading.most == 0)
    return tec_set_error(plotting->error, "no finished run has values of `%s`",
                         plot->names.items[0]);

  TecFigure *figure = plotting->figure;
  bool wants_log = (is_record || plot->source == TEC_PLOT_CURVE) &&
                   tec_wants_log(reading.examples.items, reading.examples.count);
  TecAverage average = tec_choose_average(plotting, &figure->y, wants_log || figure->y.is_log);
  // The interval of two or three runs would dwarf the curve.
  if (!plot->average && reading.most <= 3) average = TEC_AVERAGE_RANGE;
  // A linear axis would squeeze the searches that end early against its start.
  figure->x.is_log =
      tec_is_log(plot->x_scale, is_record && reading.ends.high > 20 * reading.ends.low);
  for (size_t i = 0; i < count; i++) {
    if (tracks[i].count == 0) continue;
    TecSeries series = {
        tec_series_name(plotting, i / groups.names.count, groups, i % groups.names.count), i,
        TEC_MARK_LINE | TEC_MARK_BAND,
        .points = summarise_tracks(plotting, tracks[i], average, is_record, &reading.fewest)};
    if (series.points.count <= 15) series.marks |= TEC_MARK_DOTS;
    TEC_APPEND(plotting->arena, figure->series, series);
  }
  describe(&reading, average);
  return true;
}

// A moving mean over the last `window` trials that have a value.
static void smooth(TecArena *arena, TecTrack *track, size_t window) {
  const double *raw = track->y;
  track->y = TEC_NEW_ARRAY(arena, double, track->count);
  long double sum = 0;
  size_t count = 0;
  for (size_t i = 0; i < track->count; i++) {
    if (isfinite(raw[i])) sum += raw[i], count++;
    if (i >= window && isfinite(raw[i - window])) sum -= raw[i - window], count--;
    track->y[i] = count ? (double)(sum / count) : (double)NAN;
  }
}

// Phases are marked only if every run changes phase at the same trials.
typedef struct {
  TecCurve first;
  bool phases_differ;
} Curves;

static bool read_curve(const TecPlotting *plotting, void *context, const TecStoredRun *run,
                       size_t name, TecTrack *track, size_t *cost) {
  Curves *curves = context;
  TecCurve curve;
  if (!tec_store_curve(plotting->subject->store, plotting->arena, run->id,
                       plotting->plot->names.items[name], &curve, plotting->error))
    return false;
  if (curves->first.values.count == 0) curves->first = curve;
  curves->phases_differ |= curve.stretches.count != curves->first.stretches.count;
  for (size_t i = 0; i < curve.stretches.count && !curves->phases_differ; i++) {
    const TecStretch *expected = &curves->first.stretches.items[i];
    curves->phases_differ = curve.stretches.items[i].first != expected->first ||
                            strcmp(curve.stretches.items[i].phase, expected->phase) != 0;
  }
  *track =
      (TecTrack){curve.values.count, TEC_NEW_ARRAY(plotting->arena, double, curve.values.count),
                 curve.values.items};
  for (size_t i = 0; i < track->count; i++) track->x[i] = (double)curve.first_trial + (double)i;
  *cost += 16 * curve.values.count;  // a row is that much slower to read than a sample
  if (plotting->plot->smooth > 1) smooth(plotting->arena, track, plotting->plot->smooth);
  return true;
}

bool tec_plot_curve(const TecPlotting *plotting) {
  TecFigure *figure = plotting->figure;
  TecCase *which = NULL;
  const TecStoredRun *run = tec_choose_run(plotting->subject, &which, plotting->error);
  TecNames known = {0};
  if (!run || !tec_store_curve_names(plotting->subject->store, plotting->arena, run->id, &known,
                                     plotting->error))
    return false;
  TEC_EACH(name, plotting->plot->names) {
    if (tec_names_find(known, *name) >= 0 || tec_names_find(plotting->subject->metrics, *name) >= 0)
      continue;
    return tec_set_error(plotting->error, "%s has no metric `%s` with `per: trial`%s",
                         plotting->subject->revision.experiment, *name,
                         tec_suggest(plotting->arena, *name, known));
  }
  figure->x = (TecAxis){"trial", .is_whole = true};
  figure->y = tec_metric_axis(plotting);
  Curves curves = {0};
  if (!tec_plot_bands(plotting, read_curve, &curves, false)) return false;
  if (plotting->plot->smooth > 1)
    tec_caption(plotting, "Each run is averaged over its last %zu trials.", plotting->plot->smooth);
  size_t phases = curves.first.stretches.count;
  if (curves.phases_differ || phases < 2 || phases > MOST_PHASES) return true;
  TEC_EACH(stretch, curves.first.stretches)
    TEC_APPEND(plotting->arena, figure->milestones,
               (TecMilestone){(double)curves.first.first_trial + (double)stretch->first - 0.5,
                              stretch->phase});
  return true;
}
