// Reports expectations as TAP. The closing table becomes comments.
#include "launch.h"
#include "printer.h"
#include "study/expect.h"

// A `#` in a description would start a TAP directive such as SKIP.
static void report(size_t *count, bool ok, const char *description) {
  g_autofree char *line = g_strdelimit(printable(description), "#", ' ');
  printf("%s %zu - %s\n", ok ? "ok" : "not ok", ++*count, line);
}

static bool judge(void *context, TecStudy *study, const TecOutcome *outcomes) {
  bool all_finish = true;
  for (size_t i = 0; i < study->variants.count; i++) all_finish &= outcomes[i].failures.count == 0;
  if (!all_finish || study->expectations.count == 0) {
    report(context, all_finish,
           tec_format(study->arena, "%s: every run finishes", study->spec->name));
  }
  bool all_hold = true;
  TEC_EACH(expectation, study->expectations) {
    g_autoptr(GString) reasons = g_string_new("");
    g_autoptr(GString) description = g_string_new(study->spec->name);
    g_string_append(description, ": ");
    tec_node_write_plain(description, expectation->that);
    if (expectation->where)
      tec_node_write_plain(g_string_append(description, " where "), expectation->where);
    if (expectation->against)
      tec_node_write_plain(g_string_append(description, " against "), expectation->against);
    bool holds = tec_judge(study, expectation, outcomes, reasons);
    report(context, holds, description->str);
    g_auto(GStrv) lines = g_strsplit(reasons->str, "\n", -1);
    for (char **line = lines; *line && **line; line++) printf("#   %s\n", *line);
    all_hold &= holds;
  }
  return all_hold;
}

static int test(const Command *command, char ***words) {
  size_t count = 0;
  int status = launch(command, words, (LaunchHooks){"# ", judge, &count});
  if (count > 0) printf("1..%zu\n", count);
  return status;
}

const Command test_command = {"test", "SPEC...", "Run, then report each `expect` as TAP", test};
