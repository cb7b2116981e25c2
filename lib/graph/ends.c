#include "tectum/ends.h"

#include <string.h>

#include "graph/planner.h"

const uint32_t *tec_own_targets(const TecBlock *block) {
  const TecSocket *output = block->outputs.items[0];
  const TecLink *far_link = block->far_link;
  if (!far_link && output->links.count > 0) far_link = output->links.items[0];
  if (!far_link || !far_link->to.socket->has_shape) return NULL;
  const TecEndpoint *from = &block->inputs.items[0]->links.items[0]->from;
  TecEndpoint to = far_link->to;
  size_t cells = tec_shape_size(from->socket->shape);
  if (from->socket->block != to.socket->block || cells != tec_shape_size(to.socket->shape) ||
      !tec_resolve_endpoint(block->plan, &to)) {
    return NULL;
  }
  g_autofree uint32_t *positions = memset(g_new(uint32_t, cells), 0xFF, cells * sizeof(uint32_t));
  for (size_t i = 0; i < tec_shape_size(to.selection.shape); i++)
    positions[tec_selected(&to.selection, i)] = (uint32_t)i;
  size_t senders = tec_shape_size(from->selection.shape);
  uint32_t *own = TEC_NEW_ARRAY(block->plan->arena, uint32_t, senders);
  for (size_t i = 0; i < senders; i++) own[i] = positions[tec_selected(&from->selection, i)];
  return own;
}

size_t tec_reading_period(const TecBlock *block, size_t output) {
  TecSocket *socket = block->outputs.items[output];
  if (socket->links.count != 1) return 1;
  TEC_EACH(probe, block->plan->probes) {
    if (probe->block == socket->links.items[0]->to.socket->block) return MAX(probe->every, 1);
  }
  return 1;
}
