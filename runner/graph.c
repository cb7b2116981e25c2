#include <stdio.h>

#include "studies.h"

static int graph(const Command *command, char ***words) {
  g_auto(Studies) loaded = {0};
  const GOptionEntry options[] = {STUDY_OPTIONS(&loaded), {0}};
  if (!parse_options(command, words, options, 1, 1) || !load_studies(&loaded, *words + 1)) {
    return STATUS_USAGE;
  }
  const TecStudy *study = loaded.studies->pdata[0];
  TecPlan *plan = tec_study_plan(study, 0);
  g_autoptr(GString) dot = g_string_new("");
  tec_plan_write_dot(dot, plan, study->spec->name);
  tec_plan_free(plan);
  fputs(dot->str, stdout);
  return STATUS_OK;
}

const Command graph_command = {"graph", "SPEC",
                               "Print the first variant's graph in Graphviz's DOT language", graph};
