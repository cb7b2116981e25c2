// The values that a parameter takes: ranges, and samples of them.
#pragma once

#include "study/study.h"

// A list of choices, or `{from, to, log, integer}`.
typedef struct {
  const TecNode *choices;  // NULL for a range
  double from, to;         // in base units
  bool log, integer;
  int time_power;
  TecPlace place;
} TecSpan;

extern const TecParam tec_range_keys[], tec_sample_keys[];

// False after reporting why not.
bool tec_read_span(TecStudy *study, const TecNode *node, TecSpan *span);
// The value at `share`, from 0 to 1, with its unit. It is rounded to a millionth or so of the
// range.
const TecNode *tec_span_value(TecArena *arena, const TecSpan *span, double share);

// As a list, the values of a list, of a range with `count` or `step`, or of an expression. NULL
// after reporting why there are none.
const TecNode *tec_read_values(TecStudy *study, const TecNode *node);
// A sample as a mapping from each parameter to the list of its values. A larger `count` keeps the
// earlier points. NULL after reporting an error.
const TecNode *tec_read_sample(TecStudy *study, const TecNode *node, bool is_sobol);
// Whether so many variants are within the limits; reports it at `place` if not.
bool tec_check_size(TecStudy *study, double variants, TecPlace place);
