#include "blocks/spiking/activity.h"

#include <glib.h>
#include <string.h>

enum { SPIKES, ACTIVITY };
enum { CELLS_WORTH_A_THREAD = 12000 };

typedef struct {
  const TecSpikes *spikes;
  double *values;
  size_t count;
  double height;
} Impulses;

static void clear(void *data) {
  const Impulses *self = data;
  memset(self->values, 0, self->count * sizeof(double));
}

static void show(void *data) {
  const Impulses *self = data;
  clear(data);
  for (uint32_t i = 0; i < self->spikes->count; i++)
    self->values[self->spikes->cells[i]] += self->height;
}

void tec_show_spikes(TecInstance *instance, const TecSpikes *spikes, size_t activity) {
  Impulses *self = TEC_SELF(instance, Impulses);
  *self = (Impulses){spikes, tec_output(instance, activity),
                     tec_output_size(tec_block(instance), activity), 1 / tec_clock(instance)->dt};
  tec_on(instance, TEC_DELIVER, show, self);
  tec_on(instance, TEC_DISABLE, clear, self);
}

void tec_declare_spiking(TecBlock *block, size_t count) {
  tec_set_output_shape(block, SPIKES, TEC_VECTOR(count));
  tec_set_output_shape(block, ACTIVITY, TEC_VECTOR(count));
}

size_t tec_cell_tasks(const TecInstance *instance, size_t count) {
  return tec_task_count(instance, count, CELLS_WORTH_A_THREAD);
}

void tec_build_activity(TecInstance *instance) {
  if (tec_output_used(tec_block(instance), ACTIVITY))
    tec_show_spikes(instance, tec_output_spikes(instance, SPIKES), ACTIVITY);
}
