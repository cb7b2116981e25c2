// The continuous algebraic Riccati equation. Matrices are square and stored row by row.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Finds the P with A^T P + P A - P S P + Q = 0 that makes A - S P stable. False if there is none.
bool tec_solve_riccati(size_t size, const double *a, const double *s, const double *q, double *p);
