#include "numeric/linalg.h"

#include <cblas.h>
#include <glib.h>
#include <gsl/gsl_errno.h>
#include <lapack.h>

// Only the pthread build of OpenBLAS has a pool, whose idle threads spin on cores that runs need.
extern int blas_thread_shutdown_(void) __attribute__((weak));

void tec_numeric_init(void) {
  openblas_set_num_threads(1);
  if (blas_thread_shutdown_) blas_thread_shutdown_();
  gsl_set_error_handler_off();
}

void tec_matrix_product(double *out, const double *a, const double *b, size_t rows, size_t inner,
                        size_t columns) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, (int)columns, (int)inner, 1, a,
              (int)inner, b, (int)columns, 0, out, (int)columns);
}

void tec_product_transposed(double *out, const double *a, const double *b, size_t rows,
                            size_t inner, size_t columns) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)rows, (int)columns, (int)inner, 1, a,
              (int)inner, b, (int)inner, 0, out, (int)columns);
}

void tec_row_products(double *out, const double *a, size_t rows, size_t columns) {
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, (int)rows, (int)columns, 1, a, (int)columns,
              0, out, (int)rows);
}

void tec_gram_add(double *gram, size_t size, const double *rows, size_t count, size_t stride) {
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)size, (int)count, 1, rows, (int)stride, 1,
              gram, (int)size);
}

void tec_gram_update(double *matrix, size_t size, size_t stride, double keep, double scale,
                     const double *rows, size_t count) {
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)size, (int)count, scale, rows,
              (int)stride, keep, matrix, (int)stride);
}

void tec_symmetric_vector(double *y, const double *matrix, size_t size, size_t stride,
                          const double *x) {
  cblas_dsymv(CblasRowMajor, CblasUpper, (int)size, 1, matrix, (int)stride, x, 1, 0, y, 1);
}

bool tec_symmetric_eigen(double *matrix, size_t size, double *eigenvalues) {
  size_t doubles = 2 * size * size + 70 * size;
  lapack_int order = (lapack_int)size;
  lapack_int work_size = (lapack_int)doubles;
  lapack_int index_size = 3 + 5 * order;
  lapack_int status = 0;
  g_autofree double *work = doubles <= INT32_MAX ? g_try_new(double, doubles) : NULL;
  g_autofree lapack_int *indices = g_new(lapack_int, (size_t)index_size);
  if (work) {
    LAPACK_dsyevd("V", "L", &order, matrix, &order, eigenvalues, work, &work_size, indices,
                  &index_size, &status);
  }
  return work && status == 0;
}

// LAPACK reads by columns, so our upper triangle is its lower one and our rows its columns.
bool tec_factor_positive(double *gram, size_t size) {
  lapack_int order = (lapack_int)size;
  lapack_int status = 0;
  LAPACK_dpotrf("L", &order, gram, &order, &status);
  return status == 0;
}

void tec_solve_factored(const double *factor, size_t size, double *rows, size_t count) {
  lapack_int order = (lapack_int)size;
  lapack_int sides = (lapack_int)count;
  lapack_int status = 0;
  LAPACK_dpotrs("L", &order, &sides, factor, &order, rows, &order, &status);
}

bool tec_solve_positive(double *gram, size_t size, double *rows, size_t count) {
  if (!tec_factor_positive(gram, size)) return false;
  tec_solve_factored(gram, size, rows, count);
  return true;
}
