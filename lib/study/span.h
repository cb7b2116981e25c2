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

// A list, a range with `count` or `step`, or a sample. Its values are made only on request, so that
// a study that is too large is refused before any work.
typedef struct {
  enum { TEC_SWEEP_LIST, TEC_SWEEP_RANGE, TEC_SWEEP_RANDOM, TEC_SWEEP_SOBOL } kind;
  size_t count;
  TecSpan span;
  double gaps;  // how many steps span a range; not always a whole number
  int digits;
  TecStream stream;  // of a sample, as is the next
  size_t dimension;
} TecSweep;

typedef struct {
  const TecNode *key;
  TecSweep sweep;
} TecSwept;

typedef TEC_LIST(TecSwept) TecSweeps;

// From a list, a range or an expression. False after reporting why there are no values.
bool tec_read_sweep(TecStudy *study, const TecNode *node, TecSweep *sweep);
// One sweep for each valid parameter of a sample. A larger `count` keeps the earlier points.
TecSweeps tec_read_sample(TecStudy *study, const TecNode *node, bool is_sobol);
// As a list.
const TecNode *tec_sweep_values(TecArena *arena, const TecSweep *sweep);
// Whether so many variants are within the limits; reports it at `place` if not.
bool tec_check_size(TecStudy *study, double variants, TecPlace place);
