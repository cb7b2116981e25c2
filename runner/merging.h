// What `merge` and `submit` share.
#pragma once

#include "cli.h"

// Copies in the runs of another database, and says how many. Prints what is wrong.
bool merge_database(TecStore *store, const char *path, bool replaces);
