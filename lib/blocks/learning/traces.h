// Values that all decay exponentially at one rate. They are stored divided by a common factor,
// and only that factor decays, so a step costs nothing however many there are.
#pragma once

#include "tectum/instance.h"
#include "tectum/kernel.h"

typedef struct {
  double *stored, *scale;
  size_t count;
  double keep;  // over one step
} TecTraces;

// They start at zero. With an infinite `tau` they never decay.
TecTraces tec_traces(TecInstance *instance, const char *name, size_t count, double tau);
void tec_traces_decay(const TecTraces *traces);

TEC_INLINE double tec_trace(const TecTraces *traces, size_t i) {
  return traces->stored[i] * *traces->scale;
}

TEC_INLINE void tec_trace_set(const TecTraces *traces, size_t i, double value) {
  traces->stored[i] = value / *traces->scale;
}
