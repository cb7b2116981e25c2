// What the commands that print one table from the database share.
#pragma once

#include "cli.h"
#include "printer.h"

typedef bool (*ReadRows)(TecStore *store, const char *argument, TecRows rows, GError **error);

// Parses `--db`, `--format` and at most one argument, and prints what `read` gives.
int print_from_store(const Command *command, char ***words, size_t fewest, ReadRows read);
