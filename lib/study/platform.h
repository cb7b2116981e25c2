// The build and the machine that runs are computed on.
#pragma once

#include "store/write.h"

TecPlatform tec_this_platform(TecArena *arena);
// Bytes of memory that this process may use: the machine's, or its control group's if less.
size_t tec_usable_memory(void);
