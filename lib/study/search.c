// A search is a function of its stored runs, so running it again passes quickly through the trials
// that it has made and goes on from there.
#include "study/search.h"

#include <math.h>

#include "base/error.h"
#include "numeric/statistics.h"
#include "study/evaluate.h"
#include "study/proposer.h"
#include "study/span.h"

typedef struct {
  const TecNode *minimise, *maximise, *params, *optimiser;
  int64_t trials, confirm, seed;
} Keys;

const TecParam tec_search_keys[] = {
    TEC_PARAM(Keys, minimise, TEC_NODE,
              .help = "the metric whose mean over the seeds should be low"),
    TEC_PARAM(Keys, maximise, TEC_NODE, .help = "or the one that should be high"),
    TEC_PARAM(Keys, params, TEC_NODE, .required = true,
              .help = "for each parameter `{from, to, log, integer}`, or a list to choose from"),
    TEC_PARAM(Keys, trials, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many points to try"),
    TEC_PARAM(Keys, optimiser, TEC_NODE, .fallback = "cma_es",
              .help = "an optimiser module, or a mapping with its `type` and parameters"),
    TEC_PARAM(Keys, confirm, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "10",
              .help = "how many fresh seeds the winner is confirmed on"),
    TEC_PARAM(Keys, seed, TEC_INTEGER, .range = TEC_NON_NEGATIVE,
              .help = "the optimiser's own seed"),
    {0},
};

typedef struct {
  const TecNode *key;
  TecSpan span;
} Axis;

// The search of one variant.
typedef struct {
  TecStudy *study;
  const TecVariant *base;
  Keys keys;
  const TecNode *metric;
  TEC_LIST(Axis) axes;
} Search;

static bool read_metric(Search *search, TecPlace place) {
  TecStudy *study = search->study;
  TecDiagnostics *diagnostics = study->reader.diagnostics;
  if (!search->keys.minimise == !search->keys.maximise)
    return tec_error(diagnostics, place,
                     "a search needs either `minimise` or `maximise`, with a metric");
  const TecNode *metric = search->metric =
      search->keys.minimise ? search->keys.minimise : search->keys.maximise;
  TecNames known =
      tec_node_keys(study->arena, tec_bind_top(&study->reader, study->spec->metrics, study->scope));
  return tec_node_expect(diagnostics, metric, TEC_NODE_SCALAR, "a metric's name") &&
         (tec_names_find(known, metric->text) >= 0 ||
          tec_error(diagnostics, metric->place, "unknown metric `%s`%s", metric->text,
                    tec_suggest(study->arena, metric->text, known)));
}

// `--set` takes a parameter out of the search, as it does out of a grid.
static bool read_axes(Search *search) {
  TecStudy *study = search->study;
  TecDiagnostics *diagnostics = study->reader.diagnostics;
  const TecNode *params = search->keys.params;
  bool ok = tec_node_expect(diagnostics, params, TEC_NODE_MAP, "`params`");
  for (size_t i = 0; params->kind == TEC_NODE_MAP && i < params->children.count; i++) {
    const TecItem *item = &params->children.items[i];
    const TecItem *fixed = tec_node_item(search->base->overrides, item->key->text);
    Axis axis = {item->key};
    ok &= tec_check_param_name(study, item->key) && tec_read_span(study, item->value, &axis.span);
    if (fixed && fixed->key->place.source == item->key->place.source)
      ok = tec_error(diagnostics, item->key->place, "the study already varies `%s`",
                     item->key->text);
    if (!fixed) TEC_APPEND(study->arena, search->axes, axis);
  }
  return ok && (search->axes.count > 0 ||
                tec_error(diagnostics, params->place, "no parameter is left to search"));
}

static bool read_search(TecStudy *study, const TecVariant *base, Search *search) {
  TecReader *reader = &study->reader;
  *search = (Search){study, base};
  const TecNode *node = tec_bind(
      reader, study->search, tec_scope_new(reader, NULL, "", study->spec->params, base->overrides));
  if (!tec_load_params(reader, node, tec_search_keys, &search->keys,
                       (TecLoading){"a search", .place = node->place}))
    return false;
  bool has_metric = read_metric(search, node->place);
  double most = fmax((double)search->keys.trials, (double)search->keys.confirm);
  return read_axes(search) && has_metric &&
         tec_check_size(study, most * (double)study->variants.count, node->place);
}

// `stride` is 0 to give every axis the same share.
static const TecNode *point_at(const Search *search, const double *shares, size_t stride) {
  TecArena *arena = search->study->arena;
  TecNode *point = tec_node_new(arena, TEC_NODE_MAP, search->keys.params->place);
  TEC_EACH(axis, search->axes) {
    tec_node_add(arena, point, axis->key, tec_span_value(arena, &axis->span, *shares));
    shares += stride;
  }
  return point;
}

// Parts of the space may be invalid, but if none of these points is valid the ranges are at fault.
static bool check_some_points(const Search *search) {
  static const double SHARES[] = {0.4142, 0.1732, 0.8661};
  TecVariant variant;
  for (size_t i = 0; i < TEC_COUNT(SHARES); i++) {
    variant = tec_variant_at(search->study, NULL, search->base, point_at(search, &SHARES[i], 0));
    tec_check_variants(search->study, (TecVariants){&variant, 1}, false);
    tec_plan_free(variant.plan);
    if (variant.model.digest) return true;
  }
  tec_explain_variant(search->study, &variant, search->study->reader.diagnostics);
  return false;
}

void tec_check_search(TecStudy *study, const TecDesign *design) {
  if (design->variants) {
    tec_error(study->reader.diagnostics, design->variants->place,
              "a search cannot have named variants; with `grid` or `zip` it searches in each");
  }
  TecNode *named = tec_node_new(study->arena, TEC_NODE_MAP, study->search->place);
  const TecNode *nothing = tec_node_new(study->arena, TEC_NODE_MAP, named->place);
  tec_node_put(study->arena, named, TEC_START, nothing);
  tec_node_put(study->arena, named, TEC_BEST, nothing);
  study->named = named;
  TEC_EACH(base, study->variants) {
    Search search;
    if (!read_search(study, base, &search) || !check_some_points(&search)) return;
    TecPlan *plan = tec_plan_proposer(study, search.keys.optimiser, search.axes.count);
    if (!plan) return;
    tec_plan_free(plan);
  }
}

void tec_describe_search(GString *out, TecStudy *study) {
  Search search;
  read_search(study, study->variants.items, &search);
  g_string_append(out, "Its search has ");
  tec_node_write_plain(out, search.keys.optimiser);
  g_string_append_printf(out,
                         " %s %s in %" G_GINT64_FORMAT
                         " trials, and confirms the winner on %" G_GINT64_FORMAT
                         " fresh seeds. It varies:\n",
                         search.keys.minimise ? "minimise" : "maximise", search.metric->text,
                         search.keys.trials, search.keys.confirm);
  TEC_EACH(axis, search.axes) {
    g_string_append_printf(out, "  %s: ", axis->key->text);
    tec_node_write_plain(out, tec_node_get(search.keys.params, axis->key->text));
    g_string_append_c(out, '\n');
  }
}

bool tec_is_searched(const TecStudy *study, const char *param) {
  const TecNode *search = tec_follow_param(study, study->search);
  return tec_node_item(tec_follow_param(study, tec_node_get(search, "params")), param) != NULL;
}

// What lasts while the searches run.
typedef struct {
  TecStore *store;
  const TecExecution *execution;
  TecLaunch *totals;
  TecFindings *findings;
  GError **error;
  size_t all_trials;
  // Of the present search.
  const Search *search;
  size_t trials_left;
  const TecNode *winner;
  double lowest;
  bool was_stopped;
} Progress;

static const TecOutcome *evaluate(const Progress *progress, TecStudy *study, TecVariants variants) {
  TecExecution quiet = *progress->execution;
  quiet.progress = NULL;
  TecLaunch launch = {0};
  const TecOutcome *outcomes =
      tec_study_evaluate(study, variants, progress->store, &quiet, &launch, progress->error);
  progress->totals->computed += launch.computed;
  progress->totals->reused += launch.reused;
  progress->totals->resumed += launch.resumed;
  return outcomes;
}

// Lower is better. A trial with a run that failed or has no value is NaN, which ranks last.
static double score(const Progress *progress, const TecVariant *variant,
                    const TecOutcome *outcome) {
  const Search *search = progress->search;
  TecFindings *findings = progress->findings;
  findings->trials++;
  if (outcome->failures.count == 0) {
    int column = tec_names_find(outcome->metrics, search->metric->text);
    double mean = column < 0 ? NAN : tec_mean(outcome->values[column], outcome->done);
    if (!isnan(mean)) return search->keys.minimise ? mean : -mean;
  }
  if (findings->failed_trials++ == 0) {
    findings->first_failure = tec_format(
        search->study->arena, "%s: %s", variant->label,
        outcome->failures.count ? outcome->failures.items[0].reason : "the metric has no value");
  }
  return NAN;
}

static size_t assess(void *context, const double *shares, size_t count, double *values) {
  Progress *progress = context;
  const Search *search = progress->search;
  TecStudy *study = search->study;
  count = MIN(count, progress->trials_left);
  if (count == 0) return 0;
  const TecNode **points = TEC_NEW_ARRAY(study->arena, const TecNode *, count);
  TecVariants variants = {TEC_NEW_ARRAY(study->arena, TecVariant, count), count};
  for (size_t i = 0; i < count; i++) {
    points[i] = point_at(search, shares + i * search->axes.count, 1);
    variants.items[i] = tec_variant_at(study, NULL, search->base, points[i]);
  }
  const TecOutcome *outcomes = evaluate(progress, study, variants);
  progress->was_stopped = !outcomes;
  if (!outcomes) return 0;
  for (size_t i = 0; i < count; i++) {
    values[i] = score(progress, &variants.items[i], &outcomes[i]);
    if (progress->winner ? !(values[i] < progress->lowest) : isnan(values[i])) continue;
    progress->winner = points[i];
    progress->lowest = values[i];
  }
  progress->trials_left -= count;
  const TecExecution *execution = progress->execution;
  size_t seeds = study->seeds.count;
  if (execution->progress)
    execution->progress(execution->context, progress->findings->trials * seeds,
                        progress->all_trials * seeds);
  return count;
}

static bool find_winner(Progress *progress, const Search *search) {
  TecStudy *study = search->study;
  progress->search = search;
  progress->trials_left = (size_t)search->keys.trials;
  progress->winner = NULL;
  TecPlan *plan = tec_plan_proposer(study, search->keys.optimiser, search->axes.count);
  const char *failure =
      tec_run_proposer(study->arena, plan, (uint64_t)search->keys.seed, assess, progress);
  tec_plan_free(plan);
  if (progress->was_stopped) return false;
  if (failure) return tec_set_error(progress->error, "the optimiser failed: %s", failure);
  return progress->winner || tec_set_error(progress->error, "every trial failed; the first was %s",
                                           progress->findings->first_failure);
}

// It is an experiment of its own, so that no summary pools fresh seeds with those that chose the
// winner.
static TecStudy confirmation_of(const TecStudy *study, int64_t seeds) {
  TecArena *arena = study->arena;
  TecStudy confirmation = *study;
  TecSpec *spec = tec_copy(arena, study->spec, sizeof *spec);
  spec->name = confirmation.revision.experiment = tec_format(arena, "%s-confirm", spec->name);
  confirmation.spec = spec;
  confirmation.variants = (TecVariants){0};
  confirmation.seeds = (TecSeeds){0};
  g_autoptr(GHashTable) used = g_hash_table_new(g_int64_hash, g_int64_equal);
  TEC_EACH(seed, study->seeds) g_hash_table_add(used, seed);
  for (int64_t seed = 0; (int64_t)confirmation.seeds.count < seeds; seed++) {
    if (!g_hash_table_contains(used, &seed)) TEC_APPEND(arena, confirmation.seeds, seed);
  }
  return confirmation;
}

// Each search has its own revision of it: another's fresh seeds may be those that this one used.
static const char *confirmation_digest(const TecStudy *study, const TecStudy *confirmation) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)study->revision.digest, -1);
  g_checksum_update(checksum, (const guchar *)study->seeds.items,
                    (gssize)(study->seeds.count * sizeof(int64_t)));
  TEC_EACH(variant, confirmation->variants)
    g_checksum_update(checksum, (const guchar *)variant->label, -1);
  return tec_format(study->arena, "%s", g_checksum_get_string(checksum));
}

bool tec_study_search(TecStudy *study, TecStore *store, const TecExecution *execution,
                      TecLaunch *launch, TecFindings *findings, GError **error) {
  if (execution->shards || execution->only)
    return tec_set_error(error,
                         "a search chooses its runs as it goes, so it cannot be split into shards");
  Progress progress = {store, execution, launch, findings, error};
  TEC_LIST(Search)
  searches = {TEC_NEW_ARRAY(study->arena, Search, study->variants.count), study->variants.count};
  int64_t fresh_seeds = 0;
  for (size_t i = 0; i < searches.count; i++) {
    read_search(study, &study->variants.items[i], &searches.items[i]);
    progress.all_trials += (size_t)searches.items[i].keys.trials;
    fresh_seeds = MAX(fresh_seeds, searches.items[i].keys.confirm);
  }
  *launch = (TecLaunch){0};
  *findings = (TecFindings){.confirmation = confirmation_of(study, fresh_seeds)};
  TecStudy *confirmation = &findings->confirmation;
  TEC_EACH(search, searches) {
    if (!find_winner(&progress, search)) return false;
    TEC_APPEND(
        study->arena, confirmation->variants,
        tec_variant_at(study, TEC_START, search->base, tec_node_get(study->named, TEC_START)));
    TEC_APPEND(study->arena, confirmation->variants,
               tec_variant_at(study, TEC_BEST, search->base, progress.winner));
  }
  confirmation->revision.digest = confirmation_digest(study, confirmation);
  findings->outcomes = evaluate(&progress, confirmation, confirmation->variants);
  return findings->outcomes != NULL;
}
