// Runs specs for tests: inside the process, or through the real command.
#pragma once

#include <glib.h>
#include <jansson.h>

#include "engine/run.h"

// What a spec gave. `errors` is "" unless the spec is invalid; `failure` is NULL unless the run
// failed.
typedef struct {
  TecArena *arena;
  const char *errors, *failure;
  GHashTable *metrics, *traces, *curves;
} Result;

// Rows of the time and then `width` values.
typedef struct {
  size_t rows, width;
  const double *data;
} Trace;

typedef struct {
  uint64_t seed;
  size_t threads;
  const char *const *settings;  // as for --set, NULL-terminated
  uint64_t resume_every;        // steps between checkpoints, each resumed by a new run; 0 for none
} Trial;

// Checkpoints and frees `run`, and returns a new one that goes on from there.
TecRun *resume_run(TecRun *run, const TecPlan *plan, const TecRunOptions *options);

// Plans and runs the first variant of the spec, named "spec.yaml". Neither asserts anything.
Result *try_spec(const char *yaml, Trial trial);
Result *try_file(const char *path, Trial trial);
// The spec, formatted as by printf, with seed 0. It must be valid and finish.
Result *run_spec(const char *format, ...) TEC_PRINTF(1, 2);
void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

void assert_finished(const Result *result);
double metric(const Result *result, const char *name);
Trace trace(const Result *result, const char *probe);
// Column 0 is the first value; time_at gives the time.
double value_at(Trace trace, size_t row, size_t column);
double time_at(Trace trace, size_t row);
// The per-trial values of a metric, in order.
GArray *curve(const Result *result, const char *name);
void assert_same_trace(Trace a, Trace b);

// The spec must be refused with an error at `place` ("line:column", or NULL) that holds `message`.
void assert_refused(const char *yaml, const char *place, const char *message);
void assert_contains(const char *text, const char *part);
#define assert_close(actual, expected, tolerance) check_close(actual, expected, tolerance, G_STRLOC)
void check_close(double actual, double expected, double tolerance, const char *where);

// Paths in the project, and in the folder of third-party data beside it. Free with g_free.
char *project_path(const char *relative);
// NULL after marking the test as skipped, if the file is absent.
char *shared_path(const char *relative);

// A case from tests/reference, and one of its values as YAML, valid as long as the case is.
json_t *load_reference(const char *name);
const char *yaml_of(json_t *object, const char *key);
double number_of(const json_t *object, const char *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// A temporary folder in which the command runs; removed with everything in it.
typedef struct {
  char *path;
  char *out, *err;  // of the last command
} Folder;

Folder *folder_new(void);
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)
void folder_write(const Folder *folder, const char *name, const char *text);
bool folder_has(const Folder *folder, const char *name);
// Runs a line of bash there, in which `tectum` is the built command and $PROJECT the project's
// root. Returns the exit status.
int shell(Folder *folder, const char *format, ...) TEC_PRINTF(2, 3);

// Call first in main.
void start_tests(int *argc, char ***argv);
// Registers a test under its function's name.
#define ADD_TEST(function) g_test_add_func("/" #function, function)

// The probe's values, row after row, must be exactly these.
#define assert_values(result, probe, ...)                           \
  check_values(trace(result, probe), (const double[]){__VA_ARGS__}, \
               G_N_ELEMENTS(((const double[]){__VA_ARGS__})), G_STRLOC)
void check_values(Trace actual, const double *expected, size_t count, const char *where);
