#include "store/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BUFFERED_BYTES = 1 << 20, CHUNK_BYTES = 1 << 16 };

// Heads each piece of the spool. For a curve, the bytes are its metric and phase, each with a NUL.
typedef struct {
  size_t probe;  // SIZE_MAX for a point of a curve
  uint64_t trial;
  double value;
  size_t bytes;
} Piece;

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "traces are stored as they lie in memory");

static const char *shape_as_json(TecArena *arena, TecShape shape) {
  const char *axes = "";
  for (size_t i = 0; i < shape.rank; i++)
    axes = tec_format(arena, "%s%s%zu", axes, i ? "," : "", shape.axes[i]);
  return tec_format(arena, "[%s]", axes);
}

TecRecord *tec_record_new(const TecPlan *plan) {
  TecArena *arena = tec_arena_new();
  TecRecord *record = TEC_NEW(arena, TecRecord);
  *record = (TecRecord){arena, .buffer = g_byte_array_new()};
  TEC_EACH(probe, plan->probes) {
    TEC_APPEND(arena, record->probes,
               (TecTraceInfo){probe->store ? tec_format(arena, "%s", probe->name) : NULL,
                              shape_as_json(arena, tec_input_shape(probe->block, TEC_PROBE_VALUE)),
                              tec_probe_records_spikes(probe), tec_probe_width(probe)});
  }
  TEC_EACH(metric, plan->metrics)
    TEC_APPEND(arena, record->metric_names, tec_format(arena, "%s", metric->name));
  return record;
}

void tec_record_free(TecRecord *record) {
  if (!record) return;
  if (record->spool) (void)fclose(record->spool);
  g_byte_array_free(record->buffer, TRUE);
  tec_arena_free(record->arena);
}

// The file has no name, so nothing is left behind however the process ends.
static FILE *open_spool(void) {
  g_autofree char *path = g_build_filename(g_get_tmp_dir(), "tectum-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0) return NULL;
  g_unlink(path);
  return fdopen(descriptor, "w+b");
}

void tec_record_append(TecRecord *record, const void *bytes, size_t count) {
  if (record->spool_errno || count == 0) return;
  record->spool_bytes += count;
  if (record->spool_bytes <= MOST_BUFFERED_BYTES) {
    g_byte_array_append(record->buffer, bytes, (guint)count);
    return;
  }
  if (!record->spool) record->spool = open_spool();
  if (!record->spool || fwrite(bytes, 1, count, record->spool) != count)
    record->spool_errno = errno;
}

static void add_trace(void *context, size_t probe, const double *rows, size_t row_count) {
  TecRecord *record = context;
  Piece piece = {probe,
                 .bytes = row_count * (1 + record->probes.items[probe].width) * sizeof(double)};
  tec_record_append(record, &piece, sizeof piece);
  tec_record_append(record, rows, piece.bytes);
}

static void add_curve(void *context, const char *metric, const char *phase, uint64_t trial,
                      double value) {
  Piece piece = {SIZE_MAX, trial, value, strlen(metric) + strlen(phase) + 2};
  tec_record_append(context, &piece, sizeof piece);
  tec_record_append(context, metric, strlen(metric) + 1);
  tec_record_append(context, phase, strlen(phase) + 1);
}

static void add_metric(void *context, const char *name, double value) {
  TecRecord *record = context;
  TEC_APPEND(record->arena, record->metrics,
             (TecValue){tec_format(record->arena, "%s", name), value});
}

TecSink tec_record_sink(TecRecord *record) {
  return (TecSink){record, add_trace, add_metric, add_curve};
}

bool tec_record_flush(TecRecord *record, GError **error) {
  if (record->spool && !record->spool_errno && fflush(record->spool) != 0)
    record->spool_errno = errno;
  return !record->spool_errno ||
         tec_set_error(error, "cannot keep a run's traces in %s (TMPDIR names another folder): %s",
                       g_get_tmp_dir(), g_strerror(record->spool_errno));
}

// The spool is the buffer and then the file.
static bool read_spool(TecRecord *record, size_t *offset, void *bytes, size_t count) {
  if (record->spool_errno || count > record->spool_bytes - *offset) return false;
  size_t buffered = record->buffer->len;
  size_t first = *offset < buffered ? MIN(count, buffered - *offset) : 0;
  if (first) memcpy(bytes, record->buffer->data + *offset, first);
  if (first < count && pread(fileno(record->spool), (char *)bytes + first, count - first,
                             (off_t)(*offset + first - buffered)) != (ssize_t)(count - first)) {
    record->spool_errno = EIO;
  }
  *offset += count;
  return !record->spool_errno;
}

bool tec_record_copy_spool(TecRecord *record, size_t start, FILE *out) {
  g_autofree void *bytes = g_malloc(CHUNK_BYTES);
  bool ok = tec_record_flush(record, NULL);
  for (size_t offset = start; ok && offset < record->spool_bytes;) {
    size_t count = MIN(CHUNK_BYTES, record->spool_bytes - offset);
    ok = read_spool(record, &offset, bytes, count) && fwrite(bytes, 1, count, out) == count;
  }
  return ok;
}

// The chunk of one probe that is being filled.
typedef struct {
  char *bytes;
  size_t count, capacity;
  int64_t number;
} Chunk;

static void pass_chunk(Chunk *chunk, const char *probe, TecRecordVisitor visitor) {
  if (chunk->count)
    visitor.chunk(visitor.context, probe, chunk->number++, chunk->bytes, chunk->count);
  chunk->count = 0;
}

static void fill_chunks(TecRecord *record, size_t *offset, Piece piece, Chunk *chunk,
                        TecRecordVisitor visitor) {
  const TecTraceInfo *probe = &record->probes.items[piece.probe];
  if (!chunk->bytes) {
    size_t row = (1 + probe->width) * sizeof(double);
    chunk->capacity = MAX(CHUNK_BYTES / row, 1) * row;
    chunk->bytes = g_malloc(chunk->capacity);
  }
  while (piece.bytes > 0) {
    size_t count = MIN(piece.bytes, chunk->capacity - chunk->count);
    if (!read_spool(record, offset, chunk->bytes + chunk->count, count)) return;
    chunk->count += count;
    piece.bytes -= count;
    if (chunk->count == chunk->capacity) pass_chunk(chunk, probe->name, visitor);
  }
}

bool tec_record_visit(TecRecord *record, TecRecordVisitor visitor, GError **error) {
  if (!tec_record_flush(record, error)) return false;
  g_autofree Chunk *chunks = g_new0(Chunk, record->probes.count);
  Piece piece;
  for (size_t offset = 0; read_spool(record, &offset, &piece, sizeof piece);) {
    if (piece.probe < record->probes.count) {
      fill_chunks(record, &offset, piece, &chunks[piece.probe], visitor);
      continue;
    }
    g_autofree char *names = g_malloc0(MIN(piece.bytes, record->spool_bytes) + 2);
    if (!read_spool(record, &offset, names, piece.bytes)) break;
    visitor.point(visitor.context, names, names + strlen(names) + 1, (int64_t)piece.trial,
                  piece.value);
  }
  for (size_t i = 0; i < record->probes.count; i++) {
    pass_chunk(&chunks[i], record->probes.items[i].name, visitor);
    g_free(chunks[i].bytes);
  }
  return tec_record_flush(record, error);
}
