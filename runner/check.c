#include "printer.h"
#include "studies.h"
#include "study/search.h"

static void describe(TecStudy *study) {
  g_autoptr(GString) text = g_string_new("");
  g_string_printf(text, "%s: ok; %s x %s\n", study->spec->name,
                  counted(study->variants.count, "variant").text,
                  counted(study->seeds.count, "seed").text);
  if (study->search) tec_describe_search(text, study);
  g_string_append_printf(text, "The plan of %s, in the order of a step:\n",
                         study->variants.items[0].label);
  TecPlan *plan = tec_study_plan(study, 0);
  tec_plan_describe(text, plan);
  tec_plan_free(plan);
  print_lines(text->str);
}

static int check(const Command *command, char ***words) {
  g_auto(Studies) loaded = {0};
  const GOptionEntry options[] = {STUDY_OPTIONS(&loaded), {0}};
  if (!parse_options(command, words, options, 1, SIZE_MAX) || !load_studies(&loaded, *words + 1)) {
    return STATUS_USAGE;
  }
  for (guint i = 0; i < loaded.studies->len; i++) describe(loaded.studies->pdata[i]);
  return STATUS_OK;
}

const Command check_command = {"check", "SPEC...", "Check specs and show their plans; run nothing",
                               check};
