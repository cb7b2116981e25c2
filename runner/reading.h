// What the commands that print one table from the database share.
#pragma once

#include "cli.h"
#include "printer.h"

typedef bool (*ReadRows)(TecStore *store, const char *argument, TecRows rows, GError **error);

// Prints what `read` gives. `db` and `format_name` may be NULL.
int print_from_store(const char *db, const char *format_name, ReadRows read, const char *argument);
