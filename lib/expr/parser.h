// Expression text to syntax trees.
#pragma once

#include "tectum/expr.h"

// Limits on one expression, with its parameters written out.
enum { TEC_MOST_EXPR_DEPTH = 500, TEC_MOST_EXPR_NODES = 1000000 };

typedef struct {
  TecArena *arena;
  TecDiagnostics *diagnostics;
  const char *text;
  TecPlace place;  // of the text's first character
  // What `$name` stands for; NULL after reporting why not.
  const TecExpr *(*parameter)(const void *context, const char *name, TecPlace place);
  const void *context;
} TecText;

// One dotted name of an address, with the subscripts that follow it.
typedef struct {
  const char *name;
  TecPlace place;
  TEC_LIST(const TecExpr *) subscripts;  // TEC_EXPR_INDEX nodes whose args[0] is NULL
} TecAddressPart;

typedef TEC_LIST(TecAddressPart) TecAddress;

// Each fails after reporting why.
const TecExpr *tec_parse_expression(const TecText *text);
bool tec_parse_statement(const TecText *text, TecStatement *statement);
bool tec_parse_address(const TecText *text, TecAddress *address);

// `expr`, or NULL after reporting that it is past the limits.
const TecExpr *tec_expr_within_limits(TecDiagnostics *diagnostics, const TecExpr *expr);
