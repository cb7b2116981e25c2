// Benchmark series that need no file.
#pragma once

#include "tectum/random.h"

// dx/dt = 0.2 z / (1 + z^10) - 0.1 x with z = x(t - 17) (Mackey and Glass 1977), by Euler steps of
// 0.1 from the constant history 1.2. One value per unit of time, after the first 483.
void tec_generate_mackey_glass(size_t count, double *values);

// Rows of the input u(t), uniform on (0, 0.5), and the output y(t + 1) of
// y(t + 1) = 0.3 y(t) + 0.05 y(t) (y(t) + ... + y(t - 9)) + 1.5 u(t - 9) u(t) + 0.1
// (Atiya and Parlos 2000). That system can diverge, so y is capped at 1.2, which few
// series of ordinary length reach.
void tec_generate_narma10(TecStream stream, size_t count, double *rows);

// One case of the three-class problem of Saito (1994): noise plus a plateau (class 0), a rising
// ramp (1) or a falling one (2) of random start, length and height.
void tec_generate_cylinder_bell_funnel(TecStream stream, uint64_t number, size_t class,
                                       size_t length, double *values);
