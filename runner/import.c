#include <stdio.h>

#include "import/cosivina.h"
#include "studies.h"

static int print_spec(const TecSource *source) {
  g_autoptr(GError) error = NULL;
  g_autofree char *spec = tec_import_cosivina(source, &error);
  if (spec) {
    fputs(spec, stdout);
    return STATUS_OK;
  }
  g_auto(GStrv) problems = g_strsplit(error->message, "\n", -1);
  for (char **problem = problems; *problem; problem++) complain(STATUS_USAGE, "%s", *problem);
  return STATUS_USAGE;
}

static int import(const Command *command, char ***words) {
  if (!parse_options(command, words, (const GOptionEntry[]){{0}}, 1, 1)) return STATUS_USAGE;
  g_auto(Studies) loaded = {.files = tec_files_new(), .diagnostics = tec_diagnostics_new()};
  const TecFile *file =
      tec_files_read(loaded.files, (*words)[1], loaded.diagnostics, (TecPlace){0});
  if (file) return print_spec(&file->source);
  g_autofree char *errors = tec_diagnostics_render(loaded.diagnostics);
  fputs(errors, stderr);
  return STATUS_USAGE;
}

const Command import_command = {"import", "FILE", "Print a cosivina model (JSON) as a spec",
                                import};
