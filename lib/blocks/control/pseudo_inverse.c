#include "blocks/control/pseudo_inverse.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

// Smaller singular values, relative to the largest, are rounding: outputs that sum to a constant,
// such as one-hot labels, leave a decoder one direction short.
static const double CUTOFF = 1e-8;

size_t tec_pseudo_inverse_room(size_t rows, size_t columns) {
  return (rows + columns + 2) * columns;
}

// With M = U S V^T, the result is U inverse(S) V^T.
void tec_pseudo_invert(const TecTall *matrix, double *room) {
  size_t rows = matrix->rows;
  size_t columns = matrix->columns;
  gsl_matrix kept =
      gsl_matrix_view_array_with_tda(matrix->values, columns, rows, matrix->stride).matrix;
  gsl_matrix u = gsl_matrix_view_array(room, rows, columns).matrix;
  gsl_matrix v = gsl_matrix_view_array(u.data + rows * columns, columns, columns).matrix;
  gsl_vector s = gsl_vector_view_array(v.data + columns * columns, columns).vector;
  gsl_vector work = gsl_vector_view_array(s.data + columns, columns).vector;
  gsl_matrix_transpose_memcpy(&u, &kept);
  gsl_linalg_SV_decomp(&u, &v, &s, &work);
  for (size_t k = 0; k < columns; k++) {
    gsl_vector column = gsl_matrix_column(&v, k).vector;
    gsl_vector_scale(&column, s.data[k] > CUTOFF * s.data[0] ? 1 / s.data[k] : 0);
  }
  gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, &v, &u, 0, &kept);
}
