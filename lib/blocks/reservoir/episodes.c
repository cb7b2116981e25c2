// Labelled time series of any lengths, one for each trial.
#include <glib.h>
#include <stdlib.h>

#include "blocks/reservoir/player.h"
#include "data/cases.h"
#include "data/generators.h"

static const char *const SHAPES[] = {"cylinder", "bell", "funnel"};

typedef struct {
  TecDataConfig data;
  int generator;
  int64_t cases, length;
  const char *label;
  bool shuffle;
  TecNames classes;
  TecEpisode *filed[TEC_PARTS];  // NULL for a part with no file
  size_t longest;
} Config;

static const TecParam PARAMS[] = {
    TEC_DATA_PARAMS,
    TEC_PARAM(Config, label, TEC_TEXT,
              .help = "a table's column of labels, by name or position from 0; by default `label`, "
                      "`class`, `target`, words in the last, or the first"),
    TEC_PARAM(Config, shuffle, TEC_FLAG, .fallback = "true",
              .help = "plays each pass through the training cases in a new order"),
    TEC_PARAM(Config, generator, TEC_CHOICE,
              .choices = (const char *const[]){"cylinder_bell_funnel", NULL},
              .help = "makes the cases if there is no `train` file"),
    TEC_PARAM(Config, cases, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "300",
              .help = "how many the generator makes"),
    TEC_PARAM(Config, length, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "128",
              .help = "how long they are"),
    {0},
};

// Maps each class to its position plus one: by its name, and failing that in any letter case.
static GHashTable *index_classes(TecNames classes) {
  GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < classes.count; i++)
    g_hash_table_insert(index, tec_loose_label(classes.items[i]), GSIZE_TO_POINTER(i + 1));
  for (size_t i = 0; i < classes.count; i++)
    g_hash_table_insert(index, g_strdup(classes.items[i]), GSIZE_TO_POINTER(i + 1));
  return index;
}

static size_t find_class(GHashTable *index, const char *label) {
  g_autofree char *loose = tec_loose_label(label);
  void *found = g_hash_table_lookup(index, label);
  return GPOINTER_TO_SIZE(found ? found : g_hash_table_lookup(index, loose)) - 1;
}

static bool declare_file(TecBlock *block, size_t part, const TecCases *set) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  const char *key = tec_part_names[part];
  if (set->channels != config->data.channels) {
    return tec_block_error(block, key,
                           "these cases have %zu channel(s), but those for training %zu",
                           set->channels, config->data.channels);
  }
  g_autoptr(GHashTable) index = index_classes(config->classes);
  TecEpisode *episode = config->filed[part] = TEC_NEW_ARRAY(arena, TecEpisode, set->cases.count);
  bool is_any_known = false;
  TEC_EACH(each, set->cases) {
    *episode = (TecEpisode){each->values, each->length, set->channels,
                            .class = find_class(index, each->label)};
    is_any_known |= episode++->class != SIZE_MAX;
    config->longest = MAX(config->longest, each->length);
  }
  config->data.counts[part] = set->cases.count;
  const char *first = set->cases.items->label;
  return is_any_known ||
         tec_block_error(block, key,
                         "none of this file's labels, such as `%s`, occurs in training%s", first,
                         tec_suggest(arena, first, config->classes));
}

static bool declare_files(TecBlock *block, Config *config) {
  const TecCases *sets[TEC_PARTS] = {0};
  bool ok = true;
  for (size_t part = 0; part < TEC_PARTS; part++) {
    if (!config->data.files[part]) continue;
    sets[part] =
        tec_read_cases(config->data.files[part], config->label, tec_block_diagnostics(block));
    ok &= sets[part] != NULL;
  }
  if (!ok) return false;
  config->data.channels = sets[TEC_TRAIN]->channels;
  config->classes = tec_list_classes(tec_block_arena(block), sets[TEC_TRAIN]->cases);
  for (size_t part = 0; part < TEC_PARTS; part++)
    ok &= !sets[part] || declare_file(block, part, sets[part]);
  return ok;
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  if (!tec_check_data_source(block)) return;
  if (!config->data.files[TEC_TRAIN]) {
    config->data.channels = 1;
    config->data.counts[TEC_TRAIN] = (size_t)config->cases;
    config->classes = (TecNames){(const char **)SHAPES, TEC_COUNT(SHAPES)};
    config->longest = (size_t)config->length;
  } else if (!declare_files(block, config)) {
    return;
  }
  if (!tec_declare_parts(block, config->classes.count)) return;
  tec_name_elements(block, TEC_PLAYED_TARGET, config->classes);
  for (size_t part = 0; part < TEC_PARTS; part++)
    tec_export(block, tec_part_names[part], (double)config->data.counts[part]);
  tec_export(block, "longest", (double)config->longest * (double)config->data.hold_steps);
}

static TecEpisode *generate(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t count = (size_t)config->cases;
  size_t length = (size_t)config->length;
  TecEpisode *episodes = tec_buffer(instance, count, sizeof *episodes);
  double *values = tec_buffer(instance, count, length * sizeof(double));
  for (size_t i = 0; i < count; i++, values += length) {
    episodes[i] = (TecEpisode){values, length, 1, .class = i % TEC_COUNT(SHAPES)};
    tec_generate_cylinder_bell_funnel(tec_noise_stream(instance, "cases"), i, episodes[i].class,
                                      length, values);
  }
  return episodes;
}

typedef struct {
  double rank;  // within its class, from 0 to 1
  size_t index;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
  const Ranked *a = left;
  const Ranked *b = right;
  return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                            : (a->index > b->index) - (a->index < b->index);
}

// The part of each case. Every part gets each class in proportion, and training gets one of each
// class first. The draw goes with the network's, so saved weights are never tested on cases that
// they were fitted to.
static const uint8_t *assign_parts(TecInstance *instance, const TecEpisode *episodes,
                                   size_t count) {
  const Config *config = tec_params(instance);
  size_t *order = tec_buffer(instance, count, sizeof *order);
  tec_permute(tec_stream(instance, "split"), 0, count, tec_doubles(instance, count), order);
  double *totals = tec_doubles(instance, config->classes.count);
  double *seen = tec_doubles(instance, config->classes.count);
  for (size_t i = 0; i < count; i++) totals[episodes[i].class]++;
  Ranked *ranked = tec_buffer(instance, count, sizeof *ranked);
  for (size_t i = 0; i < count; i++) {
    size_t class = episodes[order[i]].class;
    ranked[i] = (Ranked){seen[class] > 0 ? (seen[class] + 0.5) / totals[class] : 0, i};
    seen[class]++;
  }
  qsort(ranked, count, sizeof *ranked, compare_ranks);
  uint8_t *parts = tec_buffer(instance, count, 1);
  for (size_t part = 0; part < TEC_PARTS; part++) {
    if (part != TEC_TRAIN && config->filed[part]) continue;
    for (size_t i = 0; i < config->data.counts[part]; i++)
      parts[order[ranked++->index]] = (uint8_t)part;
  }
  return parts;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecEpisode *pool = config->filed[TEC_TRAIN] ? config->filed[TEC_TRAIN] : generate(instance);
  TecPlaylist playlist = {.shuffles = config->shuffle};
  size_t count = 0;
  for (size_t part = 0; part < TEC_PARTS; part++) {
    if (part != TEC_TRAIN && config->filed[part]) {
      playlist.parts[part].items = config->filed[part];
      playlist.parts[part].count = config->data.counts[part];
    } else {
      count += config->data.counts[part];
    }
  }
  const uint8_t *parts = assign_parts(instance, pool, count);
  for (size_t i = 0; i < count; i++)
    TEC_APPEND(tec_run_arena(instance), playlist.parts[parts[i]], pool[i]);
  tec_play(instance, playlist);
}

const TecBlockType tec_episodes_block = {
    "episodes",
    "Plays labelled cases, one in each trial. Phases can read how many there are, as `NAME.train`, "
    "`NAME.validation` and `NAME.test`, and the steps of the longest, as `NAME.longest`.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_DATA_OUTPUTS("1 for the case's class, and 0 for the others"),
    .declare = declare,
    .check = tec_check_parts,
    .build = build,
};
