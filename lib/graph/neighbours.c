#include "tectum/neighbours.h"

#include "graph/plan.h"

const TecBlockType *tec_block_type(const TecBlock *block) {
  return block->type;
}

static TecNeighbour neighbour(const TecSocket *socket) {
  return (TecNeighbour){socket->block, socket->port.name, socket->shape};
}

TecNeighbours tec_senders(TecArena *arena, const TecBlock *block, size_t input) {
  TecNeighbours senders = {0};
  TEC_EACH(link, block->inputs.items[input]->links)
    TEC_APPEND(arena, senders, neighbour((*link)->from.socket));
  return senders;
}

TecNeighbours tec_receivers(TecArena *arena, const TecBlock *block) {
  TecNeighbours receivers = {0};
  TEC_EACH(output, block->outputs) {
    TEC_EACH(link, (*output)->links) TEC_APPEND(arena, receivers, neighbour((*link)->to.socket));
  }
  return receivers;
}
