#include "study/span.h"

#include <gsl/gsl_qrng.h>
#include <math.h>

#include "base/number.h"
#include "study/design.h"
#include "study/identity.h"

enum { ROUGH_DIGITS = 6, FINE_DIGITS = 12, MOST_SOBOL_DIMENSIONS = 40 };

typedef struct {
  const TecNode *from, *to, *step;
  int64_t count;
  bool log, integer;
} Range;

const TecParam tec_range_keys[] = {
    TEC_PARAM(Range, from, TEC_NODE, .required = true, .help = "the first value"),
    TEC_PARAM(Range, to, TEC_NODE, .required = true, .help = "the last value"),
    TEC_PARAM(Range, count, TEC_INTEGER, .range = TEC_POSITIVE, .help = "how many values"),
    TEC_PARAM(Range, step, TEC_NODE,
              .help = "instead of `count`: the gap, or with `log` the factor"),
    TEC_PARAM(Range, log, TEC_FLAG, .help = "spaces the values by ratio"),
    TEC_PARAM(Range, integer, TEC_FLAG, .help = "rounds them to whole numbers"),
    {0},
};

typedef struct {
  int64_t count, seed;
  const TecNode *params;
} Sample;

const TecParam tec_sample_keys[] = {
    TEC_PARAM(Sample, count, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many points"),
    TEC_PARAM(Sample, params, TEC_NODE, .required = true,
              .help = "for each parameter `{from, to, log, integer}`, or a list to choose from"),
    TEC_PARAM(Sample, seed, TEC_INTEGER, .range = TEC_NON_NEGATIVE,
              .help = "picks another sample; it is not a seed of the runs"),
    {0},
};

static bool is_within_limits(TecStudy *study, double variants, size_t seeds, TecPlace place) {
  if (variants <= TEC_MOST_VARIANTS && variants * (double)seeds <= TEC_MOST_RUNS) return true;
  return tec_error(study->reader.diagnostics, place,
                   "the study is past the limit of %d runs or %d variants", TEC_MOST_RUNS,
                   TEC_MOST_VARIANTS);
}

bool tec_check_size(TecStudy *study, double variants, TecPlace place) {
  return is_within_limits(study, variants, study->seeds.count, place);
}

static bool read_number(TecStudy *study, const TecNode *node, double *value, int *time_power) {
  const TecExpr *expr = tec_read_expression(&study->reader, node);
  TecCompilation compilation = tec_reader_compilation(&study->reader, 0);
  compilation.result_shape = &TEC_SCALAR;
  const TecProgram *program = expr ? tec_compile(&compilation, expr) : NULL;
  if (!program) return false;
  *value = *tec_program_constant(program);
  if (!isfinite(*value))
    return tec_error(study->reader.diagnostics, node->place, "this must be a finite number");
  // Only 0 may leave out the unit.
  if (*time_power == INT_MAX && (*value != 0 || expr->time_power)) *time_power = expr->time_power;
  return *value == 0 || *time_power == expr->time_power ||
         tec_error(study->reader.diagnostics, node->place, "the units in this range differ");
}

static bool read_range(TecStudy *study, const TecNode *node, Range *range, TecSpan *span) {
  TecReader *reader = &study->reader;
  *span = (TecSpan){.time_power = INT_MAX, .place = node->place};
  if (!tec_load_params(reader, tec_bind(reader, node, study->scope), tec_range_keys, range,
                       (TecLoading){"a range", .place = node->place}) ||
      !read_number(study, range->from, &span->from, &span->time_power) ||
      !read_number(study, range->to, &span->to, &span->time_power)) {
    return false;
  }
  span->log = range->log;
  span->integer = range->integer;
  if (span->time_power == INT_MAX) span->time_power = 0;
  if (span->integer && (span->from != round(span->from) || span->to != round(span->to)))
    return tec_error(reader->diagnostics, node->place, "a range with `integer` needs whole ends");
  return !span->log || (span->from > 0 && span->to > 0) ||
         tec_error(reader->diagnostics, node->place, "a range with `log` must lie above 0");
}

static const TecNode *number_node(TecArena *arena, TecPlace place, double value, int time_power,
                                  int digits) {
  bool in_ms = time_power == 1 && value != 0 && fabs(value) < 1;
  char format[8];
  char rounded[G_ASCII_DTOSTR_BUF_SIZE];
  g_snprintf(format, sizeof format, "%%.%dg", MIN(digits, 17));
  g_ascii_formatd(rounded, sizeof rounded, format, in_ms ? value * 1000 : value);
  const char *unit = time_power == -1 ? " Hz" : "";
  if (time_power == 1) unit = in_ms ? " ms" : " s";
  return tec_node_scalar(
      arena, place,
      tec_format(arena, "%s%s", tec_number_text(g_ascii_strtod(rounded, NULL)).text, unit));
}

// `digits` are counted on the range's width, so that close ends still give distinct values.
static const TecNode *range_node(TecArena *arena, const TecSpan *span, double value, int digits) {
  double largest = fmax(fabs(span->from), fabs(span->to));
  double width = fabs(span->to - span->from);
  if (span->integer) value = round(value) + 0;
  if (!span->log && fabs(value) < 1e-14 * largest) value = 0;
  if (span->integer || value == span->from || value == span->to) {
    digits = 15;
  } else if (width > 0) {
    digits += (int)fmax(0, log10(largest / width));
  }
  return number_node(arena, span->place, value, span->time_power, digits);
}

static double between(double from, double to, bool log, double share) {
  if (share == 1) return to;
  return log ? from * pow(to / from, share) : from + (to - from) * share;
}

const TecNode *tec_span_value(TecArena *arena, const TecSpan *span, double share) {
  share = CLAMP(share, 0, 1);
  if (span->choices) {
    size_t count = span->choices->children.count;
    return span->choices->children.items[MIN((size_t)(share * (double)count), count - 1)].value;
  }
  double low = fmin(span->from, span->to);
  double high = fmax(span->from, span->to);
  // The whole numbers at the ends get as wide a share as the others.
  double margin = span->integer ? 0.5 : 0;
  double value = between(low - margin, high + margin, span->log, share);
  return range_node(arena, span, CLAMP(value, low, high), ROUGH_DIGITS);
}

static bool has_values(TecStudy *study, const TecNode *list) {
  return list->children.count > 0 ||
         tec_error(study->reader.diagnostics, list->place, "this has no values to take");
}

bool tec_read_span(TecStudy *study, const TecNode *node, TecSpan *span) {
  node = tec_follow_param(study, node);
  *span = (TecSpan){node, .place = node->place};
  if (node->kind == TEC_NODE_LIST) return has_values(study, node);
  Range range = {0};
  if (!read_range(study, node, &range, span)) return false;
  return (!range.count && !range.step) ||
         tec_error(study->reader.diagnostics, node->place,
                   "a range to draw from takes no `count` or `step`");
}

// How many steps span the range; not always a whole number.
static bool count_gaps(TecStudy *study, const Range *range, const TecSpan *span, double *gaps) {
  TecDiagnostics *diagnostics = study->reader.diagnostics;
  if (!range->count == !range->step)
    return tec_error(diagnostics, span->place, "a range needs either `count` or `step`");
  *gaps = (double)range->count - 1;
  if (!range->step) return true;
  double step = 0;
  int time_power = span->log ? 0 : span->time_power;
  if (!read_number(study, range->step, &step, &time_power)) return false;
  *gaps = span->log ? log(span->to / span->from) / log(step) : (span->to - span->from) / step;
  if (fabs(*gaps - round(*gaps)) < 1e-9) *gaps = round(*gaps);
  return (isfinite(*gaps) && *gaps >= 0) ||
         tec_error(diagnostics, range->step->place, "this step never leads from `from` to `to`");
}

static bool read_range_sweep(TecStudy *study, const TecNode *node, TecSweep *sweep) {
  Range range = {0};
  *sweep = (TecSweep){.kind = TEC_SWEEP_RANGE};
  if (!read_range(study, node, &range, &sweep->span) ||
      !count_gaps(study, &range, &sweep->span, &sweep->gaps) ||
      !is_within_limits(study, floor(sweep->gaps) + 1, 1, node->place)) {
    return false;
  }
  sweep->count = (size_t)sweep->gaps + 1;
  sweep->digits = range.log && range.count ? ROUGH_DIGITS : FINE_DIGITS;
  return true;
}

// An expression that gives a vector lists its elements; any other scalar is one value.
static const TecNode *expression_values(TecStudy *study, const TecNode *node) {
  int time_power = 0;
  const TecProgram *program =
      tec_try_constant(&study->reader, tec_bind(&study->reader, node, study->scope), &time_power);
  if (!program || tec_program_shape(program).rank != 1) return tec_node_as_list(study->arena, node);
  size_t count = tec_program_shape(program).axes[0];
  if (!is_within_limits(study, (double)count, 1, node->place)) return NULL;
  TecNode *list = tec_node_new(study->arena, TEC_NODE_LIST, node->place);
  for (size_t i = 0; i < count; i++) {
    tec_node_add(
        study->arena, list, NULL,
        number_node(study->arena, node->place, tec_program_constant(program)[i], time_power, 15));
  }
  return list;
}

bool tec_read_sweep(TecStudy *study, const TecNode *node, TecSweep *sweep) {
  node = tec_follow_param(study, node);
  if (node->kind == TEC_NODE_MAP) return read_range_sweep(study, node, sweep);
  if (node->kind == TEC_NODE_SCALAR) node = expression_values(study, node);
  if (!node || node->kind == TEC_NODE_INVALID || !has_values(study, node)) return false;
  *sweep = (TecSweep){TEC_SWEEP_LIST, node->children.count, .span.choices = node};
  return true;
}

// Coordinate `axis` of Sobol's sequence, from its point 0 that GSL skips, so that every power of
// two of points is balanced. A random digital shift moves them off the edges and keeps the balance.
static void sobol_shares(TecStream stream, size_t axis, size_t count, double *shares) {
  uint32_t shift[TEC_RANDOM_GROUP];
  tec_random_words(stream, 0, 0, 1, shift);
  gsl_qrng *sequence = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)axis + 1);
  double point[MOST_SOBOL_DIMENSIONS] = {0};
  for (size_t i = 0; i < count; i++) {
    shares[i] = (((uint32_t)(point[axis] * 0x1p32) ^ shift[0]) + 0.5) * 0x1p-32;
    gsl_qrng_get(sequence, point);
  }
  gsl_qrng_free(sequence);
}

static bool load_sample(TecStudy *study, const TecNode *node, bool is_sobol, Sample *sample) {
  TecReader *reader = &study->reader;
  node = tec_follow_param(study, node);
  if (!tec_load_params(reader, tec_bind(reader, node, study->scope), tec_sample_keys, sample,
                       (TecLoading){"a sample", .place = node->place})) {
    return false;
  }
  sample->params = tec_follow_param(study, tec_node_get(node, "params"));
  if (!sample->params ||
      !tec_node_expect(reader->diagnostics, sample->params, TEC_NODE_MAP, "`params`") ||
      !has_values(study, sample->params) ||
      !is_within_limits(study, (double)sample->count, 1, node->place)) {
    return false;
  }
  return !is_sobol || sample->params->children.count <= MOST_SOBOL_DIMENSIONS ||
         tec_error(reader->diagnostics, node->place, "`sobol` takes up to %d parameters",
                   MOST_SOBOL_DIMENSIONS);
}

TecSweeps tec_read_sample(TecStudy *study, const TecNode *node, bool is_sobol) {
  Sample sample = {0};
  TecSweeps sweeps = {0};
  if (!load_sample(study, node, is_sobol, &sample)) return sweeps;
  TEC_EACH(item, sample.params->children) {
    TecSweep sweep = {
        is_sobol ? TEC_SWEEP_SOBOL : TEC_SWEEP_RANDOM, (size_t)sample.count,
        .stream = tec_stream_named(tec_stream_from_seed((uint64_t)sample.seed),
                                   tec_format(study->arena, "sample:%s", item->key->text)),
        .dimension = sweeps.count};
    if (tec_read_span(study, item->value, &sweep.span))
      TEC_APPEND(study->arena, sweeps, (TecSwept){item->key, sweep});
  }
  return sweeps;
}

const TecNode *tec_sweep_values(TecArena *arena, const TecSweep *sweep) {
  const TecSpan *span = &sweep->span;
  if (sweep->kind == TEC_SWEEP_LIST) return span->choices;
  g_autofree double *shares = g_new0(double, sweep->count);
  if (sweep->kind == TEC_SWEEP_SOBOL)
    sobol_shares(sweep->stream, sweep->dimension, sweep->count, shares);
  if (sweep->kind == TEC_SWEEP_RANDOM)
    tec_random_uniform(sweep->stream, 0, 0, sweep->count, shares);
  TecNode *list = tec_node_new(arena, TEC_NODE_LIST, span->place);
  for (size_t i = 0; i < sweep->count; i++) {
    if (sweep->kind == TEC_SWEEP_RANGE) {
      double value = between(span->from, span->to, span->log, i ? (double)i / sweep->gaps : 0);
      tec_node_add(arena, list, NULL, range_node(arena, span, value, sweep->digits));
    } else {
      tec_node_add(arena, list, NULL, tec_span_value(arena, span, shares[i]));
    }
  }
  return list;
}
