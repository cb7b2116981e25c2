// Positions in input files, and the list of errors found there.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tectum/arena.h"

// A file's contents, with a NUL after the last byte.
typedef struct {
  const char *path;
  const char *text;
  size_t length;
} TecSource;

typedef struct TecPlace {
  const TecSource *source;
  uint32_t line, column;       // from 1
  const struct TecPlace *via;  // where a `$name` brought this text in, or NULL
} TecPlace;

// One level of "in module M, used here".
typedef struct TecOrigin {
  TecPlace place;
  const char *note;
  const struct TecOrigin *outer;
} TecOrigin;

typedef struct TecDiagnostics TecDiagnostics;

TecDiagnostics *tec_diagnostics_new(void);
void tec_diagnostics_free(TecDiagnostics *diagnostics);
// How many errors were reported, repeats included.
size_t tec_diagnostics_count(const TecDiagnostics *diagnostics);
// Whether no more errors would be shown, so that checking may stop.
bool tec_diagnostics_are_full(const TecDiagnostics *diagnostics);
// Sets the notes that follow each later error, and returns the previous ones. Borrowed.
const TecOrigin *tec_diagnostics_enter(TecDiagnostics *diagnostics, const TecOrigin *origin);
// Every distinct error in file order, each with its line. Free with g_free.
char *tec_diagnostics_render(const TecDiagnostics *diagnostics);

// Adds an error. Returns false, so that a caller can report and fail in one statement.
bool tec_error(TecDiagnostics *diagnostics, TecPlace place, const char *format, ...)
    TEC_PRINTF(3, 4);

typedef TEC_LIST(const char *) TecNames;

// "; did you mean `x`?" for a near miss, else the choices if they are few, else "".
const char *tec_suggest(TecArena *arena, const char *name, TecNames choices);
// Position of `name` in `names`, or -1.
int tec_names_find(TecNames names, const char *name);
