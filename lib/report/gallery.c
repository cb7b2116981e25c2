// Chooses the figures of a report.
#include <inttypes.h>
#include <string.h>

#include "base/table.h"
#include "report/chapter.h"
#include "report/palette.h"
#include "report/recording.h"

enum {
  MOST_EXAMPLES = 6,  // variants of which one run is shown
  MOST_PANELS = 9,
  MOST_DIAGRAMS = 10,
  BAND_BUDGET = 16000000,        // values
  COST_OF_A_BYTE = 2,            // of saved weights, in values
  MOST_WEIGHT_BYTES = 20000000,  // after so many, no further variant's are looked at
  LONGEST_BAND = 250000,         // samples
};

static TecNames only(TecArena *arena, const char *name) {
  TecNames names = {0};
  TEC_APPEND(arena, names, name);
  return names;
}

static const char *variant_filter(const TecSubject *subject, const char *label) {
  return tec_format(subject->arena, "variant=%s", label);
}

// The `index`th of `wanted` positions spread evenly over `count`.
static size_t spread(size_t index, size_t wanted, size_t count) {
  return count <= wanted ? index : index * (count - 1) / (wanted - 1);
}

static void add_metric_figures(TecChapter *chapter, const char *metric) {
  const TecSubject *subject = chapter->subject;
  TecPlot plot = {TEC_PLOT_METRIC, only(subject->arena, metric),
                  subject->cases.count == 1 ? TEC_VIEW_HISTOGRAM : TEC_VIEW_AUTO};
  // A sample of several parameters gets a figure for each; any other design gets one in all.
  size_t drawn = 0;
  TEC_EACH(factor, subject->factors) {
    plot.x = factor->name;
    bool is_sampled = factor->is_numeric && factor->is_named && factor->levels.count > 2 &&
                      subject->cases.count > 24 &&
                      2 * tec_group_by_rest(subject, factor).names.count > subject->cases.count;
    if (is_sampled && drawn++ < MOST_PANELS) tec_chapter_figure(chapter, subject, plot, NULL);
  }
  plot.x = NULL;
  if (drawn == 0) tec_chapter_figure(chapter, subject, plot, NULL);
}

static void add_metric(TecChapter *chapter, const char *name) {
  if (!tec_chapter_has_room(chapter)) return;
  tec_markup(chapter->out, "<h3>%s</h3>\n<div class=\"row\">\n", name);
  add_metric_figures(chapter, name);
  tec_chapter_comparison(chapter, only(chapter->subject->arena, name));
  g_string_append(chapter->out, "</div>\n");
}

static void add_confusions(TecChapter *chapter, TecNames metrics) {
  const TecSubject *subject = chapter->subject;
  g_string_append(chapter->out, "<div class=\"row\">\n");
  TEC_EACH(name, metrics) {
    if (tec_confusion_classes(subject, *name).count == 0) continue;
    TEC_EACH(which, subject->cases) {
      if (which - subject->cases.items == MOST_EXAMPLES) break;
      const char *label = subject->cases.count > 1 ? (*which)->stored.label : NULL;
      TecSubject one = *subject;
      if (!label ||
          tec_subject_filter(&one, only(subject->arena, variant_filter(subject, label)), NULL))
        tec_chapter_figure(chapter, &one,
                           (TecPlot){TEC_PLOT_METRIC, only(subject->arena, *name), TEC_VIEW_MAP},
                           label);
    }
  }
  g_string_append(chapter->out, "</div>\n");
}

void tec_chapter_metrics(TecChapter *chapter) {
  enum { ENOUGH_FOR_A_HISTOGRAM = 30 };
  const TecSubject *subject = chapter->subject;
  TecNames metrics = {0};
  TecNames further = {0};  // values that metrics report beside their own, as `name.suffix`
  TEC_EACH(name, subject->metrics)
    TEC_APPEND(subject->arena, *(strchr(*name, '.') ? &further : &metrics), *name);
  if (metrics.count == 0) return;
  g_string_append(chapter->out, "<h2>Metrics</h2>\n");
  // The recordings keep half of the page, however many metrics there are.
  size_t limit = chapter->byte_limit;
  chapter->byte_limit -= (limit - MIN(chapter->out->len, limit)) / 2;
  if (subject->cases.count > 1) {
    TEC_EACH(name, metrics) add_metric(chapter, *name);
  } else {
    tec_chapter_comparison(chapter, metrics);
    g_string_append(chapter->out, "<div class=\"row\">\n");
    TEC_EACH(name, metrics) {
      if (subject->cases.items[0]->stored.runs.count >= ENOUGH_FOR_A_HISTOGRAM)
        add_metric_figures(chapter, *name);
    }
    g_string_append(chapter->out, "</div>\n");
  }
  add_confusions(chapter, metrics);
  chapter->byte_limit = limit;
  if (further.count == 0) return;
  g_string_append(chapter->out, "<details><summary>Further values</summary>\n");
  tec_chapter_comparison(chapter, further);
  g_string_append(chapter->out, "</details>\n");
}

// Some of the subject's variants, under a title.
typedef struct {
  TecSubject subject;
  const char *title;
} Panel;

typedef TEC_LIST(Panel) Panels;

static void add_panel(Panels *panels, const TecSubject *subject, TecNames filters,
                      const char *title) {
  Panel panel = {*subject, title};
  if (tec_subject_filter(&panel.subject, filters, NULL)) TEC_APPEND(subject->arena, *panels, panel);
}

// One run each of a few variants.
static Panels choose_examples(const TecSubject *subject) {
  TEC_LIST(const TecCase *) cases = {0};
  TEC_EACH(which, subject->cases) {
    if (tec_first_finished(*which)) TEC_APPEND(subject->arena, cases, *which);
  }
  Panels panels = {0};
  for (size_t i = 0; i < MIN(cases.count, MOST_EXAMPLES); i++) {
    const TecCase *which = cases.items[spread(i, MOST_EXAMPLES, cases.count)];
    const char *filter = tec_format(subject->arena, "run=%" PRId64, tec_first_finished(which)->id);
    bool is_alone = subject->cases.count == 1;
    add_panel(&panels, subject, is_alone ? (TecNames){0} : only(subject->arena, filter),
              is_alone ? NULL : which->stored.label);
  }
  return panels;
}

// The position in the labels of the part to compare within a panel: the first with few values.
static size_t compared_part(const TecSubject *subject) {
  size_t count = subject->cases.items[0]->parts.count;
  for (size_t part = 0; part < count; part++) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    TEC_EACH(which, subject->cases) {
      if ((*which)->parts.count != count) return SIZE_MAX;
      g_hash_table_add(values, (void *)(*which)->parts.items[part]);
    }
    if (g_hash_table_size(values) > 1 && g_hash_table_size(values) <= TEC_STYLES) return part;
  }
  return SIZE_MAX;
}

// Sets of variants that are few enough for one figure each.
static Panels choose_comparisons(const TecSubject *subject) {
  TecArena *arena = subject->arena;
  size_t count = subject->cases.count;
  size_t compared = count > TEC_STYLES ? compared_part(subject) : SIZE_MAX;
  Panels panels = {0};
  if (compared == SIZE_MAX) {
    enum { FEW = 5 };
    TecNames filters = {0};
    for (size_t i = 0; count > TEC_STYLES && i < FEW; i++)
      TEC_APPEND(
          arena, filters,
          variant_filter(subject, subject->cases.items[spread(i, FEW, count)]->stored.label));
    add_panel(&panels, subject, filters,
              filters.count ? tec_format(arena, "%d of %zu variants", FEW, count) : NULL);
    return panels;
  }
  TEC_LIST(TecNames) settings = {0};
  GHashTable *seen = tec_table_new(arena);
  TEC_EACH(which, subject->cases) {
    TecNames others = {0};
    TEC_EACH(part, (*which)->parts) {
      if (part != (*which)->parts.items + compared)
        TEC_APPEND(arena, others, strchr(*part, '=') ? *part : variant_filter(subject, *part));
    }
    if (g_hash_table_add(seen, (void *)tec_join(arena, others)))
      TEC_APPEND(arena, settings, others);
  }
  for (size_t i = 0; i < MIN(settings.count, MOST_PANELS); i++) {
    TecNames filters = settings.items[spread(i, MOST_PANELS, settings.count)];
    add_panel(&panels, subject, filters, tec_join(arena, filters));
  }
  return panels;
}

typedef struct {
  TecChapter *chapter;
  Panels examples, comparisons;
  const char *heading;  // not yet written
} Gallery;

static void open_row(Gallery *gallery, const char *name) {
  if (gallery->heading)
    tec_markup(gallery->chapter->out, "<h2>%s</h2>\n", g_steal_pointer(&gallery->heading));
  tec_markup(gallery->chapter->out, "<section><h3>%s</h3>\n<div class=\"row\">\n", name);
}

static void close_row(const Gallery *gallery, size_t shown) {
  size_t count = gallery->chapter->subject->cases.count;
  g_string_append(gallery->chapter->out, "</div>\n");
  if (shown < count)
    tec_markup(gallery->chapter->out, "<p class=\"note\">%zu of the %zu variants are shown.</p>\n",
               shown, count);
  g_string_append(gallery->chapter->out, "</section>\n");
}

// Whether the chapter may read that many more values. Its first figure may read any number.
static bool spend(TecChapter *chapter, size_t values) {
  bool can = chapter->values_left > 0;
  chapter->values_left -= MIN(values, chapter->values_left);
  chapter->omitted += !can;
  return can;
}

// `cost` is that of one run. Returns the number of variants shown.
static size_t add_bands(Gallery *gallery, TecPlot plot, size_t cost) {
  size_t shown = 0;
  plot.budget = BAND_BUDGET / gallery->comparisons.count;
  TEC_EACH(panel, gallery->comparisons) {
    size_t runs = 0;
    TEC_EACH(which, panel->subject.cases) runs += (*which)->stored.runs.count;
    if (!spend(gallery->chapter, 2 * MIN(runs * cost, plot.budget))) break;
    tec_chapter_figure(gallery->chapter, &panel->subject, plot, panel->title);
    shown += panel->subject.cases.count;
  }
  return shown;
}

// The probe that a metric compares this one `with`, where this is its `as`; or NULL.
static const char *partner_of(const TecPlan *plan, TecStoredProbes probes,
                              const TecStoredProbe *probe, const char *as, const char *with) {
  if (!plan || probe->width > TEC_STYLES / 2 || probe->is_spikes) return NULL;
  TEC_EACH(metric, plan->metrics) {
    const TecNode *own = metric->block ? tec_node_get(metric->block->node, as) : NULL;
    const TecNode *other = own ? tec_node_get(metric->block->node, with) : NULL;
    if (!other || g_strcmp0(own->text, probe->name) != 0) continue;
    TEC_EACH(stored, probes) {
      if (stored != probe && stored->width == probe->width &&
          g_strcmp0(stored->name, other->text) == 0)
        return stored->name;
    }
  }
  return NULL;
}

// What one run of an example stored.
typedef struct {
  const Panel *panel;
  const TecPlan *plan;
  TecStoredProbes probes;
  TecNames curves, weights;
  size_t weight_bytes;
} Example;

static const TecStoredProbe *find_probe(TecStoredProbes probes, const char *name) {
  TEC_EACH(probe, probes) {
    if (strcmp(probe->name, name) == 0) return probe;
  }
  return NULL;
}

// Whether it is drawn together with the probe that a metric measures against it.
static bool is_overlaid(const Example *example, const TecStoredProbe *probe) {
  const char *measured = partner_of(example->plan, example->probes, probe, "against", "of");
  if (!measured || partner_of(example->plan, example->probes, probe, "of", "against")) return false;
  return g_strcmp0(probe->name,
                   partner_of(example->plan, example->probes, find_probe(example->probes, measured),
                              "of", "against")) == 0;
}

// Spikes and weights have a second view.
static void add_run_figure(Gallery *gallery, const Example *example, const TecStoredProbe *probe,
                           bool is_second) {
  const Panel *panel = example->panel;
  TecRole role = tec_probe_role(example->plan, probe);
  TecView usual = tec_usual_view(role, probe->shape, probe->count);
  TecPlot plot = {TEC_PLOT_PROBE, only(panel->subject.arena, probe->name)};
  const char *target = partner_of(example->plan, example->probes, probe, "of", "against");
  if (target && usual == TEC_VIEW_LINES) TEC_APPEND(panel->subject.arena, plot.names, target);
  if (usual == TEC_VIEW_SNAPSHOT) plot.view = TEC_VIEW_FILM;
  if (is_second) plot.view = role == TEC_ROLE_SPIKES ? TEC_VIEW_RATE : TEC_VIEW_HISTOGRAM;
  bool has_second = role == TEC_ROLE_SPIKES ? probe->count >= 200
                                            : role == TEC_ROLE_WEIGHTS && probe->width >= 30;
  if ((has_second || !is_second) &&
      spend(gallery->chapter, probe->count * (1 + probe->width) * plot.names.count))
    tec_chapter_figure(gallery->chapter, &panel->subject, plot, panel->title);
}

static void add_probe(Gallery *gallery, const Example *examples, const Example *first,
                      const TecStoredProbe *probe) {
  if (probe->count == 1 && probe->width == 1 && !probe->is_spikes) return;
  const TecSubject *subject = gallery->chapter->subject;
  if (is_overlaid(first, probe) || !tec_chapter_has_room(gallery->chapter) ||
      !spend(gallery->chapter, 0))
    return;
  TecRole role = tec_probe_role(first->plan, probe);
  bool is_convergence = role == TEC_ROLE_PROGRESS || role == TEC_ROLE_RECORD;
  bool has_peers = subject->cases.count > 1 || subject->cases.items[0]->stored.runs.count > 1;
  open_row(gallery, probe->name);
  size_t shown = 0;
  for (int view = 0; view < 2 && !is_convergence; view++) {
    for (size_t i = 0; i < gallery->examples.count; i++) {
      const TecStoredProbe *own = find_probe(examples[i].probes, probe->name);
      if (own) add_run_figure(gallery, &examples[i], own, view);
      shown += own && view == 0;
    }
  }
  if (is_convergence ||
      (has_peers && role == TEC_ROLE_SIGNAL && probe->width == 1 && probe->count <= LONGEST_BAND)) {
    TecPlot plot = {TEC_PLOT_PROBE, only(subject->arena, probe->name),
                    is_convergence ? TEC_VIEW_AUTO : TEC_VIEW_BAND};
    size_t compared = add_bands(gallery, plot, probe->count * (1 + probe->width) + 1000);
    shown = MAX(shown, compared);
  }
  close_row(gallery, shown);
}

static bool load_example(const Panel *panel, bool with_weights, Example *example, GError **error) {
  const TecSubject *subject = &panel->subject;
  TecCase *which = NULL;
  int64_t run_id = tec_choose_run(subject, &which, NULL)->id;
  *example = (Example){panel, tec_case_plan(subject, which)};
  if (with_weights) example->weights = tec_saved_weights(subject, run_id, &example->weight_bytes);
  return tec_store_probes(subject->store, subject->arena, run_id, &example->probes, error) &&
         tec_store_curve_names(subject->store, subject->arena, run_id, &example->curves, error);
}

static void add_weights(Gallery *gallery, const Example *examples, const char *path) {
  open_row(gallery, path);
  size_t shown = 0;
  for (const Example *example = examples; example < examples + gallery->examples.count; example++) {
    if (tec_names_find(example->weights, path) < 0 ||
        !spend(gallery->chapter, COST_OF_A_BYTE * example->weight_bytes))
      continue;
    const Panel *panel = example->panel;
    tec_chapter_figure(gallery->chapter, &panel->subject,
                       (TecPlot){TEC_PLOT_WEIGHTS, only(panel->subject.arena, path)}, panel->title);
    shown++;
  }
  close_row(gallery, shown);
}

bool tec_chapter_recordings(TecChapter *chapter, GError **error) {
  const TecSubject *subject = chapter->subject;
  Gallery gallery = {chapter, choose_examples(subject), choose_comparisons(subject),
                     "Curves over trials"};
  Example examples[MOST_EXAMPLES] = {0};
  const Example *end = examples + gallery.examples.count;
  for (size_t i = 0, bytes = 0; i < gallery.examples.count; bytes += examples[i++].weight_bytes) {
    if (!load_example(&gallery.examples.items[i], bytes < MOST_WEIGHT_BYTES, &examples[i], error))
      return false;
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (const Example *example = examples; example < end; example++) {
    TEC_EACH(name, example->curves) {
      if (!g_hash_table_add(seen, (void *)*name) || !tec_chapter_has_room(chapter)) continue;
      open_row(&gallery, *name);
      close_row(&gallery,
                add_bands(&gallery, (TecPlot){TEC_PLOT_CURVE, only(subject->arena, *name)}, 10000));
    }
  }
  gallery.heading = "Convergence";
  for (size_t i = 0; i < examples->probes.count; i++) {
    const TecStoredProbe *probe = &examples->probes.items[i];
    if (tec_probe_role(examples->plan, probe) == TEC_ROLE_PROGRESS)
      add_probe(&gallery, examples, examples, probe);
  }
  gallery.heading = "Probes";
  g_hash_table_remove_all(seen);
  for (const Example *example = examples; example < end; example++) {
    TEC_EACH(probe, example->probes) {
      if (g_hash_table_add(seen, (void *)probe->name) &&
          tec_probe_role(example->plan, probe) != TEC_ROLE_PROGRESS)
        add_probe(&gallery, examples, example, probe);
    }
  }
  gallery.heading = "Saved weights";
  g_hash_table_remove_all(seen);
  for (const Example *example = examples; example < end; example++) {
    TEC_EACH(path, example->weights) {
      if (g_hash_table_add(seen, (void *)*path) && tec_chapter_has_room(chapter))
        add_weights(&gallery, examples, *path);
    }
  }
  return true;
}

// The whole model, and folded away the inside of one module of each type.
void tec_chapter_diagrams(TecChapter *chapter) {
  const TecSubject *subject = chapter->subject;
  if (!tec_chapter_has_room(chapter)) return;
  g_string_append(chapter->out, "<h2>Model</h2>\n");
  tec_chapter_figure(chapter, subject, (TecPlot){TEC_PLOT_GRAPH}, NULL);
  TecNames types = {0};
  Panels examples = choose_examples(subject);
  TEC_EACH(panel, examples) {
    const TecPlan *plan = tec_case_plan(subject, panel->subject.cases.items[0]);
    for (size_t i = 1; plan && i < plan->groups.count && types.count < MOST_DIAGRAMS; i++) {
      const TecGroup *group = plan->groups.items[i];
      if (tec_names_find(types, group->module) >= 0) continue;
      TEC_APPEND(subject->arena, types, group->module);
      tec_markup(chapter->out, "<details><summary>Inside %s (%s)</summary>\n", group->path,
                 group->module);
      tec_chapter_figure(chapter, &panel->subject,
                         (TecPlot){TEC_PLOT_GRAPH, only(subject->arena, group->path)}, NULL);
      g_string_append(chapter->out, "</details>\n");
    }
  }
}
