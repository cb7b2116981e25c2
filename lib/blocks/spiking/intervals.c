#include "blocks/spiking/intervals.h"

static void sample(void *data, double t) {
  (void)t;
  const TecIntervalMeter *self = data;
  uint64_t step = (*self->step)++;
  for (uint32_t i = 0; i < self->spikes->count; i++) {
    TecIntervals *cell = &self->cells[self->spikes->cells[i]];
    if (cell->spikes++ == 0) cell->first = cell->last = step;
    double interval = (double)(step - cell->last);
    cell->squares += interval * interval;
    cell->last = step;
  }
}

void tec_measure_intervals(TecInstance *instance, double (*finish)(void *meter)) {
  size_t count = tec_input_size(tec_block(instance), 0);
  TecIntervalMeter *self = TEC_SELF(instance, TecIntervalMeter);
  *self = (TecIntervalMeter){
      tec_params(instance), tec_input_spikes(instance, 0),
      tec_raw_state(instance, "intervals", count * sizeof(TecIntervals), TEC_DYNAMIC), count,
      tec_raw_state(instance, "step", sizeof(uint64_t), TEC_DYNAMIC)};
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}
