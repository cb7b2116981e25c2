#include "data/npy.h"

#include <glib.h>
#include <string.h>

enum { MAGIC_BYTES = 6, SHORTEST_FILE = 12, LONGEST_HEADER = 65535 };

typedef struct {
  char kind;  // f, i, u or b
  size_t bytes;
  bool is_big_endian, is_by_columns;
  const uint8_t *data;
} Layout;

bool tec_is_npy(const TecSource *source) {
  return source->length >= MAGIC_BYTES && memcmp(source->text, "\x93NUMPY", MAGIC_BYTES) == 0;
}

static uint64_t read_word(const uint8_t *at, size_t bytes, bool is_big_endian) {
  uint64_t word = 0;
  for (size_t i = 0; i < bytes; i++) word = word << 8U | at[is_big_endian ? i : bytes - 1 - i];
  return word;
}

static double read_element(const Layout *layout, size_t index) {
  union {
    uint64_t word;
    double wide;
  } element = {
      read_word(layout->data + index * layout->bytes, layout->bytes, layout->is_big_endian)};
  if (layout->kind == 'i') {
    uint64_t sign = (uint64_t)1 << (8 * layout->bytes - 1);
    return (double)(int64_t)((element.word ^ sign) - sign);
  }
  if (layout->kind != 'f') return (double)element.word;
  union {
    uint32_t word;
    float value;
  } narrow = {(uint32_t)element.word};
  return layout->bytes == sizeof(double) ? element.wide : narrow.value;
}

// What the first group of `pattern` matches, or NULL. Free with g_free.
static char *find_entry(const char *header, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// Why the header cannot be read, or NULL.
static const char *read_header(const TecSource *source, Layout *layout, TecShape *shape) {
  const uint8_t *bytes = (const uint8_t *)source->text;
  if (source->length < SHORTEST_FILE) return "is cut short";
  size_t length_bytes = bytes[MAGIC_BYTES] == 1 ? 2 : 4;
  size_t start = MAGIC_BYTES + 2 + length_bytes;
  size_t length = read_word(bytes + MAGIC_BYTES + 2, length_bytes, false);
  if (length > source->length - start) return "is cut short";
  g_autofree char *header = g_strndup(source->text + start, MIN(length, LONGEST_HEADER));
  g_autofree char *type = find_entry(header, "'descr': *'([<>|=](?:f[48]|[iu][1248]|b1))'");
  g_autofree char *order = find_entry(header, "'fortran_order': *(True|False)");
  g_autofree char *axes = find_entry(header, "'shape': *\\(([0-9, ]*)\\)");
  if (!order || !axes) return "has a damaged header";
  if (!type) return "holds no plain real numbers; save it with `astype(float)`";
  *layout = (Layout){type[1], (size_t)(type[2] - '0'), type[0] == '>', *order == 'T',
                     bytes + start + length};
  *shape = TEC_SCALAR;
  for (char *at = axes + strspn(axes, ", "); *at; at += strspn(at, ", ")) {
    if (shape->rank == TEC_MAX_RANK) return "has more than four axes";
    shape->axes[shape->rank++] = g_ascii_strtoull(at, &at, 10);
    if (shape->axes[shape->rank - 1] == 0) return "is empty";
  }
  size_t room = (source->length - start - length) / layout->bytes;
  return tec_shape_size(*shape) > room ? "is cut short" : NULL;
}

// Where an element lies when the first axis runs fastest.
static size_t position_by_columns(TecShape shape, size_t index) {
  size_t position = 0;
  for (size_t axis = shape.rank; axis-- > 0; index /= shape.axes[axis]) {
    position = position * shape.axes[axis] + index % shape.axes[axis];
  }
  return position;
}

double *tec_read_npy(TecArena *arena, const TecSource *source, TecShape *shape,
                     TecDataProblem *problem) {
  Layout layout = {0};
  const char *fault = read_header(source, &layout, shape);
  size_t count = fault ? 0 : tec_shape_size(*shape);
  double *values = fault ? NULL : tec_try_alloc_lines(arena, count * sizeof(double));
  if (!values) {
    tec_note_problem(arena, problem, (TecPlace){.source = source}, "this .npy file %s",
                     fault ? fault : "does not fit in memory");
    return NULL;
  }
  for (size_t i = 0; i < count; i++) {
    values[i] = read_element(&layout, layout.is_by_columns ? position_by_columns(*shape, i) : i);
  }
  return values;
}
