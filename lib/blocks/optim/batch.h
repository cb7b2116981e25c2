// What the search blocks share. They work in the unit box [-1, 1]^d, on batches of one point a row.
#pragma once

#include <math.h>
#include <string.h>

#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

enum { TEC_MOST_SEARCH_DIMENSIONS = 1000, TEC_MOST_CANDIDATES = 100000 };
enum { TEC_NEEDED_NOW = TEC_DIRECT | TEC_REQUIRED };

#define TEC_DIMENSIONS_PARAM(Struct)                                                  \
  TEC_PARAM(Struct, dimensions, TEC_INTEGER, .range = TEC_POSITIVE, .required = true, \
            .help = "the number of variables")
#define TEC_CAPACITY_PARAM(Struct)                                                  \
  TEC_PARAM(Struct, capacity, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "30", \
            .help = "the most rows in one step")
#define TEC_PARTS_PARAM(Struct) \
  TEC_PARAM(Struct, parts, TEC_ENTRIES, .required = true, .help = "a list of names")
#define TEC_POINTS_PORT \
  { "points", TEC_BATCH, TEC_REQUIRED, "the points that this step evaluates" }
#define TEC_VALUES_PORT \
  { "values", TEC_BATCH, TEC_REQUIRED, "the value of each row" }
#define TEC_COUNT_PORT \
  { "count", TEC_SIGNAL, TEC_DIRECT, "how many rows to give in this step; by default `capacity`" }
#define TEC_RESTART_PORT \
  { "restart", TEC_SIGNAL, TEC_DIRECT, "starts afresh in a step where this is not zero" }
#define TEC_REWARDS_PORT \
  { "rewards", TEC_BATCH, TEC_REQUIRED, "one for each row, as `rank_reward` gives them" }

// These report at the parameter that is past its limit.
bool tec_check_dimensions(const TecBlock *block, int64_t dimensions);
bool tec_check_capacity(const TecBlock *block, int64_t capacity);
bool tec_declare_batch(TecBlock *block, size_t output, int64_t capacity, int64_t dimensions);
// Makes each port from `first` to `last` a single value.
void tec_single_inputs(TecBlock *block, size_t first, size_t last);
void tec_single_outputs(TecBlock *block, size_t first, size_t last);
// Reports an error unless the rows of a batch input are `width` long.
bool tec_check_width(const TecBlock *block, size_t input, const char *name, size_t width);
// The same for an input `points` that is `width` wide, and the input `values` after it.
bool tec_check_evaluated(const TecBlock *block, size_t points, size_t width);
// Reports an error unless the parameter `key` lists at least one name, and no values.
bool tec_check_names(const TecBlock *block, const char *key, TecEntries names);
// `bounds` as a pair [low, high] for each variable; NULL after an error.
const double *tec_read_bounds(const TecBlock *block, const TecExpr *bounds, size_t dimensions);

static inline size_t tec_input_capacity(const TecBlock *block, size_t input) {
  return tec_input_shape(block, input).axes[0];
}

static inline size_t tec_input_width(const TecBlock *block, size_t input) {
  return tec_input_shape(block, input).axes[1];
}

// A signal input, or `fallback` in its first element if nothing is connected.
const double *tec_input_or(TecInstance *instance, size_t input, double fallback);

// A requested number of rows, rounded down into [0, capacity].
static inline size_t tec_row_count(double wanted, size_t capacity) {
  return (size_t)tec_min(tec_max(wanted, 0), (double)capacity);
}

// The rows that have a value: fewer than the points once a budget runs out.
static inline size_t tec_paired_rows(const TecBatch *points, const TecBatch *values) {
  return points->count < values->count ? points->count : values->count;
}

// What a value is compared by, so that NaN ranks last.
TEC_INLINE double tec_rank_key(double value) {
  return tec_min(value, INFINITY);
}

TEC_INLINE double tec_clip(double value, double limit) {
  return tec_min(tec_max(value, -limit), limit);
}

// The row with the lowest of `count` values, or the highest score: the first of equals; 0 if there
// are none.
size_t tec_best_row(const double *values, size_t count);
size_t tec_highest(const double *scores, size_t count);
// Writes the positive rewards alone, and returns how many equal ones they are worth: 1 / sum w^2.
double tec_positive_rewards(const TecBatch *rewards, size_t count, double *positive);
