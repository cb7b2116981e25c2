#include "blocks/optim/batch.h"

bool tec_check_dimensions(const TecBlock *block, int64_t dimensions) {
  return dimensions <= TEC_MOST_SEARCH_DIMENSIONS ||
         tec_block_error(block, "dimensions", "this is past the limit of %d dimensions",
                         TEC_MOST_SEARCH_DIMENSIONS);
}

bool tec_check_capacity(const TecBlock *block, int64_t capacity) {
  return capacity <= TEC_MOST_CANDIDATES ||
         tec_block_error(block, "capacity", "this is past the limit of %d candidates in a step",
                         TEC_MOST_CANDIDATES);
}

bool tec_declare_batch(TecBlock *block, size_t output, int64_t capacity, int64_t dimensions) {
  if (!tec_check_dimensions(block, dimensions) || !tec_check_capacity(block, capacity))
    return false;
  tec_set_output_shape(block, output, TEC_MATRIX(capacity, dimensions));
  return true;
}

void tec_single_inputs(TecBlock *block, size_t first, size_t last) {
  for (size_t port = first; port <= last; port++) tec_set_input_shape(block, port, TEC_SCALAR);
}

void tec_single_outputs(TecBlock *block, size_t first, size_t last) {
  for (size_t port = first; port <= last; port++) tec_set_output_shape(block, port, TEC_SCALAR);
}

bool tec_check_width(const TecBlock *block, size_t input, const char *name, size_t width) {
  return tec_input_width(block, input) == width ||
         tec_block_error(block, "dimensions", "`%s.%s` takes rows of %zu values, but gets %zu",
                         tec_block_path(block), name, width, tec_input_width(block, input));
}

bool tec_check_evaluated(const TecBlock *block, size_t points, size_t width) {
  return tec_check_width(block, points, "points", width) &&
         tec_check_width(block, points + 1, "values", 1);
}

bool tec_check_names(const TecBlock *block, const char *key, TecEntries names) {
  bool is_list = names.count > 0;
  TEC_EACH(entry, names) is_list &= !entry->value;
  return is_list || tec_block_error(block, key, "`%s` must be a list of names", key);
}

const double *tec_read_bounds(const TecBlock *block, const TecExpr *bounds, size_t dimensions) {
  const TecProgram *program = tec_block_array(block, bounds, TEC_NO_VARIABLES, NULL);
  if (!program) return NULL;
  const double *given = tec_program_constant(program);
  TecShape shape = tec_program_shape(program);
  bool is_shared = tec_shape_size(shape) == 2;
  if (!given || !(is_shared || tec_shape_equal(shape, TEC_MATRIX(dimensions, 2)))) {
    tec_block_error(block, "bounds",
                    "`bounds` must be fixed numbers: [low, high], or one such pair for each of "
                    "the %zu variables",
                    dimensions);
    return NULL;
  }
  double *pairs = TEC_NEW_ARRAY(tec_block_arena(block), double, 2 * dimensions);
  for (size_t i = 0; i < dimensions; i++) {
    const double *pair = memcpy(pairs + 2 * i, given + (is_shared ? 0 : 2 * i), 2 * sizeof *pair);
    if (pair[0] < pair[1] && isfinite(pair[1] - pair[0])) continue;
    tec_block_error(block, "bounds", "`bounds` must be finite with low below high, not [%g, %g]",
                    pair[0], pair[1]);
    return NULL;
  }
  return pairs;
}

const double *tec_input_or(TecInstance *instance, size_t input, double fallback) {
  if (tec_input_connected(tec_block(instance), input)) return tec_input(instance, input);
  double *constant = tec_doubles(instance, tec_input_size(tec_block(instance), input));
  *constant = fallback;
  return constant;
}

size_t tec_best_row(const double *values, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++) {
    if (tec_rank_key(values[i]) < tec_rank_key(values[best])) best = i;
  }
  return best;
}

size_t tec_highest(const double *scores, size_t count) {
  size_t highest = 0;
  for (size_t i = 1; i < count; i++) highest = scores[i] > scores[highest] ? i : highest;
  return highest;
}

double tec_positive_rewards(const TecBatch *rewards, size_t count, double *positive) {
  double squares = 0;
  for (size_t i = 0; i < count; i++) {
    positive[i] = tec_max(rewards->rows[i], 0);
    squares += positive[i] * positive[i];
  }
  return 1 / squares;
}
