#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "npy.h"
#include "printer.h"
#include "study/compare.h"

typedef struct {
  const char *experiment, *probe;
  int64_t run_id, revision, samples;
  gboolean wants_weights, wants_curves;
} Request;

// Opens the file only once there is something to write, so that a mistake overwrites nothing.
typedef struct {
  const char *path;
  TecRows inner;
  bool needs_row, is_open, has_failed;
} Output;

static bool is_ready(Output *output) {
  if (!output->is_open) output->has_failed = !redirect_output(output->path);
  output->is_open = true;
  return !output->has_failed;
}

static void pass_header(void *context, const char *const *names, size_t count) {
  Output *output = context;
  if (!output->needs_row && is_ready(output))
    output->inner.header(output->inner.context, names, count);
}

static void pass_row(void *context, const TecCell *cells, size_t count) {
  Output *output = context;
  if (is_ready(output)) output->inner.row(output->inner.context, cells, count);
}

static bool export_wide(TecStore *store, const Request *request, TecRows rows, GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecStoredRevision revision;
  TecResults results;
  if (!tec_store_revision(store, arena, request->experiment, request->revision, &revision, error) ||
      !tec_store_results(store, arena, revision.id, NULL, &results, error)) {
    return false;
  }
  tec_wide_rows(&results, revision.experiment, rows);
  return true;
}

static bool export_rows(TecStore *store, Request *request, Output *output, GError **error) {
  TecRows rows = {pass_header, pass_row, output};
  int64_t run_id = request->run_id;
  if (!run_id) return export_wide(store, request, rows, error);
  if (request->wants_curves) return tec_store_show(store, run_id, TEC_RUN_CURVES, rows, error);
  if (request->probe) {
    return tec_store_count_samples(store, run_id, request->probe, &request->samples, error) &&
           tec_store_trace(store, run_id, request->probe, rows, error);
  }
  output->inner = text_rows();
  output->needs_row = true;
  return tec_store_show(store, run_id, TEC_RUN_WEIGHTS, rows, error) &&
         (output->is_open ||
          tec_set_error(error,
                        "run %" PRId64
                        " stored no weights; a finished run does with `run: {save_weights: true}`",
                        run_id));
}

static const char *misuse(const Request *request, bool is_npy, const char *out) {
  int parts = (request->probe != NULL) + request->wants_weights + request->wants_curves;
  if (parts != (request->run_id != 0))
    return "give --run ID with one of --probe NAME, --curves and --weights";
  if (request->run_id && (request->experiment || request->revision))
    return "give an experiment or --run, not both";
  if (is_npy && !request->probe) return "only a probe's samples can be exported as .npy";
  return is_npy && !out && isatty(STDOUT_FILENO) ? "a .npy file is not text; give --out FILE"
                                                 : NULL;
}

static const char *format_of(const char *path) {
  static const char *const FORMATS[][2] = {
      {".npy", "npy"}, {".json", "json"}, {".md", "markdown"}, {".tex", "latex"}};
  const char *dot = path ? strrchr(path, '.') : NULL;
  for (size_t i = 0; dot && i < TEC_COUNT(FORMATS); i++) {
    if (g_ascii_strcasecmp(dot, FORMATS[i][0]) == 0) return FORMATS[i][1];
  }
  return "csv";
}

static int export(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *run = NULL;
  g_autofree char *probe = NULL;
  g_autofree char *revision = NULL;
  g_autofree char *format_name = NULL;
  g_autofree char *out = NULL;
  Request request = {0};
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      REVISION_OPTION(&revision),
      TEXT_OPTION("run", &run, "Export a part of this run", "ID"),
      TEXT_OPTION("probe", &probe, "Its samples of a probe", "NAME"),
      FLAG_OPTION("curves", &request.wants_curves, "Its values by trial"),
      FLAG_OPTION("weights", &request.wants_weights, "What it learned, for `run: {weights: FILE}`"),
      TEXT_OPTION("format", &format_name, "How to write (by the file's ending, else csv)",
                  "csv|npy|json|table|markdown|latex"),
      TEXT_OPTION("out", &out, "The file to write (standard output)", "FILE"),
      {0}};
  if (!parse_options(command, words, options, 0, 1)) return STATUS_USAGE;
  const char *chosen = format_name ? format_name : format_of(out);
  bool is_npy = g_ascii_strcasecmp(chosen, "npy") == 0;
  Format format = FORMAT_CSV;
  if ((!is_npy && !parse_format(chosen, &format)) ||
      (run && !parse_count("--run", run, &request.run_id)) ||
      (revision && !parse_count("--revision", revision, &request.revision))) {
    return STATUS_USAGE;
  }
  request.experiment = (*words)[1];
  request.probe = probe;
  if (misuse(&request, is_npy, out))
    return complain(STATUS_USAGE, "%s", misuse(&request, is_npy, out));
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  g_autoptr(Printer) printer = printer_new(format, "");
  Output output = {out, .inner = is_npy ? npy_rows(&request.samples) : printer_rows(printer)};
  g_autoptr(GError) error = NULL;
  if (!export_rows(store, &request, &output, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  return output.has_failed ? STATUS_USAGE : STATUS_OK;
}

const Command export_command = {
    "export", "[EXPERIMENT]",
    "Write a table of parameters and metrics, or a run's samples or weights", export};
