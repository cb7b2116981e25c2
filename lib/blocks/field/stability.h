// Guards against a step that is too long for a fixed-step method.
#pragma once

#include "tectum/instance.h"

// Refuses a dt above `tau`, at the parameter `key`: Euler's method overshoots there, and diverges
// beyond twice that.
bool tec_check_step(const TecBlock *block, const char *key, double tau);

// Inhibition shortens a time constant by a factor that depends on how many sites are near
// threshold, which only the run shows. A watch fails the run if Euler's method keeps overshooting.
typedef struct TecWatch TecWatch;

// What the sites receive beyond their input: `level`, and `own` times their output.
typedef struct {
  double level, own, beta;
} TecFeedback;

// `rate` is dt / tau.
TecWatch *tec_watch_new(TecInstance *instance, const double *inputs, const double *outputs,
                        size_t count, double rate);
void tec_watch_step(const TecWatch *watch, TecFeedback feedback);
