// Expressions in a normal form, for building integration schemes from equations. Sums are
// flattened, constant factors multiplied through, and equal terms are the same object. So linear
// parts can be read off, and the program that results does each piece of work once.
#pragma once

#include "tectum/expr.h"

// What a term depends on. The bits below TEC_OWN_MARKS are the user's to give out.
typedef uint64_t TecMarks;
enum { TEC_OWN_MARKS = 61 };
#define TEC_MARK(position) ((TecMarks)1 << (position))
#define TEC_MARK_INPUT TEC_MARK(61)
#define TEC_MARK_CLOCK TEC_MARK(62)   // names that were never bound
#define TEC_MARK_MIXING TEC_MARK(63)  // an element may depend on other elements

// constant + sum of factors[i] * parts[i]; or, with `node`, that operation on `parts`.
typedef struct TecTerm {
  const TecExpr *node;
  double constant;
  size_t count;
  const struct TecTerm **parts;
  const double *factors;
  TecMarks marks;
  size_t id, depth;
} TecTerm;

typedef struct TecAlgebra TecAlgebra;

// Owned by the arena. Nodes that it makes up stand at `place`.
TecAlgebra *tec_algebra_new(TecArena *arena, TecPlace place);
// From now on, `name` in an expression stands for `term`.
void tec_algebra_bind(TecAlgebra *algebra, const char *name, const TecTerm *term);

const TecTerm *tec_term_read(TecAlgebra *algebra, const TecExpr *expr);
const TecTerm *tec_term_number(TecAlgebra *algebra, double number);
const TecTerm *tec_term_variable(TecAlgebra *algebra, const char *name, TecMarks marks);
// a + factor b
const TecTerm *tec_term_add(TecAlgebra *algebra, const TecTerm *a, double factor, const TecTerm *b);
const TecTerm *tec_term_multiply(TecAlgebra *algebra, const TecTerm *a, const TecTerm *b);
const TecTerm *tec_term_call(TecAlgebra *algebra, const char *name, const TecTerm *const *args,
                             size_t count);

static inline bool tec_term_is_number(const TecTerm *term) {
  return !term->node && term->count == 0;
}

static inline bool tec_term_is_zero(const TecTerm *term) {
  return tec_term_is_number(term) && term->constant == 0;
}

typedef struct {
  const TecTerm *slope, *rest;
} TecLine;

// Writes `term` as slope x + rest, where x is the variable that has `mark` and neither part depends
// on it. Both are NULL if that cannot be done.
TecLine tec_term_split(TecAlgebra *algebra, const TecTerm *term, TecMarks mark);

typedef struct {
  const char *target;
  const TecTerm *value;
} TecAssignment;

typedef TEC_LIST(TecAssignment) TecAssignments;

// Statements that make all the assignments at once: each value reads the variables as they were.
TecStatements tec_algebra_statements(TecAlgebra *algebra, TecAssignments assignments);
