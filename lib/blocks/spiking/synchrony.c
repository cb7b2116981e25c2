// Golomb's (2007) chi, of spike counts in bins: chi^2 is the variance of the population's mean
// count over the mean of the cells' variances. A last, incomplete bin is left out.
#include <math.h>

#include "blocks/spiking/intervals.h"

typedef struct {
  double bin;
  size_t steps;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, bin, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .help = "spikes this close in time count as simultaneous"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  tec_whole_steps(block, "bin", config->bin, &config->steps);
}

// Sums over the bins before `bin`, and the count in that one.
typedef struct {
  uint64_t bin;
  double count, sum, squares;
} Counts;

typedef struct {
  const TecSpikes *spikes;
  Counts *counts;  // by cell, then of them all
  uint64_t *step;
  size_t cells, bin_steps;
} Synchrony;

static Counts moved_to(Counts counts, uint64_t bin) {
  if (counts.bin == bin) return counts;
  return (Counts){bin, 0, counts.sum + counts.count, counts.squares + counts.count * counts.count};
}

static void add(Counts *counts, uint64_t bin, double spikes) {
  *counts = moved_to(*counts, bin);
  counts->count += spikes;
}

static void sample(void *data, double t) {
  (void)t;
  const Synchrony *self = data;
  uint64_t bin = (*self->step)++ / self->bin_steps;
  for (uint32_t i = 0; i < self->spikes->count; i++)
    add(&self->counts[self->spikes->cells[i]], bin, 1);
  add(&self->counts[self->cells], bin, self->spikes->count);
}

// The variance, times the number of bins squared.
static double spread(Counts counts, uint64_t bins) {
  counts = moved_to(counts, bins);
  return (double)bins * counts.squares - counts.sum * counts.sum;
}

static double finish(void *data) {
  const Synchrony *self = data;
  uint64_t bins = *self->step / self->bin_steps;
  double each = 0;
  for (size_t i = 0; i < self->cells; i++) each += spread(self->counts[i], bins);
  return sqrt(spread(self->counts[self->cells], bins) / (each * (double)self->cells));
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t cells = tec_input_size(tec_block(instance), 0);
  Synchrony *self = TEC_SELF(instance, Synchrony);
  *self = (Synchrony){tec_input_spikes(instance, 0),
                      tec_raw_state(instance, "counts", (cells + 1) * sizeof(Counts), TEC_DYNAMIC),
                      tec_raw_state(instance, "step", sizeof(uint64_t), TEC_DYNAMIC), cells,
                      config->steps};
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}

const TecBlockType tec_synchrony_metric = {
    "synchrony",
    "1 if all cells fire together, and near 1/sqrt(cells) if they are independent.",
    PARAMS,
    sizeof(Config),
    TEC_SPIKE_METRIC_INPUTS,
    .declare = declare,
    .build = build,
};
