// What the commands that read optimisers' histories share.
#pragma once

#include "cli.h"
#include "study/runtimes.h"

#define OVER_OPTION(target)                                            \
  {                                                                    \
    "over", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target,                 \
        "Pool the variants that differ only in this parameter", "NAME" \
  }

// As tec_pool_histories, from the database `db`. Prints what is wrong.
bool read_pools(TecArena *arena, const char *db, const char *experiment, char *const *over,
                bool whole_suite, TecPools *pools);
