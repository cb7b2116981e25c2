// The blocks at the other end of a block's connections. Valid from `check` on.
#pragma once

#include "tectum/block.h"

// A port of another block. Its shape has rank 0 until it is known.
typedef struct {
  const TecBlock *block;
  const char *port;
  TecShape shape;
} TecNeighbour;

typedef TEC_LIST(TecNeighbour) TecNeighbours;

const TecBlockType *tec_block_type(const TecBlock *block);
// The outputs that feed an input, and the inputs that any output feeds. Owned by `arena`.
TecNeighbours tec_senders(TecArena *arena, const TecBlock *block, size_t input);
TecNeighbours tec_receivers(TecArena *arena, const TecBlock *block);
