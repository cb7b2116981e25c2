// By the matrix sign function (Roberts 1980), with the determinant scaling of Byers (1987): the
// columns of [I; P] span the stable subspace of H = [A, -S; -Q, -A^T], so (sign H + I) [I; P] = 0.
#include "numeric/riccati.h"

#include <glib.h>
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { MOST_ITERATIONS = 100 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_vector, gsl_vector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_permutation, gsl_permutation_free)

// Newton's iteration H <- (H / c + c inverse(H)) / 2.
static bool take_sign(gsl_matrix *h) {
  size_t size = h->size1;
  g_autoptr(gsl_matrix) inverse = gsl_matrix_alloc(size, size);
  g_autoptr(gsl_permutation) order = gsl_permutation_alloc(size);
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    int parity = 0;
    gsl_matrix_memcpy(inverse, h);
    gsl_linalg_LU_decomp(inverse, order, &parity);
    double scale = exp(gsl_linalg_LU_lndet(inverse) / (double)size);
    if (gsl_linalg_LU_invx(inverse, order) != GSL_SUCCESS) return false;
    double moved = 0;
    double total = 0;
    for (size_t i = 0; i < size * size; i++) {
      double next = (h->data[i] / scale + scale * inverse->data[i]) / 2;
      moved += fabs(next - h->data[i]);
      total += fabs(next);
      h->data[i] = next;
    }
    if (moved <= 1e-10 * total) return isfinite(total);
  }
  return false;
}

// Least squares on [W12; W22] P = -[W11; W21], where W = sign H + I. False unless it is exact.
static bool solve_subspace(gsl_matrix *w, size_t size, double *p) {
  gsl_matrix_view right = gsl_matrix_submatrix(w, 0, size, 2 * size, size);
  gsl_matrix_view solution = gsl_matrix_view_array(p, size, size);
  g_autoptr(gsl_vector) reflections = gsl_vector_alloc(size);
  g_autoptr(gsl_vector) residual = gsl_vector_alloc(2 * size);
  double tolerance = 1e-6 * gsl_matrix_norm1(w);
  gsl_linalg_QR_decomp(&right.matrix, reflections);
  for (size_t i = 0; i < size; i++) {
    gsl_vector_view wanted = gsl_matrix_column(w, i);
    gsl_vector_view column = gsl_matrix_column(&solution.matrix, i);
    gsl_vector_scale(&wanted.vector, -1);
    gsl_linalg_QR_lssolve(&right.matrix, reflections, &wanted.vector, &column.vector, residual);
    if (!(gsl_blas_dnrm2(residual) <= tolerance) || !isfinite(gsl_blas_dnrm2(&column.vector)))
      return false;
  }
  return true;
}

bool tec_solve_riccati(size_t size, const double *a, const double *s, const double *q, double *p) {
  g_autoptr(gsl_matrix) h = gsl_matrix_alloc(2 * size, 2 * size);
  for (size_t i = 0; i < size; i++) {
    for (size_t k = 0; k < size; k++) {
      gsl_matrix_set(h, i, k, a[i * size + k]);
      gsl_matrix_set(h, i, size + k, -s[i * size + k]);
      gsl_matrix_set(h, size + i, k, -q[i * size + k]);
      gsl_matrix_set(h, size + i, size + k, -a[k * size + i]);
    }
  }
  if (!take_sign(h)) return false;
  gsl_matrix_add_diagonal(h, 1);
  return solve_subspace(h, size, p);
}
