// A spec file, split into its sections, with the modules of the files it includes.
#pragma once

#include "spec/params.h"

typedef struct {
  const char *name, *about;
  // Unbound, and NULL if absent.
  const TecNode *params, *run, *include, *modules, *blocks, *connections, *phases, *probes,
      *metrics, *study, *expect;
  const TecNode *root;
  TecFiles *files;                    // borrowed
  TEC_LIST(const TecFile *) sources;  // the spec's file, then those it includes
  TEC_LIST(TecItem) definitions;      // every module, by name
} TecSpec;

extern const TecParam tec_spec_keys[];

// NULL if the file is no YAML mapping. Other errors are only reported, so that checking goes on.
const TecSpec *tec_spec_load(TecArena *arena, TecFiles *files, const char *path,
                             TecDiagnostics *diagnostics);
// Appends what decides the results, other than parameter values and data files.
void tec_spec_write_model(GString *out, const TecSpec *spec);
