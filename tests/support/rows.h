// Compares a probe with the lists in reference cases.
#pragma once

#include "support/harness.h"

// Loops with `item`, declared before, over the list that `object` holds at `key`.
#define EACH_IN(item, object, key) \
  for (size_t item##_index = 0;    \
       ((item) = json_array_get(json_object_get(object, key), item##_index)); item##_index++)

static inline const char *text_of(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

// `expected` has the row in `after_steps`, and the `values`.
static inline void assert_row(const Result *result, const char *probe, const json_t *expected,
                              double tolerance) {
  Trace actual = trace(result, probe);
  const json_t *values = json_object_get(expected, "values");
  g_assert_cmpuint(actual.width, ==, json_array_size(values));
  for (size_t i = 0; i < actual.width; i++) {
    assert_close(value_at(actual, (size_t)number_of(expected, "after_steps"), i),
                 json_number_value(json_array_get(values, i)), tolerance);
  }
}
