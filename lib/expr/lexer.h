// Splits expression text into tokens.
#pragma once

#include "tectum/expr.h"

typedef enum {
  TEC_TOKEN_END,
  TEC_TOKEN_NUMBER,
  TEC_TOKEN_NAME,       // letters, digits, `_`, and `.` between names
  TEC_TOKEN_PARAMETER,  // `$name` or `${name}`; the text is the name alone
  TEC_TOKEN_SYMBOL,
  TEC_TOKEN_BAD,  // `problem` says why
} TecTokenKind;

typedef struct {
  TecTokenKind kind;
  const char *start, *end;  // in the text
  const char *text;
  double number;  // with its unit applied
  int time_power;
  const char *problem;
} TecToken;

TecToken tec_next_token(TecArena *arena, const char *at);
// How many characters of `text` form a plain name.
size_t tec_name_length(const char *text);
