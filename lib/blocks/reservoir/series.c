// One long time series, cut in time order into training, validation and test parts.
#include <string.h>

#include "blocks/reservoir/player.h"
#include "data/generators.h"
#include "data/table.h"

enum { MACKEY_GLASS, NARMA10 };

typedef struct {
  TecDataConfig data;
  int generator;
  int64_t length, ahead;
  TecNames inputs, targets;
  TecEpisode wholes[TEC_PARTS];  // of the parts that have data of their own
} Config;

static const TecParam PARAMS[] = {
    TEC_DATA_PARAMS,
    TEC_PARAM(Config, generator, TEC_CHOICE,
              .choices = (const char *const[]){"mackey_glass", "narma10", NULL},
              .help = "makes the series if there is no `train` file"),
    TEC_PARAM(Config, length, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "12000",
              .help = "how many samples the generator makes"),
    TEC_PARAM(Config, inputs, TEC_WORDS,
              .help = "columns by name, or position from 0; by default all but the targets"),
    TEC_PARAM(Config, targets, TEC_WORDS, .help = "the columns to predict; by default the inputs"),
    TEC_PARAM(Config, ahead, TEC_INTEGER, .range = TEC_NON_NEGATIVE,
              .help = "how many samples later the target lies; by default 1 if a column is both "
                      "input and target, else 0"),
    {0},
};

// The outline of what the generator will make.
static const TecTable *generated_table(TecBlock *block, Config *config) {
  static const char *const COLUMNS[] = {"x", "u", "y"};
  TecArena *arena = tec_block_arena(block);
  TecTable *table = TEC_NEW(arena, TecTable);
  bool is_narma = config->generator == NARMA10;
  table->columns = is_narma ? 2 : 1;
  table->header = (TecNames){(const char **)COLUMNS + is_narma, table->columns};
  table->column_problems = TEC_NEW_ARRAY(arena, TecDataProblem, table->columns);
  if (is_narma && config->targets.count == 0) TEC_APPEND(arena, config->targets, "y");
  return table;
}

static bool pick(const TecBlock *block, const char *key, const TecTable *table, TecNames names,
                 TecColumns *columns) {
  TecDataProblem problem = {0};
  return tec_pick_columns(tec_block_arena(block), table, names, columns, &problem) ||
         tec_block_error(block, key, "%s", problem.message);
}

// Finds the training file's columns in another: by name if both have a header.
static bool match(const TecBlock *block, size_t part, const TecTable *train, const TecTable *table,
                  TecColumns *columns) {
  if (part == TEC_TRAIN) return true;
  if (!train->header.count || !table->header.count) {
    return table->columns == train->columns ||
           tec_block_error(block, tec_part_names[part],
                           "this file has %zu column(s), but the training file has %zu",
                           table->columns, train->columns);
  }
  TecColumns found = {0};
  TEC_EACH(column, *columns) {
    const char **name = &train->header.items[*column];
    if (*column < table->columns && strcmp(*name, table->header.items[*column]) == 0) {
      TEC_APPEND(tec_block_arena(block), found, *column);
    } else if (!pick(block, tec_part_names[part], table, (TecNames){name, 1}, &found)) {
      return false;
    }
  }
  *columns = found;
  return true;
}

static bool declare_part(TecBlock *block, size_t part, const TecTable *train, TecColumns inputs,
                         TecColumns targets) {
  Config *config = tec_config(block);
  TecDiagnostics *diagnostics = tec_block_diagnostics(block);
  const TecSource *file = config->data.files[part];
  const TecTable *table = file ? tec_read_table(file, diagnostics) : train;
  if (!table || !match(block, part, train, table, &inputs) ||
      !match(block, part, train, table, &targets) ||
      !tec_check_columns(table, inputs, diagnostics) ||
      !tec_check_columns(table, targets, diagnostics))
    return false;
  size_t ahead = (size_t)config->ahead;
  if (file && table->rows <= ahead) {
    return tec_block_error(block, tec_part_names[part],
                           "this file has %zu row(s), too few to look %zu ahead", table->rows,
                           ahead);
  }
  config->data.counts[part] = file ? table->rows - ahead : (size_t)config->length;
  config->wholes[part] = (TecEpisode){table->values,  config->data.counts[part],
                                      table->columns, inputs.items,
                                      targets.items,  .ahead = ahead};
  return true;
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  if (!tec_check_data_source(block)) return;
  const TecSource *file = config->data.files[TEC_TRAIN];
  const TecTable *train =
      file ? tec_read_table(file, tec_block_diagnostics(block)) : generated_table(block, config);
  TecColumns inputs = {0}, targets = {0};
  if (!train || !pick(block, "inputs", train, config->inputs, &inputs) ||
      !pick(block, "targets", train, config->targets, &targets))
    return;
  if (inputs.count == 0) inputs = tec_other_columns(arena, train, targets);
  if (inputs.count == 0) inputs = targets;
  if (targets.count == 0) targets = inputs;
  TecColumns used = {0};
  TEC_EACH(column, inputs) TEC_APPEND(arena, used, *column);
  TEC_EACH(column, targets) TEC_APPEND(arena, used, *column);
  if (!tec_given(block, "ahead"))
    config->ahead = tec_other_columns(arena, train, used).count + used.count > train->columns;
  config->data.channels = inputs.count;
  bool ok = true;
  for (size_t part = 0; part < TEC_PARTS; part++) {
    if (part == TEC_TRAIN || config->data.files[part])
      ok &= declare_part(block, part, train, inputs, targets);
  }
  if (!ok || !tec_declare_parts(block, targets.count)) return;
  for (size_t part = 0; part < TEC_PARTS; part++) {
    tec_export(block, tec_part_names[part],
               (double)config->data.counts[part] * (double)config->data.hold_steps);
  }
}

static const double *generate(TecInstance *instance, const TecEpisode *whole) {
  const Config *config = tec_params(instance);
  size_t rows = whole->length + whole->ahead;
  double *values = tec_doubles(instance, rows * whole->stride);
  if (config->generator == NARMA10) {
    tec_generate_narma10(tec_noise_stream(instance, "series"), rows, values);
  } else {
    tec_generate_mackey_glass(rows, values);
  }
  return values;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  TecEpisode rest = config->wholes[TEC_TRAIN];
  if (!rest.values) rest.values = generate(instance, &rest);
  TecPlaylist playlist = {.resumes = true};
  for (size_t part = 0; part < TEC_PARTS; part++) {
    TecEpisode episode = config->wholes[part];
    if (part == TEC_TRAIN || !config->data.files[part]) {
      episode = rest;
      episode.length = config->data.counts[part];
      rest.values += episode.length * rest.stride;
    }
    if (episode.length > 0) TEC_APPEND(tec_run_arena(instance), playlist.parts[part], episode);
  }
  tec_play(instance, playlist);
}

const TecBlockType tec_series_block = {
    "series",
    "Plays a time series from a table or a generator. Phases can read its parts' lengths in steps, "
    "as `NAME.train`, `NAME.validation` and `NAME.test`.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_DATA_OUTPUTS("what to predict, in the file's own units"),
    .declare = declare,
    .check = tec_check_parts,
    .build = build,
};
