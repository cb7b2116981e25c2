// What `report` and `plot` share: the runs to picture, and where the picture goes.
#pragma once

#include "cli.h"
#include "plugins.h"
#include "report/subject.h"

typedef struct {
  char *db, *out, *revision, **filters, **plugins;  // from the options
  TecArena *arena;
  TecStore *store;
  const TecRegistry *registry;
} Picturing;

#define PICTURING_OPTIONS(self)                                                                   \
  DB_OPTION(&(self)->db), REVISION_OPTION(&(self)->revision),                                     \
      LIST_OPTION("where", &(self)->filters,                                                      \
                  "Keep the runs with this parameter, `variant`, `seed` or `run`", "NAME=VALUE"), \
      PLUGIN_OPTION(&(self)->plugins)

// Checks that --out ends in `extension`, and opens the database. Prints what is wrong.
bool start_picturing(Picturing *self, const char *extension);
// The runs of `experiment` that pass the filters. `revision` is used unless the option gives one.
// Prints what is wrong.
bool load_subject(const Picturing *self, const char *experiment, int64_t revision,
                  TecSubject *subject);
// Writes to --out, which is replaced only once all is written, or else to standard output.
// Returns the exit status.
int deliver(const Picturing *self, const GString *text);
void clear_picturing(Picturing *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picturing, clear_picturing)

TecNames names_of_list(char **list);
