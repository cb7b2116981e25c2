#include "report/plot.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "picturing.h"
#include "printer.h"

// The options that take one text each.
enum {
  RUN,
  KIND,
  X,
  Y,
  GROUP,
  AVERAGE,
  SMOOTH,
  TIME,
  X_SCALE,
  Y_SCALE,
  X_RANGE,
  Y_RANGE,
  TITLE,
  X_LABEL,
  Y_LABEL,
  SIZE,
  DATA,
  TEXTS
};

typedef struct {
  char **names[TEC_PLOT_GRAPH + 1];  // by source
  char **legend;
  gboolean wants_graph;
  char *texts[TEXTS];
} Options;

static void clear_options(Options *options) {
  for (size_t i = 0; i < TEC_COUNT(options->names); i++) g_strfreev(options->names[i]);
  g_strfreev(options->legend);
  for (size_t i = 0; i < TEXTS; i++) g_free(options->texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

typedef struct {
  TecPlot plot;
  double span[2], ranges[2][2], millimetres[2];
  Format format;
} Request;

// The position of `text` among `choices`, from 1; 0 if it is NULL. Prints what is wrong.
static unsigned parse_choice(const char *option, const char *text, const char *const *choices,
                             bool *ok) {
  for (unsigned i = 0; text && choices[i]; i++) {
    if (g_ascii_strcasecmp(text, choices[i]) == 0) return i + 1;
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  if (text) *ok = !complain(STATUS_USAGE, "--%s is one of %s, not `%s`", option, list, text);
  return 0;
}

// Two constants such as "100 ms..2 s". Prints what is wrong.
static bool parse_pair(const char *option, const char *text, const char *separator, double *pair) {
  if (!text) return true;
  g_autoptr(TecArena) arena = tec_arena_new();
  g_auto(GStrv) sides = g_strsplit(text, separator, -1);
  bool ok = g_strv_length(sides) == 2;
  for (size_t i = 0; ok && i < 2; i++) {
    const json_t *value = tec_typed_value(arena, sides[i]);
    ok = json_is_number(value);
    pair[i] = json_number_value(value);
  }
  if (*separator == '.' && !(ok && pair[0] < pair[1]))
    return !complain(STATUS_USAGE, "--%s takes a lower and a higher number, as in 0.5..2, not `%s`",
                     option, text);
  if (*separator == 'x' && !(ok && MIN(pair[0], pair[1]) >= 30 && MAX(pair[0], pair[1]) <= 2000))
    return !complain(STATUS_USAGE, "--%s takes millimetres from 30 to 2000, as in 85x60, not `%s`",
                     option, text);
  return true;
}

static bool choose_source(const Options *options, TecPlot *plot) {
  int given = options->wants_graph && !options->names[TEC_PLOT_GRAPH];
  plot->source = TEC_PLOT_GRAPH;
  for (TecPlotSource source = 0; source <= TEC_PLOT_GRAPH; source++) {
    if (!options->names[source]) continue;
    *plot = (TecPlot){source, names_of_list(options->names[source])};
    given++;
  }
  if (given == 0) plot->source = TEC_PLOT_METRIC;
  return given <= 1 ||
         !complain(STATUS_USAGE, "give one of --metric, --curve, --probe, --weights and --graph");
}

// An option that would do nothing is more likely a mistake than a wish.
static bool check_relevance(const Options *options, const TecPlot *plot) {
  enum {
    METRIC = 1 << TEC_PLOT_METRIC,
    CURVE = 1 << TEC_PLOT_CURVE,
    PROBE = 1 << TEC_PLOT_PROBE,
    WEIGHTS = 1 << TEC_PLOT_WEIGHTS,
    CHART = METRIC | CURVE | PROBE | WEIGHTS
  };
  static const struct {
    const char *name;
    int sources;
  } USES[TEXTS] = {[KIND] = {"kind", CHART},
                   [X] = {"x", METRIC | PROBE},
                   [Y] = {"y", METRIC},
                   [GROUP] = {"group", METRIC | CURVE | PROBE},
                   [AVERAGE] = {"average", METRIC | CURVE | PROBE},
                   [SMOOTH] = {"smooth", CURVE},
                   [TIME] = {"time", PROBE},
                   [X_SCALE] = {"x-scale", METRIC | CURVE | PROBE},
                   [Y_SCALE] = {"y-scale", CHART},
                   [X_RANGE] = {"x-range", CHART},
                   [Y_RANGE] = {"y-range", CHART},
                   [TITLE] = {"title", CHART},
                   [X_LABEL] = {"x-label", CHART},
                   [Y_LABEL] = {"y-label", CHART},
                   [SIZE] = {"size", CHART},
                   [DATA] = {"data", CHART}};
  static const int VIEWS[] = {[TEC_VIEW_LINES] = METRIC | PROBE,
                              [TEC_VIEW_BAND] = CURVE | PROBE,
                              [TEC_VIEW_MAP] = METRIC | PROBE | WEIGHTS,
                              [TEC_VIEW_SNAPSHOT] = PROBE,
                              [TEC_VIEW_HISTOGRAM] = METRIC | PROBE | WEIGHTS,
                              [TEC_VIEW_RASTER] = PROBE,
                              [TEC_VIEW_RATE] = PROBE};
  const char *source = tec_source_names[plot->source];
  for (size_t i = 0; i < TEXTS; i++) {
    if (options->texts[i] && USES[i].name && !(USES[i].sources >> plot->source & 1))
      return !complain(STATUS_USAGE, "--%s does not apply to --%s", USES[i].name, source);
  }
  return !plot->view || VIEWS[plot->view] >> plot->source & 1 ||
         !complain(STATUS_USAGE, "--kind %s does not apply to --%s", options->texts[KIND], source);
}

static bool read_request(const Options *options, Request *request) {
  char *const *texts = options->texts;
  TecPlot *plot = &request->plot;
  int64_t smooth = 0;
  bool ok = choose_source(options, plot) && parse_format(texts[DATA], &request->format) &&
            (!texts[SMOOTH] || parse_count("--smooth", texts[SMOOTH], &smooth)) &&
            parse_pair("time", texts[TIME], "..", request->span) &&
            parse_pair("x-range", texts[X_RANGE], "..", request->ranges[0]) &&
            parse_pair("y-range", texts[Y_RANGE], "..", request->ranges[1]) &&
            parse_pair("size", texts[SIZE], "x", request->millimetres);
  plot->view = parse_choice("kind", texts[KIND], tec_view_names, &ok);
  plot->average = parse_choice("average", texts[AVERAGE], tec_average_names, &ok);
  plot->x_scale = parse_choice("x-scale", texts[X_SCALE], tec_scaling_names, &ok);
  plot->y_scale = parse_choice("y-scale", texts[Y_SCALE], tec_scaling_names, &ok);
  plot->x = texts[X];
  plot->y = texts[Y];
  plot->group = texts[GROUP];
  plot->smooth = (size_t)smooth;
  plot->span = texts[TIME] ? request->span : NULL;
  return ok && check_relevance(options, plot);
}

// A run's id names its experiment and revision too.
static bool load_runs(const Picturing *picturing, const char *experiment, const char *run,
                      TecSubject *subject) {
  int64_t run_id = 0;
  int64_t revision = 0;
  g_autoptr(GError) error = NULL;
  if (run && !parse_count("--run", run, &run_id)) return false;
  if (run && !experiment &&
      !tec_store_home(picturing->store, picturing->arena, run_id, &experiment, &revision, &error))
    return !complain(STATUS_USAGE, "%s", error->message);
  if (!load_subject(picturing, experiment, revision, subject)) return false;
  const char *filter = tec_format(picturing->arena, "run=%" PRId64, run_id);
  return !run || tec_subject_filter(subject, (TecNames){&filter, 1}, NULL) ||
         !complain(STATUS_USAGE, "run %s is not among the chosen runs of %s", run,
                   subject->revision.experiment);
}

static bool rename_series(TecFigure *figure, TecNames legend) {
  size_t count = 0;
  TEC_EACH(series, figure->series) {
    if (series->marks != TEC_MARK_SPECKS && count++ < legend.count)
      series->name = legend.items[count - 1];
  }
  return legend.count == 0 || legend.count == count ||
         !complain(STATUS_USAGE, "give --legend once for each of the figure's %zu series", count);
}

// The options of the y axis are those of the values, which on a heat map are colours.
static bool restyle(TecFigure *figure, const Options *options, const Request *request) {
  bool is_map = figure->images.count > 0;
  TecAxis *axes[] = {&figure->x, is_map ? &figure->z : &figure->y};
  figure->title = options->texts[TITLE];
  if (options->texts[X_LABEL]) figure->x.label = options->texts[X_LABEL];
  if (options->texts[Y_LABEL]) figure->y.label = options->texts[Y_LABEL];
  bool is_binned =
      is_map || (figure->series.count > 0 && figure->series.items->marks == TEC_MARK_COLUMNS);
  if (options->texts[X_RANGE] && (is_binned || figure->x.categories.count > 0))
    return !complain(STATUS_USAGE,
                     "--x-range does not apply to maps, histograms and lists; --where and --time "
                     "choose their data");
  for (size_t i = 0; i < 2; i++) {
    if (!options->texts[X_RANGE + i]) continue;
    axes[i]->has_range = true;
    axes[i]->low = request->ranges[i][0];
    axes[i]->high = request->ranges[i][1];
  }
  return rename_series(figure, names_of_list(options->legend));
}

static int draw(const Picturing *picturing, const TecSubject *subject, const Options *options,
                Request *request) {
  TecPlot *plot = &request->plot;
  if (plot->source == TEC_PLOT_METRIC && plot->names.count == 0) {
    if (subject->metrics.count == 0)
      return complain(STATUS_USAGE, "no run has a metric; try --probe NAME or --graph");
    // A metric's further values, named `metric.suffix`, are stored before it.
    size_t first = 0;
    while (first + 1 < subject->metrics.count && strchr(subject->metrics.items[first], '.'))
      first++;
    plot->names = (TecNames){subject->metrics.items + first, 1};
  }
  g_autoptr(GError) error = NULL;
  TecFigure figure;
  if (!tec_plot(subject, plot, picturing->arena, &figure, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  if (!restyle(&figure, options, request)) return STATUS_USAGE;
  g_autofree char *caption = printable(figure.caption);
  fprintf(stderr, "%s\n", caption);
  if (options->texts[DATA]) {
    g_autoptr(Printer) printer = printer_new(request->format, "");
    tec_figure_rows(&figure, printer_rows(printer));
    if (!picturing->out) return STATUS_OK;
  }
  TecSize size = {request->millimetres[0] * TEC_PIXELS_PER_MM,
                  request->millimetres[1] * TEC_PIXELS_PER_MM};
  g_autoptr(GString) svg = g_string_new("");
  tec_figure_svg(svg, &figure, options->texts[SIZE] ? size : TEC_FIGURE_SIZE);
  return deliver(picturing, svg);
}

static int plot(const Command *command, char ***words) {
  g_auto(Picturing) picturing = {0};
  g_auto(Options) given = {0};
  char **texts = given.texts;
  const GOptionEntry options[] = {
      LIST_OPTION("metric", &given.names[TEC_PLOT_METRIC],
                  "Plot a metric across variants (the first)", "NAME"),
      LIST_OPTION("curve", &given.names[TEC_PLOT_CURVE], "Plot a metric's values over trials",
                  "NAME"),
      LIST_OPTION("probe", &given.names[TEC_PLOT_PROBE], "Plot a probe, or one item as NAME[INDEX]",
                  "NAME"),
      LIST_OPTION("weights", &given.names[TEC_PLOT_WEIGHTS], "Plot a block's saved weights",
                  "PATH"),
      FLAG_OPTION("graph", &given.wants_graph, "Draw the graph of blocks"),
      LIST_OPTION("module", &given.names[TEC_PLOT_GRAPH], "Draw the graph inside a module", "PATH"),
      TEXT_OPTION("out", &picturing.out, "The figure to write (standard output)", "FILE.svg"),
      TEXT_OPTION("data", &texts[DATA], "Print the plotted data", "csv|json|table"),
      PICTURING_OPTIONS(&picturing),
      TEXT_OPTION("run", &texts[RUN], "Keep only this run", "ID"),
      TEXT_OPTION("kind", &texts[KIND], "lines, band, map, snapshot, histogram, raster or rate",
                  "KIND"),
      TEXT_OPTION("x", &texts[X], "The parameter, or other probe, along the x axis", "NAME"),
      TEXT_OPTION("y", &texts[Y], "The second parameter of a metric's heat map", "NAME"),
      TEXT_OPTION("group", &texts[GROUP], "One series for each value of this parameter", "NAME"),
      TEXT_OPTION("average", &texts[AVERAGE],
                  "The mean with its 95% interval, or the median with quartiles or range",
                  "mean|median|range"),
      TEXT_OPTION("smooth", &texts[SMOOTH], "Average a curve over this many trials", "N"),
      TEXT_OPTION("time", &texts[TIME], "Keep a probe's samples between two times", "A..B"),
      TEXT_OPTION("x-scale", &texts[X_SCALE], "The x axis's scale", "linear|log"),
      TEXT_OPTION("y-scale", &texts[Y_SCALE], "The scale of the values", "linear|log"),
      TEXT_OPTION("x-range", &texts[X_RANGE], "The x axis's limits", "A..B"),
      TEXT_OPTION("y-range", &texts[Y_RANGE], "The limits of the values", "A..B"),
      TEXT_OPTION("title", &texts[TITLE], "A title above the figure", "TEXT"),
      TEXT_OPTION("x-label", &texts[X_LABEL], "The x axis's label", "TEXT"),
      TEXT_OPTION("y-label", &texts[Y_LABEL], "The y axis's label", "TEXT"),
      LIST_OPTION("legend", &given.legend, "The next series's name", "TEXT"),
      TEXT_OPTION("size", &texts[SIZE], "Width and height in millimetres (120x75)", "WxH"),
      {0}};
  Request request = {0};
  TecSubject subject;
  if (!parse_options(command, words, options, 0, 1) || !read_request(&given, &request) ||
      !start_picturing(&picturing, ".svg") ||
      !load_runs(&picturing, (*words)[1], texts[RUN], &subject)) {
    return STATUS_USAGE;
  }
  return draw(&picturing, &subject, &given, &request);
}

const Command plot_command = {"plot", "[EXPERIMENT] --out FILE.svg",
                              "Draw one figure as SVG, or print its data", plot};
