// Any text as a spec: it is refused with a message, or its first variant builds and steps.
#include <string.h>

#include "engine/run.h"
#include "numeric/linalg.h"
#include "study/study.h"

enum { STEPS = 20, MEMORY_LIMIT = 8 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);

static const char *const EDGES[] = {"0",
                                    "1",
                                    "-1",
                                    "2",
                                    "3",
                                    "0.5",
                                    "9",
                                    "1e-300",
                                    "1e300",
                                    "nan",
                                    "inf",
                                    "-inf",
                                    "65537",
                                    "4294967297",
                                    "[]",
                                    "{}",
                                    "[1]",
                                    "[0, 0]",
                                    "[[1, 2], [3, 4]]",
                                    "null",
                                    "true",
                                    "1 ms",
                                    "0 s",
                                    "1e9 s",
                                    "t",
                                    "eye(3)",
                                    "\"normal(0, 1)\""};

typedef struct {
  size_t start, length;
} Span;

// A word or number, or else a whole line, around a random position.
static Span pick_span(const uint8_t *bytes, size_t length, GRand *random, const char *stops) {
  size_t start = (size_t)g_rand_int_range(random, 0, (gint32)length), end = start;
  while (start > 0 && !strchr(stops, bytes[start - 1])) start--;
  while (end < length && !strchr(stops, bytes[end])) end++;
  return (Span){start, end - start};
}

// Most changes of single bytes only break the YAML, so most mutations swap whole values instead.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  int way = g_rand_int_range(random, 0, 8);
  if (way == 0 || length == 0) return LLVMFuzzerMutate(bytes, length, capacity);
  const char *stops = way == 1 ? "\n" : way == 2 ? ",{}\n" : " ,:{}[]()\"\n";
  Span old = pick_span(bytes, length, random, stops);
  for (int tries = 0; way > 3 && tries < 20 && !(old.length && g_ascii_isdigit(bytes[old.start]));
       tries++)
    old = pick_span(bytes, length, random, stops);
  Span other = pick_span(bytes, length, random, stops);
  g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)length);
  g_string_erase(text, (gssize)old.start, (gssize)old.length);
  if (way > 3) {
    g_string_insert(text, (gssize)old.start,
                    EDGES[g_rand_int_range(random, 0, G_N_ELEMENTS(EDGES))]);
  } else {
    g_string_insert_len(text, (gssize)old.start, (const char *)bytes + other.start,
                        (gssize)other.length);
  }
  memcpy(bytes, text->str, MIN(text->len, capacity));
  return MIN(text->len, capacity);
}

static void take_some_steps(const TecStudy *study) {
  TecPlan *plan = tec_study_plan(study, 0);
  TecRun *run = tec_run_new(plan, &(TecRunOptions){.memory_limit = MEMORY_LIMIT});
  tec_run_advance(run, STEPS);
  tec_run_free(run);
  tec_plan_free(plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  tec_numeric_init();
  TecFiles *files = tec_files_new();
  tec_files_add(files, "spec.yaml", (const char *)bytes, length);
  tec_files_seal(files);
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  TecStudy *study = tec_study_load("spec.yaml", &(TecStudyOptions){.seeds = "1"},
                                   tec_builtin_registry(), files, diagnostics);
  g_autofree char *errors = tec_diagnostics_render(diagnostics);
  g_assert((study != NULL) == (*errors == '\0'));
  if (study) take_some_steps(study);
  tec_study_free(study);
  tec_diagnostics_free(diagnostics);
  tec_files_free(files);
  return 0;
}
