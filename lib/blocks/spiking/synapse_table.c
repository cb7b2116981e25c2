// Lays synapses out by source, then delay, then target. The wiring is drawn twice, to count and to
// fill, so that no more memory is needed than the table itself.
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "blocks/spiking/projection.h"

typedef struct {
  TecInstance *instance;
  size_t *starts;  // while filling, starts[s + 1] is the next free place of source s
  uint32_t *targets;
  double *values;
  uint32_t *delays;  // by synapse; NULL if all are the same
  TecPairValues *weights, *times;
  size_t count, placed;
} Builder;

static bool count_pairs(void *data, const TecPairs *pairs) {
  Builder *self = data;
  for (size_t n = 0; n < pairs->count; n++) self->starts[pairs->sources[n] + 2]++;
  self->count += pairs->count;
  return self->count <= TEC_MOST_SYNAPSES;
}

static bool refuse(const Builder *self, const TecPairs *pairs, size_t n, const char *key,
                   double value, const char *demand) {
  tec_fail(self->instance, "the `%s` from cell %u to cell %u is %g, but must be %s", key,
           pairs->sources[n], pairs->targets[n], value, demand);
  return false;
}

static bool place_pairs(void *data, const TecPairs *pairs) {
  Builder *self = data;
  const double *weights = self->weights ? tec_pair_values(self->weights, pairs) : NULL;
  const double *times = self->times ? tec_pair_values(self->times, pairs) : NULL;
  double dt = tec_clock(self->instance)->dt;
  for (size_t n = 0; n < pairs->count; n++) {
    size_t k = self->starts[pairs->sources[n] + 1]++;
    self->targets[k] = pairs->targets[n];
    if (weights) {
      if (!isfinite(weights[n])) return refuse(self, pairs, n, "weight", weights[n], "finite");
      self->values[k] = weights[n];
    }
    if (!times) continue;
    if (!(times[n] >= 0 && times[n] / dt <= TEC_MOST_DELAY_STEPS))
      return refuse(self, pairs, n, "delay", times[n], "between 0 and a million steps");
    self->delays[k] = (uint32_t)(times[n] / dt + 0.5);
  }
  self->placed += pairs->count;
  return true;
}

typedef struct {
  uint64_t key;
  double value;
} Synapse;

static uint64_t key_of(const Builder *self, size_t k) {
  return (self->delays ? (uint64_t)self->delays[k] << 32U : 0) | self->targets[k];
}

// A stable radix sort on the bytes of the key that `varying` marks. Returns where the result is.
static Synapse *sort_row(Synapse *row, Synapse *spare, size_t count, uint64_t varying) {
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (!(varying >> shift & 0xFFU)) continue;
    uint32_t places[257] = {0};
    for (size_t n = 0; n < count; n++) places[(row[n].key >> shift & 0xFFU) + 1]++;
    for (size_t digit = 1; digit < 256; digit++) places[digit] += places[digit - 1];
    for (size_t n = 0; n < count; n++) spare[places[row[n].key >> shift & 0xFFU]++] = row[n];
    Synapse *sorted = spare;
    spare = row;
    row = sorted;
  }
  return row;
}

static void sort_rows(const Builder *self, size_t sources) {
  g_autoptr(GArray) room = g_array_new(FALSE, FALSE, sizeof(Synapse));
  for (size_t source = 0; source < sources; source++) {
    size_t first = self->starts[source];
    size_t count = self->starts[source + 1] - first;
    size_t in_order = 1;
    while (in_order < count && key_of(self, first + in_order - 1) <= key_of(self, first + in_order))
      in_order++;
    if (in_order >= count) continue;
    Synapse *row = (void *)g_array_set_size(room, (guint)(2 * count))->data;
    uint64_t varying = 0;
    for (size_t n = 0; n < count; n++) {
      row[n] = (Synapse){key_of(self, first + n), self->values ? self->values[first + n] : 0};
      varying |= row[n].key ^ row[0].key;
    }
    row = sort_row(row, row + count, count, varying);
    for (size_t n = 0; n < count; n++) {
      self->targets[first + n] = (uint32_t)row[n].key;
      if (self->delays) self->delays[first + n] = (uint32_t)(row[n].key >> 32U);
      if (self->values) self->values[first + n] = row[n].value;
    }
  }
}

// Gives the system back the memory of the delays before synapse `end`, as lines take their place.
static void release_delays(const Builder *self, size_t end, size_t *released) {
  enum { STRETCH = 1 << 21 };  // bytes, and a multiple of any page size
  char *start = (char *)self->delays + -(uintptr_t)self->delays % STRETCH;
  for (; start + *released + STRETCH <= (char *)(self->delays + end); *released += STRETCH)
    madvise(start + *released, STRETCH, MADV_DONTNEED);
}

// Lists the lines of each source, or only counts them if `lines` is NULL.
static size_t find_lines(const Builder *self, uint32_t *first_lines, TecSynapseLine *lines) {
  const TecProjection *config = tec_params(self->instance);
  uint32_t count = 0;
  size_t released = 0;
  for (size_t source = 0; source < config->wiring.source_count; source++) {
    size_t first = self->starts[source];
    size_t end = self->delays ? self->starts[source + 1] : first + 1;
    for (size_t k = first; k < end; k++) {
      if (lines)
        lines[count] = (TecSynapseLine){
            (uint32_t)k, self->delays ? self->delays[k] : (uint32_t)config->delay_steps};
      count += k == first || self->delays[k] != self->delays[k - 1];
    }
    first_lines[source + 1] = count;
    if (lines && self->delays) release_delays(self, end, &released);
  }
  if (lines) lines[count].first = (uint32_t)self->count;
  return count;
}

static void allocate(Builder *self, const TecProjection *config) {
  TecInstance *instance = self->instance;
  const TecBlock *block = tec_block(instance);
  self->targets = tec_buffer(instance, self->count + 1, sizeof(uint32_t));
  if (tec_is_learned(block)) {
    self->values = tec_state(instance, "weights", self->count, TEC_LEARNED);
  } else if (config->weights.kind != TEC_SAME || tec_output_used(block, TEC_PROJECTION_WEIGHTS)) {
    self->values = tec_doubles(instance, self->count);
  }
  if (self->values && !config->weight->has_live)
    self->weights = tec_pair_values_new(instance, &config->wiring, &config->weights, "weight");
  if (config->delays.kind == TEC_SAME) return;
  self->times = tec_pair_values_new(instance, &config->wiring, &config->delays, "delay");
  self->delays = (void *)tec_scratch(instance, self->count / 2 + 1);
}

TecSynapseTable *tec_build_synapse_table(TecInstance *instance) {
  const TecProjection *config = tec_params(instance);
  size_t sources = config->wiring.source_count;
  Builder builder = {instance, .starts = tec_buffer(instance, sources + 2, sizeof(size_t))};
  TecWirer *wirer = tec_wirer_new(instance, &config->wiring);
  tec_wirer_run(wirer, count_pairs, &builder);
  if (builder.count > TEC_MOST_SYNAPSES) {
    tec_fail(instance, "it has more than the limit of 2^31 synapses in one connection");
    return NULL;
  }
  for (size_t source = 0; source < sources; source++)
    builder.starts[source + 2] += builder.starts[source + 1];
  allocate(&builder, config);
  tec_wirer_run(wirer, place_pairs, &builder);
  if (builder.placed < builder.count) return NULL;
  sort_rows(&builder, sources);
  TecSynapseTable *table = TEC_SELF(instance, TecSynapseTable);
  table->weights = (TecWeights){config->wiring.target_count,
                                sources,
                                0,
                                builder.values,
                                builder.starts,
                                builder.targets,
                                &table->arrivals};
  uint32_t *first_lines = tec_buffer(instance, sources + 1, sizeof(uint32_t));
  TecSynapseLine *lines =
      tec_buffer(instance, find_lines(&builder, first_lines, NULL) + 1, sizeof *lines);
  table->arrivals = (TecArrivals){find_lines(&builder, first_lines, lines), .lines = lines};
  table->first_lines = first_lines;
  return table;
}
