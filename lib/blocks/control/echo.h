// The small reservoir inside a critic or an actor: z = tanh(E x + R z + b).
#pragma once

#include "blocks/control/tall.h"

typedef struct {
  int64_t units;
  double scale, radius, bias;
  const TecExpr *encoder, *recurrent;
  const TecProgram *encoder_program, *recurrent_program;
} TecEchoConfig;

#define TEC_ECHO_PARAM(Struct, field, ...) \
  { .key = #field, .offset = offsetof(Struct, echo.field), .kind = __VA_ARGS__ }

// For a configuration with a TecEchoConfig named `echo`.
#define TEC_ECHO_PARAMS(Struct)                                                                  \
  TEC_ECHO_PARAM(Struct, units, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "40",            \
                 .help = "the size of the reservoir z = tanh(E x + R z + b)"),                   \
      TEC_ECHO_PARAM(Struct, scale, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.3",        \
                     .help = "the entries of E have deviation scale / sqrt(states)"),            \
      TEC_ECHO_PARAM(Struct, radius, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "0.1",       \
                     .help = "the spectral radius of R; the cost to go needs no memory"),        \
      TEC_ECHO_PARAM(Struct, bias, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",       \
                     .help = "the deviation of b; the readout sees z minus its value at x = 0"), \
      TEC_ECHO_PARAM(Struct, encoder, TEC_EXPRESSION,                                            \
                     .help = "E itself, units x states, in place of a draw"),                    \
      TEC_ECHO_PARAM(Struct, recurrent, TEC_EXPRESSION, .help = "R itself, in place of a draw")

typedef struct {
  TecTall encoder, recurrent;
  double *bias, *rest, *z;
  double *features;  // z minus its resting value, padded with zeros
} TecEcho;

void tec_echo_check(const TecBlock *block, TecEchoConfig *config, size_t states);
TecEcho tec_echo(TecInstance *instance, const TecEchoConfig *config, size_t states);
// Returns the new features.
const double *tec_echo_step(const TecEcho *echo, const double *x);
