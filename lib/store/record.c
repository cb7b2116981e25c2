#include "store/record.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { MOST_BUFFERED_BYTES = 1 << 20 };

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
  int descriptor = g_mkstemp(path);
  if (descriptor < 0) return NULL;
  g_unlink(path);
  return fdopen(descriptor, "w+b");
}

static void put(TecRecord *record, const void *bytes, size_t count) {
  if (record->spool_errno) return;
  if (!record->spool && record->buffer->len + count <= MOST_BUFFERED_BYTES) {
    g_byte_array_append(record->buffer, bytes, (guint)count);
    return;
  }
  if (!record->spool) {
    record->spool = open_spool();
    if (record->spool && record->buffer->len > 0)
      put(record, record->buffer->data, record->buffer->len);
  }
  if (!record->spool || fwrite(bytes, 1, count, record->spool) != count)
    record->spool_errno = errno;
}

static void add_trace(void *context, size_t probe, const double *rows, size_t row_count) {
  TecRecord *record = context;
  TecPiece piece = {probe,
                    .bytes = row_count * (1 + record->probes.items[probe].width) * sizeof(double)};
  put(record, &piece, sizeof piece);
  put(record, rows, piece.bytes);
}

static void add_curve(void *context, const char *metric, const char *phase, uint64_t trial,
                      double value) {
  TecPiece piece = {SIZE_MAX, trial, value, strlen(metric) + strlen(phase) + 2};
  put(context, &piece, sizeof piece);
  put(context, metric, strlen(metric) + 1);
  put(context, phase, strlen(phase) + 1);
}

static void add_metric(void *context, const char *name, double value) {
  TecRecord *record = context;
  TEC_APPEND(record->arena, record->metrics,
             (TecValue){tec_format(record->arena, "%s", name), value});
}

TecSink tec_record_sink(TecRecord *record) {
  return (TecSink){record, add_trace, add_metric, add_curve};
}

bool tec_record_replay(TecRecord *record,
                       void (*visit)(void *context, const TecPiece *piece, const void *bytes),
                       void *context, GError **error) {
  if (!record->spool && !record->spool_errno && record->buffer->len > 0) {
    record->spool = fmemopen(record->buffer->data, record->buffer->len, "rb");
    if (!record->spool) record->spool_errno = errno;
  }
  if (record->spool && fseek(record->spool, 0, SEEK_SET) != 0) record->spool_errno = errno;
  TecPiece piece;
  while (record->spool && !record->spool_errno &&
         fread(&piece, sizeof piece, 1, record->spool) == 1) {
    g_autofree void *bytes = g_malloc(piece.bytes);
    if (fread(bytes, 1, piece.bytes, record->spool) != piece.bytes) record->spool_errno = EIO;
    if (!record->spool_errno) visit(context, &piece, bytes);
  }
  return !record->spool_errno ||
         tec_set_error(error, "cannot hold a run's traces in %s (TMPDIR chooses the folder): %s",
                       g_get_tmp_dir(), g_strerror(record->spool_errno));
}
