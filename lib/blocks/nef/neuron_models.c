#include "blocks/nef/neuron_models.h"

#include "numeric/vecmath.h"

void tec_tune_neuron(const TecTuningCurve *curve, double max_rate, double intercept, double *gain,
                     double *bias) {
  if (curve->model == TEC_POISSON) {
    *gain = -log(1 / (curve->tau_ref * max_rate) - 1) / (1 - intercept);
    *bias = -*gain * intercept;
  } else {
    *gain = 1 / expm1((1 / max_rate - curve->tau_ref) / curve->tau_rc) / (1 - intercept);
    *bias = 1 - *gain * intercept;
  }
}

// LIF: 1 / (tau_ref + tau_rc ln(J / (J - 1))) above J = 1. Sigmoid: 1 / (tau_ref (1 + e^-J)).
TEC_KERNEL void tec_steady_rates(const TecTuningCurve *curve, double *values, size_t count) {
  double tau_rc = curve->tau_rc;
  double tau_ref = curve->tau_ref;
  if (curve->model == TEC_POISSON) {
    for (size_t i = 0; i < count; i++) values[i] = 1 / (tau_ref * (1 + tec_exp(-values[i])));
    return;
  }
  for (size_t i = 0; i < count; i++) {
    double current = values[i];
    double rate = 1 / (tau_ref + tau_rc * tec_log_ratio(current, current - 1));
    values[i] = current > 1 ? rate : 0;
  }
}

// Exact for a constant current: v = J + (v - J) exp(-h / tau_rc) over the part h = dt - r of the
// step that is not refractory. A spike came d = tau_rc ln((J - 1) / (J - v)) before the step's end,
// so r = tau_ref - d. Keeping exp(r / tau_rc) in place of r turns all of this into products. If
// tau_ref < dt then r can be negative, and the next step makes up the time.
TEC_KERNEL void tec_lif_step(void *step) {
  const TecLifStep s = *(const TecLifStep *)step;
  double x = *s.x;
  for (size_t first = 0; first < s.count; first += TEC_LANES) {
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) {
      size_t i = first + lane;
      double current = s.base[i] + s.slope[i] * x;
      double hold = s.hold[i] * s.decay;
      double gap = (current - s.voltage[i]) * tec_min(hold, 1);
      double voltage = current - gap;
      double fresh_hold = tec_max(s.full_hold * gap / (current - 1), s.decay);
      double rested = tec_max(hold, 1);
      double floored = tec_max(s.min_voltage, voltage);
      s.voltage[i] = voltage > 1 ? 0 : floored;
      s.hold[i] = voltage > 1 ? fresh_hold : rested;
      s.activity[i] = voltage > 1 ? s.spike_height : 0;
    }
  }
}
