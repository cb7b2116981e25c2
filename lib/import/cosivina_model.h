// A cosivina model on its way to a spec. Its elements update one after another, each reading the
// latest values of its inputs: this step's from those before it, and the last step's from the rest.
#pragma once

#include <jansson.h>

#include "import/cosivina.h"
#include "tectum/shape.h"

enum { COSIVINA_DIMENSIONS = 3 };

// As in MATLAB: a row is 1 x n. A spec leaves out the dimensions of length 1.
typedef struct {
  size_t lengths[COSIVINA_DIMENSIONS];
} CosivinaSize;

#define COSIVINA_ROW(length) ((CosivinaSize){{1, length, 1}})

typedef struct CosivinaElement CosivinaElement;

typedef enum {
  COSIVINA_CONSTANT = 1,  // its output is there before the first step, and never changes
  COSIVINA_FIELD = 2,
  COSIVINA_TIMED = 4,
  COSIVINA_INHIBITS = 8,  // a kernel with a second, negative Gaussian
  COSIVINA_GLOBAL = 16,   // a kernel with a global term
  COSIVINA_SUMS = 32,     // it offers sums of its input as components
  COSIVINA_SILENT = 64,   // it has no component `output`
  COSIVINA_MATRIX = 128,  // `size` is that of a matrix that rows are multiplied by
  COSIVINA_SCALAR = 256,  // it has no `size`
} CosivinaTrait;

enum { COSIVINA_ANY_NUMBER = -1 };

typedef struct {
  const char *name;
  void (*write)(CosivinaElement *element);  // its block, and the connections into that
  int inputs;
  size_t rank;  // how many axes it must have; 0 for any
  unsigned traits;
} CosivinaClass;

// NULL if the class is not supported.
const CosivinaClass *tec_cosivina_class(const char *name);

typedef struct {
  CosivinaElement *owner;
  size_t which;
} CosivinaSum;

typedef struct {
  TecArena *arena;
  const char *path;
  double dt, start;
  GHashTable *by_label;
  GHashTable *names;  // those in use, each with how often it was wanted
  GString *params, *blocks, *connections, *probes, *errors;
  TEC_LIST(CosivinaSum) sums;
} CosivinaModel;

typedef struct {
  CosivinaElement *element;
  const char *component;
} CosivinaInput;

struct CosivinaElement {
  CosivinaModel *model;
  const CosivinaClass *class;
  const char *label, *name;
  json_t *json;
  json_t *unread;  // the parameters that nothing has asked for yet
  CosivinaSize size;
  TEC_LIST(CosivinaInput) inputs;
  const char *extras[4];  // the blocks made for its other components
};

typedef TEC_LIST(double) CosivinaNumbers;

void tec_cosivina_error(const CosivinaElement *element, const char *format, ...) TEC_PRINTF(2, 3);
// A name for a block or parameter, made from any text and not yet in use.
const char *tec_cosivina_name(CosivinaModel *model, const char *text);
// The items of lists nested to any depth, in order. Any other value but null is one item.
void tec_cosivina_flatten(json_t *value, json_t *items);

// Each takes a parameter out of `unread`, and reports it if it is missing or of the wrong kind.
// Matrices come row by row. A `fallback` other than NaN makes the parameter optional.
CosivinaNumbers tec_cosivina_numbers(CosivinaElement *element, const char *key);
double tec_cosivina_number(CosivinaElement *element, const char *key, double fallback);

// The shape that a spec gives a size.
TecShape tec_cosivina_shape(CosivinaSize size);
// "5", or "[5, 7]".
const char *tec_cosivina_list(TecArena *arena, const double *values, size_t count);
const char *tec_cosivina_shape_text(TecArena *arena, CosivinaSize size);
// The spec's numbers for the chosen dimensions, as a list; NULL if all of them have length 1.
const char *tec_cosivina_axes(TecArena *arena, CosivinaSize size,
                              const bool chosen[COSIVINA_DIMENSIONS]);

// Where an input is found, and the keys that a connection from there needs.
typedef struct {
  const char *address, *keys;
  CosivinaSize size;
} CosivinaSignal;

CosivinaSignal tec_cosivina_signal(CosivinaElement *reader, size_t input);
// Connects a signal, repeated along its dimensions of length 1 to fill `size`.
void tec_cosivina_connect(const CosivinaElement *reader, CosivinaSignal signal, const char *to,
                          CosivinaSize size);
void tec_cosivina_block(const CosivinaElement *element, const char *format, ...) TEC_PRINTF(2, 3);
// Writes the blocks for the sums that others have read.
void tec_cosivina_write_sums(CosivinaModel *model);
