// Independent Poisson counts for every neuron and step are the same as one Poisson total, dealt out
// at random. So a window costs one random word for each spike, whatever its neurons and steps.
#include "blocks/optim/raster.h"

#include <gsl/gsl_randist.h>

#include "numeric/vector.h"

enum { LONGEST_WINDOW = 1000, MOST_EXPECTED_SPIKES = 1000000 };

bool tec_check_window(const TecBlock *block, int64_t window) {
  return window <= LONGEST_WINDOW ||
         tec_block_error(block, "window", "this is past the limit of %d ms", LONGEST_WINDOW);
}

static void tabulate_totals(TecInstance *instance, TecRaster *self, double mean,
                            bool may_be_silent) {
  self->most = (size_t)(mean + 8 * sqrt(mean) + 12);
  self->cumulative = tec_doubles(instance, self->most + 1);
  double sum = 0;
  for (size_t count = !may_be_silent; count <= self->most; count++)
    self->cumulative[count] = sum += gsl_ran_poisson_pdf((unsigned)count, mean);
  for (size_t count = 0; count <= self->most; count++) self->cumulative[count] /= sum;
}

// Walker's alias table: a word picks a slot, and the slot's own neuron if it is below the limit.
static void tabulate_cells(TecInstance *instance, TecRaster *self) {
  self->limits = tec_buffer(instance, self->neurons, sizeof(uint32_t));
  self->aliases = tec_buffer(instance, self->neurons, sizeof(uint32_t));
  gsl_ran_discrete_t *table = gsl_ran_discrete_preproc(self->neurons, self->rates);
  for (size_t i = 0; i < self->neurons; i++) {
    self->limits[i] = (uint32_t)fmin(table->F[i] * 0x1p32, UINT32_MAX);
    self->aliases[i] = (uint32_t)table->A[i];
  }
  gsl_ran_discrete_free(table);
}

TecRaster *tec_raster_new(TecInstance *instance, const TecPopulation *population, size_t window,
                          double tau, double expected) {
  TecRaster *self = TEC_SELF(instance, TecRaster);
  *self = (TecRaster){population->neurons, window, tau / (tau + 1),
                      tec_doubles(instance, population->neurons), tec_doubles(instance, window)};
  population->rates(population, tec_doubles(instance, population->dimensions), 1, self->rates);
  double mean = tec_sum(self->rates, self->neurons) * (double)window * TEC_SPIKE_DT;
  for (size_t i = 0; i < self->neurons; i++) mean = self->rates[i] < 0 ? NAN : mean;
  if (!(mean > 0 && fmax(mean, expected) <= MOST_EXPECTED_SPIKES)) {
    tec_fail(instance, "its neurons need rates from 0 up, with some but at most %d spikes a window",
             MOST_EXPECTED_SPIKES);
    return NULL;
  }
  for (size_t step = 0; step < window; step++)
    self->sizes[step] = (1 - self->keep) / TEC_SPIKE_DT * pow(self->keep, (double)step);
  tabulate_totals(instance, self, expected > 0 ? expected : mean, expected == 0);
  tabulate_cells(instance, self);
  self->cells = tec_buffer(instance, self->most, sizeof(uint32_t));
  self->remains = tec_doubles(instance, self->most);
  self->words = tec_buffer(instance, self->most + TEC_RANDOM_GROUP, sizeof(uint32_t));
  return self;
}

size_t tec_raster_draw(const TecRaster *self, TecDraws *draws) {
  const TecRaster raster = *self;
  double chance = tec_draw_uniform(draws);
  size_t count = 0;
  for (size_t span = raster.most + 1; span > 1; span -= span / 2)
    count += raster.cumulative[count + span / 2 - 1] < chance ? span / 2 : 0;
  tec_draw_words(draws, count, raster.words);
  for (size_t i = 0; i < count; i++) {
    uint64_t word = raster.words[i];
    uint32_t slot = (uint32_t)(word * raster.neurons >> 32U);
    uint32_t is_own = -(uint32_t)(word < raster.limits[slot]);
    raster.cells[i] = (slot & is_own) | (raster.aliases[slot] & ~is_own);
    raster.remains[i] = raster.sizes[(word & 0xFFFFU) * raster.window >> 16U];
  }
  return count;
}

TEC_KERNEL void tec_raster_decode(const TecRaster *self, size_t count, const double *table,
                                  const double *start, double scale, size_t size, double *out) {
  size_t stride = tec_padded(size);
  for (size_t first = 0; first < size; first += TEC_LANES) {
    double sums[2][TEC_LANES] = {0};
    for (size_t i = 0; i < count; i += 2) {
#pragma GCC unroll 2
      for (size_t half = 0; half < 2; half++) {
        if (i + half == count) break;
        const double *row = table + self->cells[i + half] * stride + first;
        double remains = self->remains[i + half];
#pragma omp simd
        for (size_t lane = 0; lane < TEC_LANES; lane++) sums[half][lane] += remains * row[lane];
      }
    }
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) {
      double sum = start[first + lane] + scale * (sums[0][lane] + sums[1][lane]);
      if (first + lane < size) out[first + lane] = sum;
    }
  }
}
