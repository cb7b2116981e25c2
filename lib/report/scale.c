#include "report/scale.h"

#include <string.h>

#include "report/markup.h"

// Larger values are drawn at the edge, so that no difference overflows.
#define LARGEST 1e300

double tec_scale_share(const TecScale *scale, double value) {
  if (!scale->is_log) return (value - scale->low) / (scale->high - scale->low);
  return value > 0 ? (log(value) - log(scale->low)) / (log(scale->high) - log(scale->low)) : 0;
}

double tec_scale_place(const TecScale *scale, double value) {
  double share = tec_scale_share(scale, value);
  return scale->from + fmin(fmax(share, -100), 100) * (scale->to - scale->from);
}

double tec_tick_width(const TecTick *tick) {
  if (!tick->text) return 0;
  return tec_text_width(tick->text) + (tick->exponent ? 0.75 * tec_text_width(tick->exponent) : 0);
}

double tec_widest_tick(const TecScale *scale) {
  double width = 0;
  TEC_EACH(tick, scale->ticks) width = MAX(width, tec_tick_width(tick));
  return width;
}

static const char *decimal(TecArena *arena, double value, double decimals) {
  return tec_format(arena, "%s%.*f", value < 0 ? "−" : "", (int)MAX(decimals, 0), fabs(value));
}

static double decade_of(double value) {
  return floor(log10(value) + 1e-9);
}

// `shown` is a multiple of 10^`last_digit`; `decade` is that of the axis's largest value.
static TecTick label_tick(TecArena *arena, double value, double shown, double last_digit,
                          double decade) {
  if (decade >= -3 && decade <= 4) return (TecTick){value, decimal(arena, shown, -last_digit)};
  if (shown == 0) return (TecTick){value, "0"};
  const char *mantissa = decimal(arena, shown / pow(10, decade), decade - last_digit);
  return (TecTick){value, tec_format(arena, "%s×10", mantissa), decimal(arena, decade, 0)};
}

// 1, 2, 5, 10, 20, ... for a rank of 0, 1, 2, 3, 4, ...
static double round_number(int rank) {
  static const double LEADING[] = {1, 2, 5};
  double decade = floor(rank / 3.0);
  return LEADING[rank - 3 * (int)decade] * pow(10, decade);
}

// The least distance between neighbouring labels.
static double pitch(const TecScale *scale, bool is_upright) {
  return is_upright ? 1.8 * TEC_FONT_SIZE : MAX(tec_widest_tick(scale) + 14, 40);
}

// Labels show values times `factor`.
static void tick_evenly(TecArena *arena, TecScale *scale, const TecAxis *axis, double factor,
                        double length, bool is_upright) {
  double low = scale->low * factor;
  double high = scale->high * factor;
  double decade = decade_of(MAX(fabs(low), fabs(high)));
  int rank = 3 * (int)decade_of((high - low) / 10);
  for (rank = axis->is_whole ? MAX(rank, 0) : rank;; rank++) {
    double step = round_number(rank);
    TecScale trial = *scale;
    trial.ticks.count = 0;
    trial.ticks.items = NULL;
    int64_t last = (int64_t)floor(high / step + 1e-6);
    for (int64_t i = (int64_t)ceil(low / step - 1e-6); i <= last; i++) {
      double shown = (double)i * step;
      TEC_APPEND(arena, trial.ticks,
                 label_tick(arena, shown / factor, shown, decade_of(step), decade));
    }
    double room = step / (high - low) * length;
    if (trial.ticks.count < 2 && scale->ticks.count > 0) {
      // No coarser step gives two labels, so the first and last of the finer one stay.
      for (size_t i = 1; i + 1 < scale->ticks.count; i++) scale->ticks.items[i].text = NULL;
      return;
    }
    *scale = trial;
    if (trial.ticks.count < 2 || (trial.ticks.count <= 9 && room >= pitch(scale, is_upright)))
      return;
  }
}

static void tick_decades(TecArena *arena, TecScale *scale, double factor, double length,
                         bool is_upright) {
  int first = (int)decade_of(scale->low * factor);
  int last = (int)decade_of(scale->high * factor);
  double per_decade = length / (log10(scale->high) - log10(scale->low));
  bool is_plain = first >= -3 && last <= 3;
  int rank = 0;
  while (per_decade * round_number(rank) < (is_upright ? 22 : 42)) rank++;
  int stride = (int)round_number(rank);
  bool labels_between = per_decade * 0.3 >= (is_upright ? 22 : 48);
  for (int decade = first; decade <= last; decade++) {
    for (int digit = 1; digit <= (per_decade > 30 ? 9 : 1); digit++) {
      double shown = digit * pow(10, decade);
      TecTick tick = {shown / factor};
      double share = tec_scale_share(scale, tick.value);
      bool is_labelled =
          digit == 1 ? decade % stride == 0 : labels_between && (digit == 2 || digit == 5);
      if (share < -1e-9 || share > 1 + 1e-9 || (!is_labelled && per_decade < 5)) continue;
      if (is_labelled && is_plain) {
        tick.text = decimal(arena, shown, -decade);
      } else if (is_labelled) {
        tick.text = digit == 1 ? "10" : tec_format(arena, "%d×10", digit);
        tick.exponent = decimal(arena, decade, 0);
      }
      TEC_APPEND(arena, scale->ticks, tick);
    }
  }
}

// False, leaving no ticks, if their labels would touch or be long.
static bool tick_stops(TecArena *arena, TecScale *scale, const TecAxis *axis, double factor,
                       double length) {
  double edge = -INFINITY;
  TEC_EACH(stop, axis->stops) {
    double shown = *stop * factor;
    double share = tec_scale_share(scale, *stop);
    const char *digits = tec_format(arena, "%g", fabs(shown));
    TecTick tick = {*stop, tec_format(arena, "%s%s", shown < 0 ? "−" : "", digits)};
    if (strlen(digits) > 6 || strchr(digits, 'e') || share < 0 || share > 1 ||
        share * length - tec_tick_width(&tick) / 2 < edge + 6) {
      scale->ticks.count = 0;
      return false;
    }
    edge = share * length + tec_tick_width(&tick) / 2;
    TEC_APPEND(arena, scale->ticks, tick);
  }
  return scale->ticks.count > 0;
}

static void tick_numbers(TecArena *arena, TecScale *scale, const TecAxis *axis, double factor,
                         double length, bool is_upright) {
  if (!is_upright && tick_stops(arena, scale, axis, factor, length)) return;
  if (scale->is_log && scale->high >= 10 * scale->low) {
    tick_decades(arena, scale, factor, length, is_upright);
  } else {
    // Short of a decade, a logarithmic axis is at worst 2.6 times as crowded as a linear one.
    tick_evenly(arena, scale, axis, factor, scale->is_log ? length / 2.6 : length, is_upright);
  }
}

static void tick_categories(TecArena *arena, TecScale *scale, TecNames names, double length,
                            bool is_upright) {
  scale->low = -0.5;
  scale->high = (double)names.count - 0.5;
  for (size_t i = 0; i < names.count; i++) {
    const char *text = tec_text_fit(arena, names.items[i], is_upright ? 300 : length / 4);
    TEC_APPEND(arena, scale->ticks, (TecTick){(double)i, text});
  }
  double needed = is_upright ? TEC_FONT_SIZE + 2 : tec_widest_tick(scale) + 8;
  size_t stride = (size_t)ceil(needed * (double)names.count / length);
  size_t kept = 0;
  for (size_t i = 0; i < names.count; i += stride)
    scale->ticks.items[kept++] = scale->ticks.items[i];
  scale->ticks.count = kept;
}

// Leaves a margin about the data, and gives a single value some room.
static void choose_range(TecScale *scale, const TecAxis *axis, TecExtent data) {
  if (axis->has_range)
    data = (TecExtent){axis->low, axis->high, axis->low > 0 ? axis->low : data.least_positive};
  scale->is_log = axis->is_log && data.least_positive <= data.high;
  if (!(data.low <= data.high)) data = (TecExtent){0, 1};
  double low = scale->is_log ? log10(data.least_positive) : CLAMP(data.low, -LARGEST, LARGEST);
  double high = scale->is_log ? log10(data.high) : CLAMP(data.high, -LARGEST, LARGEST);
  double margin = axis->has_range ? 0 : 0.04 * (high - low);
  if (high - low <= MAX(1e-12 * fabs(high), scale->is_log ? 1e-12 : 1e-290))
    margin = scale->is_log || axis->is_whole || fabs(high) < 1e-280 ? MAX(0.5, 1e-6 * fabs(high))
                                                                    : 0.1 * fabs(high);
  scale->low = scale->is_log ? pow(10, CLAMP(low - margin, -300, 299)) : low - margin;
  scale->high = scale->is_log ? pow(10, CLAMP(high + margin, -299, 300)) : high + margin;
}

TecScale tec_scale_new(TecArena *arena, const TecAxis *axis, TecExtent data, double length,
                       bool is_upright) {
  TecScale scale = {0};
  const char *unit = axis->unit;
  if (axis->categories.count > 0) {
    tick_categories(arena, &scale, axis->categories, length, is_upright);
  } else {
    choose_range(&scale, axis, data);
    bool in_ms = !axis->label && g_strcmp0(unit, "s") == 0 && MAX(-scale.low, scale.high) < 0.95;
    if (in_ms) unit = "ms";
    tick_numbers(arena, &scale, axis, in_ms ? 1000 : 1, length, is_upright);
  }
  scale.label = axis->label ? axis->label
                : unit      ? tec_format(arena, "%s (%s)", axis->name, unit)
                            : axis->name;
  return scale;
}
