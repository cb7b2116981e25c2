// What each instruction does. The compiler folds constants with the same code.
#include <math.h>
#include <string.h>

#include "expr/program.h"
#include "numeric/statistics.h"
#include "numeric/vector.h"

static void map(const TecInstruction *instruction, double *out, double *const in[3]) {
  size_t strides[3];
  const double *from[3];
  for (size_t k = 0; k < 3; k++) {
    strides[k] = in[k] && tec_shape_size(instruction->in[k].shape) > 1;
    from[k] = in[k] ? in[k] : in[0];
  }
  for (size_t i = 0; i < instruction->count; i++) {
    out[i] = instruction->function->scalar(from[0][i * strides[0]], from[1][i * strides[1]],
                                           from[2][i * strides[2]], &instruction->factors);
  }
}

// Copies rows chosen at run time. Negative indices count from the end.
static bool move_rows(const TecInstruction *instruction, double *out, double *const in[3]) {
  double rows = (double)instruction->extents[1];
  size_t width = instruction->extents[2];
  for (size_t i = 0; i < instruction->extents[0]; i++) {
    double index = in[1][i] < 0 ? in[1][i] + rows : in[1][i];
    if (!(index >= 0 && index < rows) || index != floor(index)) return false;
    size_t chosen = (size_t)index * width;
    bool picks = instruction->opcode == TEC_OP_PICK;
    memmove(out + (picks ? i * width : chosen), in[0] + (picks ? chosen : i * width),
            width * sizeof(double));
  }
  return true;
}

static void reduce(const TecInstruction *instruction, double *out, double *const in[3]) {
  size_t length = instruction->extents[1];
  size_t inner = instruction->extents[2];
  for (size_t i = 0; i < instruction->count; i++) {
    const double *first = in[0] + i / inner * length * inner + i % inner;
    for (size_t k = 0; k < length; k++) in[1][k] = first[k * inner];
    out[i] = instruction->reduction->reduce(in[1], length);
  }
}

static void multiply(const size_t extents[3], double *out, const double *a, const double *b) {
  size_t rows = extents[0];
  size_t inner = extents[1];
  size_t columns = extents[2];
  if (columns == 1) {
    tec_matrix_vector(out, a, rows, inner, inner, b);
    return;
  }
  memset(out, 0, rows * columns * sizeof *out);
  for (size_t row = 0; row < rows; row++) {
    for (size_t k = 0; k < inner; k++) {
      tec_add_scaled(out + row * columns, a[row * inner + k], b + k * columns, columns);
    }
  }
}

bool tec_execute(const TecInstruction *instruction, double *out, double *const in[3]) {
  size_t count = instruction->count;
  switch (instruction->opcode) {
    case TEC_OP_MAP:
      map(instruction, out, in);
      break;
    case TEC_OP_GATHER:
      for (size_t i = 0; i < count; i++) out[i] = in[0][instruction->indices[i]];
      break;
    case TEC_OP_SCATTER:
      for (size_t i = 0; i < count; i++) out[instruction->indices[i]] = in[0][i];
      break;
    case TEC_OP_PICK:
    case TEC_OP_PUT:
      return move_rows(instruction, out, in);
    case TEC_OP_REDUCE:
      reduce(instruction, out, in);
      break;
    case TEC_OP_PRODUCT:
      multiply(instruction->extents, out, in[0], in[1]);
      break;
    case TEC_OP_CUMSUM:
      for (size_t i = 0; i < count; i++) out[i] = in[0][i] + (i ? out[i - 1] : 0);
      break;
    case TEC_OP_SORT:
      tec_sort(memcpy(out, in[0], count * sizeof *out), count);
      break;
    case TEC_OP_UNIFORM:
    case TEC_OP_NORMAL:
      break;
  }
  return true;
}
