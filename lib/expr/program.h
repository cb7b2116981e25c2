// Compiled programs: a list of instructions over arrays whose shapes are all known.
#pragma once

#include "expr/functions.h"

typedef enum { TEC_NOWHERE, TEC_CONSTANT, TEC_VARIABLE, TEC_LIVE, TEC_TEMPORARY } TecStorage;

// TEC_NOWHERE marks an unused operand, or one whose error has been reported.
typedef struct {
  TecStorage storage;
  size_t index;   // of the variable, live parameter or temporary; the result follows the variables
  size_t offset;  // of the first element
  const double *values;
  TecShape shape;
} TecOperand;

typedef enum {
  TEC_OP_MAP,      // out[i] = function(a[i], b[i], c[i]); single values broadcast
  TEC_OP_GATHER,   // out[i] = a[indices[i]]
  TEC_OP_SCATTER,  // out[indices[i]] = a[i]
  TEC_OP_PICK,     // out[i, :] = a[b[i], :], with extents (indices, rows of a, row length)
  TEC_OP_PUT,      // out[b[i], :] = a[i, :], with the same extents
  TEC_OP_REDUCE,   // along the middle of extents (outer, length, inner); b is scratch
  TEC_OP_PRODUCT,  // matrices, with extents (rows, inner, columns)
  TEC_OP_CUMSUM,
  TEC_OP_SORT,
  TEC_OP_UNIFORM,
  TEC_OP_NORMAL,
} TecOpcode;

typedef struct {
  TecOpcode opcode;
  TecOperand out, in[3];
  size_t count;  // of elements written
  size_t extents[3];
  const TecFunction *function;
  TecFactors factors;  // of a weighted sum
  const TecReduction *reduction;
  const uint32_t *indices;
  TecPlace place;
} TecInstruction;

struct TecProgram {
  TEC_LIST(TecInstruction) code;
  TEC_LIST(size_t) temporary_sizes;
  size_t variable_count;
  TecShape shape;
  const double *constant;
  bool draws, varies;
};

// Runs an instruction that draws nothing. False if an index was out of range.
bool tec_execute(const TecInstruction *instruction, double *out, double *const in[3]);
