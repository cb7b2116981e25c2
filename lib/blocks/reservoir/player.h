// What the data blocks share: a data set's three parts, and playing them in their phases.
#pragma once

#include "blocks/signal/ports.h"

enum { TEC_TRAIN, TEC_VALIDATION, TEC_TEST, TEC_PARTS };
enum { TEC_PLAYED_INPUT, TEC_PLAYED_TARGET, TEC_PLAYED_LAST, TEC_PLAYED_DONE, TEC_PLAYED_PROGRESS };

extern const char *const tec_part_names[TEC_PARTS];

// The start of each data block's configuration.
typedef struct {
  const TecSource *files[TEC_PARTS];
  double split[TEC_PARTS];
  TecNames during[TEC_PARTS];
  bool standardise;
  double hold;
  size_t hold_steps;
  size_t counts[TEC_PARTS];  // of cases or samples
  size_t channels;
} TecDataConfig;

extern const TecParam tec_split_fields[], tec_during_fields[];

#define TEC_FILE_PARAM(name, part, text) \
  { name, offsetof(TecDataConfig, files[part]), TEC_FILE, .help = (text) }

#define TEC_DATA_PARAMS                                                                        \
  TEC_FILE_PARAM("train", TEC_TRAIN, "the file of training data"),                             \
      TEC_FILE_PARAM("validation", TEC_VALIDATION, "a file of validation data"),               \
      TEC_FILE_PARAM("test", TEC_TEST, "a file of test data"),                                 \
      TEC_PARAM(TecDataConfig, split, TEC_GROUP, .fields = tec_split_fields,                   \
                .help = "what to hold out of the training data for a part that has no file"),  \
      TEC_PARAM(TecDataConfig, during, TEC_GROUP, .fields = tec_during_fields,                 \
                .fallback = "train", .help = "the phases in which each part plays"),           \
      TEC_PARAM(TecDataConfig, standardise, TEC_FLAG, .fallback = "false",                     \
                .help = "shifts and scales each input to mean 0 and deviation 1 in training"), \
      TEC_PARAM(TecDataConfig, hold, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,      \
                .help = "how long each sample lasts; by default one step")

#define TEC_DATA_OUTPUTS(target_help)                                              \
  TEC_PORTS({"input", TEC_SIGNAL, 0, "the present sample"},                        \
            {"target", TEC_SIGNAL, 0, target_help},                                \
            {"last", TEC_SIGNAL, 0, "1 in the last step of what it plays"},        \
            {"done", TEC_SIGNAL, 0, "1 after that step, and while nothing plays"}, \
            {"progress", TEC_SIGNAL, 0, "the share played, with this step"})

// Whether the block has training data, from a file or else a generator; reports if not.
bool tec_check_data_source(const TecBlock *block);
// Given `counts` of the parts that have data of their own, moves what `split` asks for to the
// others, and shapes the outputs.
bool tec_declare_parts(TecBlock *block, size_t targets);
void tec_check_parts(TecBlock *block);

typedef struct {
  const double *values;  // a row for each sample
  size_t length, stride;
  const size_t *inputs;   // the columns that are the channels; NULL for all
  const size_t *targets;  // the columns that are the targets; NULL for a class
  size_t ahead;           // how many rows later the targets lie
  size_t class;           // SIZE_MAX if training has none like it
} TecEpisode;

typedef struct {
  TEC_LIST(TecEpisode) parts[TEC_PARTS];
  bool shuffles;  // the training part, in each pass
  bool resumes;   // a phase goes on where the last one stopped, unless that was the end
} TecPlaylist;

void tec_play(TecInstance *instance, TecPlaylist playlist);
// Fills `order` with a random permutation. `chances` is room for as many numbers.
void tec_permute(TecStream stream, uint64_t counter, size_t count, double *chances, size_t *order);
