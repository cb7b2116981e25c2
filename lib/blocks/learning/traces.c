#include "blocks/learning/traces.h"

#include <math.h>

static const double SMALLEST_SCALE = 1e-100;

TecTraces tec_traces(TecInstance *instance, const char *name, size_t count, double tau) {
  double *stored = tec_raw_state(instance, name, (count + 1) * sizeof(double), TEC_DYNAMIC);
  stored[count] = 1;
  return (TecTraces){stored, stored + count, count, exp(-tec_clock(instance)->dt / tau)};
}

void tec_traces_decay(const TecTraces *traces) {
  double scale = *traces->scale *= traces->keep;
  if (scale >= SMALLEST_SCALE) return;
  for (size_t i = 0; i < traces->count; i++) traces->stored[i] *= scale;
  *traces->scale = 1;
}
