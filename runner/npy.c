#include "npy.h"

#include <inttypes.h>

// Format 1.0: a mark, a version, the length of a Python dictionary, and that, padded.
static void print_header(void *context, const char *const *names, size_t count) {
  (void)names;
  enum { DICTIONARY_BYTES = 118 };
  g_autofree char *dictionary =
      g_strdup_printf("{'descr': '<f8', 'fortran_order': False, 'shape': (%" PRId64 ", %zu), }",
                      *(int64_t *)context, count);
  printf("\x93NUMPY%c%c%c%c%-*s\n", 1, 0, DICTIONARY_BYTES, 0, DICTIONARY_BYTES - 1, dictionary);
}

static void print_row(void *context, const TecCell *cells, size_t count) {
  (void)context;
  for (size_t i = 0; i < count; i++) {
    double value = cells[i].kind == TEC_CELL_INTEGER ? (double)cells[i].integer : cells[i].real;
    (void)fwrite_unlocked(&value, sizeof value, 1, stdout);
  }
}

TecRows npy_rows(int64_t *rows) {
  return (TecRows){print_header, print_row, rows};
}
