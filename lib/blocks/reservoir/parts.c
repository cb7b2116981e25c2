// A data set's parts, while a plan is made.
#include <math.h>

#include "blocks/reservoir/phase_names.h"
#include "blocks/reservoir/player.h"

const char *const tec_part_names[TEC_PARTS] = {"train", "validation", "test"};

const TecParam tec_split_fields[] = {
    {"test", TEC_TEST * sizeof(double), TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",
     .help = "a share below 1, or a number of cases or samples"},
    {"validation", TEC_VALIDATION * sizeof(double), TEC_NUMBER, .range = TEC_NON_NEGATIVE,
     .fallback = "0", .help = "the same"},
    {0},
};

#define DURING(name, part) \
  { name, (part) * sizeof(TecNames), TEC_WORDS, .fallback = (name), .help = "a phase, or a list" }

const TecParam tec_during_fields[] = {
    DURING("train", TEC_TRAIN),
    DURING("validation", TEC_VALIDATION),
    DURING("test", TEC_TEST),
    {0},
};

bool tec_check_data_source(const TecBlock *block) {
  const TecDataConfig *config = tec_config(block);
  if (config->files[TEC_TRAIN]) return true;
  for (size_t part = TEC_VALIDATION; part < TEC_PARTS; part++) {
    if (!config->files[part]) continue;
    return tec_block_error(block, tec_part_names[part], "a `%s` file needs a `train` file too",
                           tec_part_names[part]);
  }
  return tec_given(block, "generator") ||
         tec_block_error(block, NULL, "there are no data: give a `train` file or a `generator`");
}

bool tec_declare_parts(TecBlock *block, size_t targets) {
  TecDataConfig *config = tec_config(block);
  size_t all = config->counts[TEC_TRAIN];
  for (size_t part = TEC_VALIDATION; part < TEC_PARTS; part++) {
    double wanted = config->split[part];
    if (config->files[part] || wanted == 0) continue;
    if (wanted < 1) wanted = fmax(1, round(wanted * (double)all));
    if (wanted != round(wanted))
      return tec_block_error(block, "split", "a split is a share below 1, or a whole number");
    if (wanted >= (double)config->counts[TEC_TRAIN])
      return tec_block_error(block, "split", "this leaves none of the %zu for training", all);
    config->counts[part] = (size_t)wanted;
    config->counts[TEC_TRAIN] -= config->counts[part];
  }
  tec_set_output_shape(block, TEC_PLAYED_INPUT, TEC_VECTOR(config->channels));
  tec_set_output_shape(block, TEC_PLAYED_TARGET, TEC_VECTOR(targets));
  for (size_t port = TEC_PLAYED_LAST; port <= TEC_PLAYED_PROGRESS; port++)
    tec_set_output_shape(block, port, TEC_SCALAR);
  config->hold_steps = 1;
  return config->hold == 0 || tec_whole_steps(block, "hold", config->hold, &config->hold_steps);
}

// With no other part and no word on phases, the training part plays throughout.
void tec_check_parts(TecBlock *block) {
  TecDataConfig *config = tec_config(block);
  if (!tec_given(block, "during") && !config->counts[TEC_VALIDATION] && !config->counts[TEC_TEST]) {
    config->during[TEC_TRAIN].items[0] = "";
    return;
  }
  for (size_t part = 0; part < TEC_PARTS; part++) {
    if (config->counts[part] > 0) tec_check_phase_names(block, "during", config->during[part]);
  }
}
