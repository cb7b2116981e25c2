// What a block in a connection may ask about the connection's two ends.
#pragma once

#include "tectum/block.h"

// For a block whose main input comes from the block that its main output ends at: the position of
// each sending cell among the receiving ones, or UINT32_MAX. Otherwise NULL. Valid from `check` on.
const uint32_t *tec_own_targets(const TecBlock *block);
// An output is read only in steps that are multiples of this: more than 1 if a probe with `every`
// is all that it feeds. Valid in `build`.
size_t tec_reading_period(const TecBlock *block, size_t output);
