#include "report/page.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "report/chapter.h"

// With the last figure and the closing sections, these keep a page under 10 MB and a few seconds.
enum { PAGE_BYTES = 7000000, PAGE_VALUES = 120000000, MOST_TEXT = 200000 };

bool tec_chapter_has_room(TecChapter *chapter) {
  bool has_room = chapter->out->len < chapter->byte_limit;
  chapter->omitted += !has_room;
  return has_room;
}

static void add_word(GString *command, const char *option, const char *word) {
  if (!word) return;
  bool is_plain =
      *word && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.=-+/")] == '\0';
  g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
  g_string_append_printf(command, "%s%s %s", option ? " --" : "", option ? option : "", quoted);
}

static void write_command(GString *out, const TecSubject *subject, const TecPlot *plot) {
  // Pasted into a shell, such a name would be taken for an option.
  if (*subject->revision.experiment == '-') return;
  g_autoptr(GString) command = g_string_new("tectum plot");
  add_word(command, NULL, subject->revision.experiment);
  if (subject->asked_revision)
    g_string_append_printf(command, " --revision %" PRId64, subject->asked_revision);
  bool is_graph = plot->source == TEC_PLOT_GRAPH;
  if (is_graph && plot->names.count == 0) g_string_append(command, " --graph");
  TEC_EACH(name, plot->names)
    add_word(command, is_graph ? "module" : tec_source_names[plot->source], *name);
  if (plot->view != TEC_VIEW_AUTO && plot->view != TEC_VIEW_FILM)
    add_word(command, "kind", tec_view_names[plot->view - 1]);
  add_word(command, "x", plot->x);
  add_word(command, "group", plot->group);
  TEC_EACH(filter, subject->filters) add_word(command, "where", *filter);
  tec_markup(out, "<code>%s</code>", command->str);
}

void tec_chapter_figure(TecChapter *chapter, const TecSubject *subject, TecPlot plot,
                        const char *title) {
  if (!tec_chapter_has_room(chapter)) return;
  GString *out = chapter->out;
  g_autoptr(TecArena) arena = tec_arena_new();
  g_autoptr(GError) error = NULL;
  TecFigure figure;
  plot.is_for_screen = true;
  if (!tec_plot(subject, &plot, arena, &figure, &error)) {
    tec_markup(out, "<p class=\"note\">Not drawn%s%s: %s.</p>\n", title ? " for " : "",
               title ? title : "", error->message);
    return;
  }
  figure.title = title;
  tec_markup(out, "<figure class=\"%s\"><div>",
             figure.diagram            ? "diagram"
             : figure.images.count > 1 ? "film"
                                       : "plot");
  tec_figure_svg(out, &figure, TEC_FIGURE_SIZE);
  tec_markup(out, "</div><figcaption>%s", figure.caption);
  write_command(out, subject, &plot);
  g_string_append(out, "</figcaption></figure>\n");
}

static const char *plural(size_t count) {
  return count == 1 ? "" : "s";
}

static void write_heading(GString *out, const TecSubject *subject) {
  size_t runs = 0;
  size_t failed = 0;
  TEC_EACH(which, subject->cases) {
    runs += (*which)->stored.runs.count;
    TEC_EACH(run, (*which)->stored.runs) failed += run->error != NULL;
  }
  tec_markup(out, "<h1>%s</h1>\n", subject->revision.experiment);
  if (*subject->revision.about)
    tec_markup(out, "<p class=\"about\">%.20000s</p>\n", subject->revision.about);
  tec_markup(out, "<p class=\"facts\">Revision %" PRId64 ": %zu run%s of %zu variant%s",
             subject->revision.number, runs, plural(runs), subject->cases.count,
             plural(subject->cases.count));
  TEC_EACH(filter, subject->filters)
    tec_markup(out, "%s%s", filter == subject->filters.items ? " where " : ", ", *filter);
  if (failed > 0) tec_markup(out, ", of which <strong>%zu failed</strong>", failed);
  g_string_append(out, ".</p>\n");
}

static bool write_spec(TecChapter *chapter, GError **error) {
  const TecSubject *subject = chapter->subject;
  const char *text = NULL;
  if (!tec_store_spec(subject->store, subject->arena, subject->revision.id, &text, error))
    return false;
  tec_markup(chapter->out,
             "<h2>Spec</h2>\n<p class=\"note\">As it was when the newest variant first "
             "ran.</p>\n<pre>%s%s</pre>\n",
             tec_format(subject->arena, "%.*s", MOST_TEXT, text),
             strlen(text) > MOST_TEXT ? "\n… and more" : "");
  return true;
}

static bool write_chapter(TecChapter *chapter, TecReportOptions options, GError **error) {
  const TecSubject *subject = chapter->subject;
  chapter->results.metrics = subject->metrics;
  TEC_EACH(which, subject->cases)
    TEC_APPEND(subject->arena, chapter->results.variants, (*which)->stored);
  chapter->comparison = (TecComparison){
      &chapter->results, .higher_is_better = options.higher_is_better, .is_for_people = true};
  if (options.baseline && !(chapter->comparison.baseline =
                                tec_find_variant(&chapter->results, options.baseline, error)))
    return false;
  write_heading(chapter->out, chapter->subject);
  tec_chapter_failures(chapter);
  tec_chapter_metrics(chapter);
  g_string_append(chapter->out, "<div class=\"flow\">\n");
  if (!tec_chapter_recordings(chapter, error)) return false;
  g_string_append(chapter->out, "</div>\n");
  tec_chapter_diagrams(chapter);
  if (chapter->omitted > 0) {
    tec_markup(
        chapter->out,
        "<p class=\"note\">%zu more figures or tables are left out, to keep the page small and "
        "quick to make. <code>tectum plot</code> draws any figure.</p>\n",
        chapter->omitted);
  }
  if (!write_spec(chapter, error)) return false;
  tec_chapter_parameters(chapter);
  return tec_chapter_provenance(chapter, error);
}

// The policy lets the page load nothing, and run no script but its own.
static void write_head(GString *out, const char *title) {
  guint8 digest[32];
  gsize length = sizeof digest;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)tec_page_player, -1);
  g_checksum_get_digest(checksum, digest, &length);
  g_autofree char *hash = g_base64_encode(digest, length);
  tec_markup(out,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src "
             "data:; style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<title>%s</title>\n",
             hash, title);
  g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", tec_page_style);
}

bool tec_write_report(GString *out, const TecSubject *subjects, size_t count,
                      TecReportOptions options, GError **error) {
  write_head(out, count == 1 ? subjects->revision.experiment : "Tectum results");
  if (count > 1) {
    g_string_append(out, "<nav>\n");
    for (size_t i = 0; i < count; i++)
      tec_markup(out, "<a href=\"#e%zu\">%s</a>\n", i, subjects[i].revision.experiment);
    g_string_append(out, "</nav>\n");
  }
  for (size_t i = 0; i < count; i++) {
    size_t share = (PAGE_BYTES - MIN(out->len, PAGE_BYTES)) / (count - i);
    TecChapter chapter = {out, &subjects[i], out->len + share, PAGE_VALUES / count};
    tec_markup(out, "<article id=\"e%zu\">\n", i);
    if (!write_chapter(&chapter, options, error)) return false;
    g_string_append(out, "</article>\n");
  }
  g_string_append_printf(
      out, "<footer>Made by Tectum %s.</footer>\n<script>%s</script>\n</body>\n</html>\n",
      TECTUM_VERSION, tec_page_player);
  return true;
}
