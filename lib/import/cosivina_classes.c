// What each of cosivina's element classes becomes.
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "import/cosivina_model.h"

#define REQUIRED NAN

typedef CosivinaElement Element;

typedef struct {
  double at[COSIVINA_DIMENSIONS];
} PerAxis;

static size_t rank_of(const Element *element) {
  return tec_cosivina_shape(element->size).rank;
}

static const char *shape_of(const Element *element) {
  return tec_cosivina_shape_text(element->model->arena, element->size);
}

static const char *text_of(const Element *element, double number) {
  return tec_cosivina_list(element->model->arena, &number, 1);
}

static const char *number(Element *element, const char *key) {
  return text_of(element, tec_cosivina_number(element, key, REQUIRED));
}

static const char *flag(double value) {
  return value != 0 ? "true" : "false";
}

// Classes for one rank have a parameter for each axis, and those for any rank a vector.
static PerAxis per_axis(Element *element, const char *key, double fallback) {
  PerAxis values = {{1, 1, 1}};
  size_t rank = rank_of(element);
  if (element->class->rank == 0) {
    CosivinaNumbers given = tec_cosivina_numbers(element, key);
    if (given.count == rank) {
      memcpy(values.at, given.items, rank * sizeof(double));
    } else {
      tec_cosivina_error(element, "needs one number in `%s` for each axis", key);
    }
  }
  for (size_t axis = 0; axis < element->class->rank; axis++) {
    const char *name = tec_format(element->model->arena, "%s%.*s", key, rank > 1, &"YXZ"[axis]);
    values.at[axis] = tec_cosivina_number(element, name, fallback);
  }
  return values;
}

static const char *list(const Element *element, PerAxis values) {
  return tec_cosivina_list(element->model->arena, values.at, rank_of(element));
}

static const char *flags(const Element *element, PerAxis values) {
  g_autoptr(GString) text = g_string_new(flag(values.at[0]));
  bool differ = false;
  for (size_t axis = 1; axis < rank_of(element); axis++) {
    g_string_append_printf(text, ", %s", flag(values.at[axis]));
    differ |= (values.at[axis] != 0) != (values.at[0] != 0);
  }
  return differ ? tec_format(element->model->arena, "[%s]", text->str) : flag(values.at[0]);
}

static void connect_inputs(Element *element) {
  for (size_t i = 0; i < element->inputs.count; i++)
    tec_cosivina_connect(element, tec_cosivina_signal(element, i), element->name, element->size);
}

// Stimuli and noise are what users vary, so their strengths become parameters of the spec.
static const char *strength(Element *element) {
  CosivinaModel *model = element->model;
  const char *name =
      tec_cosivina_name(model, tec_format(model->arena, "%s amplitude", element->name));
  g_string_append_printf(model->params, "  %s: %s\n", name, number(element, "amplitude"));
  if (!(element->class->traits & COSIVINA_TIMED)) return tec_format(model->arena, "$%s", name);
  CosivinaNumbers times = tec_cosivina_numbers(element, "onTimes");
  if (times.count % 2) tec_cosivina_error(element, "needs pairs of times in `onTimes`");
  g_autoptr(GString) spans = g_string_new(times.count ? "" : "false");
  // cosivina advances its clock before the step.
  for (size_t i = 0; i + 1 < times.count; i += 2) {
    g_string_append_printf(spans, "%s%s <= t + dt <= %s", i ? " or " : "",
                           text_of(element, times.items[i] - model->start),
                           text_of(element, times.items[i + 1] - model->start));
  }
  return tec_format(model->arena, "$%s*(%s)", name, spans->str);
}

static void write_field(Element *element) {
  enum { MOST_SITES_EVERY_STEP = 1000 };
  tec_cosivina_block(element, "field, shape: %s, origin: 1, tau: %s, resting_level: %s, beta: %s",
                     shape_of(element), number(element, "tau"), number(element, "h"),
                     number(element, "beta"));
  connect_inputs(element);
  bool is_large = tec_shape_size(tec_cosivina_shape(element->size)) > MOST_SITES_EVERY_STEP;
  g_string_append_printf(
      element->model->probes,
      is_large ? "  %s: {from: %s.activation, every: 10*%s}\n" : "  %s: %s.activation\n",
      element->name, element->name, text_of(element, element->model->dt));
}

static void write_stimulus(Element *element) {
  const char *amplitude = strength(element);
  bool normalised = tec_cosivina_number(element, "normalized", 0) != 0;
  tec_cosivina_block(
      element, "bump, shape: %s, origin: 1, circular: %s, centre: %s, sigma: %s, amplitude: %s%s",
      shape_of(element), flags(element, per_axis(element, "circular", 1)),
      list(element, per_axis(element, "position", REQUIRED)),
      list(element, per_axis(element, "sigma", REQUIRED)), amplitude,
      normalised ? ", normalised: true" : "");
}

static void write_boost(Element *element) {
  tec_cosivina_block(element, "source, value: %s", strength(element));
}

static void write_noise(Element *element) {
  tec_cosivina_block(element, "noise, size: %s, intensity: %s", shape_of(element),
                     strength(element));
}

// A parameter that is a matrix of the element's size, as its rows or its columns.
static const char *matrix(Element *element, const char *key, bool by_columns) {
  TecArena *arena = element->model->arena;
  CosivinaNumbers values = tec_cosivina_numbers(element, key);
  const size_t *lengths = element->size.lengths;
  if (lengths[2] > 1 || values.count != lengths[0] * lengths[1]) {
    tec_cosivina_error(element, "needs a matrix of its `size` in `%s`", key);
    return "";
  }
  if (!by_columns && rank_of(element) == 1)
    return tec_cosivina_list(arena, values.items, values.count);
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < lengths[by_columns]; i++) {
    g_string_append(text, i ? "],\n    [" : "");
    for (size_t j = 0; j < lengths[!by_columns]; j++) {
      double value = values.items[by_columns ? j * lengths[1] + i : i * lengths[1] + j];
      g_string_append_printf(text, "%s%s", j ? ", " : "", tec_number_text(value).text);
    }
  }
  return tec_format(arena, "[\n    [%s]]", text->str);
}

static void write_pattern(Element *element) {
  tec_cosivina_block(element, "source, value: %s", matrix(element, "pattern", false));
}

static void write_weights(Element *element) {
  tec_cosivina_block(element, "transform, matrix: %s", matrix(element, "weights", true));
  tec_cosivina_connect(element, tec_cosivina_signal(element, 0), element->name,
                       COSIVINA_ROW(element->size.lengths[0]));
}

typedef struct {
  const char *amplitude;
  PerAxis sigma;
  bool is_on;
} Gaussian;

static Gaussian read_gaussian(Element *element, const char *suffix, double sign) {
  TecArena *arena = element->model->arena;
  double amplitude =
      tec_cosivina_number(element, tec_format(arena, "amplitude%s", suffix), REQUIRED);
  return (Gaussian){text_of(element, sign * amplitude + 0.0),
                    per_axis(element, tec_format(arena, "sigma%s", suffix), REQUIRED),
                    amplitude != 0};
}

// KernelFFT pads a bounded axis into a ring, and normalises over all of that. Where a Gaussian
// reaches past the field, its amplitude takes the ratio of the two sums.
static void account_for_padding(Element *element, Gaussian gaussians[2], PerAxis circular,
                                bool normalised) {
  enum { NEGLIGIBLE_WIDTHS = 8 };
  double factor = tec_cosivina_number(element, "paddingFactor", 5);
  TecShape shape = tec_cosivina_shape(element->size);
  for (size_t axis = 0; axis < shape.rank; axis++) {
    if (circular.at[axis] != 0) continue;
    if (2 * factor < NEGLIGIBLE_WIDTHS)
      tec_cosivina_error(element, "has a `paddingFactor` below 4, so it leaks round the border");
    double sites = (double)shape.axes[axis];
    double ring = sites + 2 * factor *
                              fmax(gaussians[0].is_on * gaussians[0].sigma.at[axis],
                                   gaussians[1].is_on * gaussians[1].sigma.at[axis]);
    for (Gaussian *each = gaussians; normalised && each < gaussians + 2; each++) {
      if (!each->is_on || NEGLIGIBLE_WIDTHS * each->sigma.at[axis] < sites) continue;
      const char *sigma = text_of(element, each->sigma.at[axis]);
      each->amplitude = tec_format(
          element->model->arena,
          "%s*sum(exp(-((range(%s) - %s)/%s)^2/2))/sum(exp(-((range(%s) - %s)/%s)^2/2))",
          each->amplitude, text_of(element, 2 * sites - 1), text_of(element, sites - 1), sigma,
          text_of(element, floor(ring)), text_of(element, floor(ring / 2)), sigma);
    }
  }
}

static void write_kernel(Element *element) {
  bool inhibits = element->class->traits & COSIVINA_INHIBITS;
  bool is_spectral = element->class->rank == 0;
  Gaussian gaussians[2] = {read_gaussian(element, inhibits ? "Exc" : "", 1)};
  if (inhibits) gaussians[1] = read_gaussian(element, "Inh", -1);
  PerAxis circular = per_axis(element, "circular", 1);
  bool normalised = tec_cosivina_number(element, "normalized", 1) != 0;
  // KernelFFT cuts nothing off, and nothing is left to cut at nine widths.
  double cutoff = is_spectral ? 9 : tec_cosivina_number(element, "cutoffFactor", 5);
  if (is_spectral) account_for_padding(element, gaussians, circular, normalised);
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < (inhibits ? 2 : 1); i++) {
    g_string_append_printf(text, "%s{amplitude: %s, sigma: %s}", i ? ", " : "",
                           gaussians[i].amplitude, list(element, gaussians[i].sigma));
  }
  g_string_append_c(text, ']');
  if (element->class->traits & COSIVINA_GLOBAL)
    g_string_append_printf(text, ", global: %s", number(element, "amplitudeGlobal"));
  if (!normalised) g_string_append(text, ", normalised: false");
  if (cutoff != 5) g_string_append_printf(text, ", cutoff: %s", text_of(element, cutoff));
  tec_cosivina_block(element, "kernel, circular: %s, gaussians: [%s", flags(element, circular),
                     text->str);
  connect_inputs(element);
}

static void write_sum(Element *element) {
  tec_cosivina_block(element, "sum, size: %s", shape_of(element));
  connect_inputs(element);
}

static void write_scale(Element *element) {
  tec_cosivina_block(element, "gain, weight: %s", number(element, "amplitude"));
  connect_inputs(element);
}

static void write_function(Element *element, const char *inputs, const char *value) {
  tec_cosivina_block(element, "function, size: %s%s, value: \"%s\"", shape_of(element), inputs,
                     value);
}

static void write_sigmoid(Element *element) {
  write_function(element, "",
                 tec_format(element->model->arena, "sigmoid(%s*(x - %s))", number(element, "beta"),
                            number(element, "threshold")));
  connect_inputs(element);
}

static void write_rectification(Element *element) {
  write_function(element, "", "relu(x)");
  connect_inputs(element);
}

static void write_product(Element *element) {
  write_function(element, ", inputs: [a, b]", "a*b");
  for (size_t i = 0; i < 2; i++) {
    const char *port = tec_format(element->model->arena, "%s.%c", element->name, "ab"[i]);
    tec_cosivina_connect(element, tec_cosivina_signal(element, i), port, element->size);
  }
}

static void write_trace(Element *element) {
  CosivinaModel *model = element->model;
  if (model->dt != 1) tec_cosivina_error(element, "can be imported only with a `deltaT` of 1");
  const char *active = tec_format(model->arena, "x > %s", number(element, "threshold"));
  write_function(element, ", inputs: [x, m]",
                 tec_format(model->arena, "m + any(%s)*if(%s, (x - m)/%s, -m/%s)", active, active,
                            number(element, "tauBuild"), number(element, "tauDecay")));
  connect_inputs(element);
  tec_cosivina_connect(element, (CosivinaSignal){element->name, ", delay: 1", element->size},
                       tec_format(model->arena, "%s.m", element->name), element->size);
}

// The same values as `size`, if the signal differs from that only in dimensions of length 1.
static CosivinaSignal reshaped(CosivinaSignal signal, CosivinaSize size) {
  if (tec_shape_equal(tec_cosivina_shape(signal.size), tec_cosivina_shape(size)))
    signal.size = size;
  return signal;
}

static CosivinaSize transposed(CosivinaSize size) {
  return (CosivinaSize){{size.lengths[1], size.lengths[0], 1}};
}

static void write_transpose(Element *element) {
  write_function(element, "", rank_of(element) == 1 ? "x" : "transpose(x)");
  tec_cosivina_connect(element, tec_cosivina_signal(element, 0), element->name,
                       transposed(element->size));
}

static void write_expansion(Element *element) {
  double dimension = tec_cosivina_number(element, "expandDimension", REQUIRED);
  if (dimension != 1 && dimension != 2)
    tec_cosivina_error(element, "needs an `expandDimension` of 1 or 2");
  CosivinaSize line = element->size;
  line.lengths[dimension == 2] = 1;
  tec_cosivina_block(element, "sum, size: %s", shape_of(element));
  tec_cosivina_connect(element, reshaped(tec_cosivina_signal(element, 0), line), element->name,
                       element->size);
}

// Whether a result with two axes has them swapped.
static bool swaps_axes(Element *element) {
  if (!json_object_get(element->unread, "dimensionOrder")) return false;
  CosivinaNumbers order = tec_cosivina_numbers(element, "dimensionOrder");
  return rank_of(element) > 1 && order.count > 0 && order.items[0] != 1;
}

static void write_projection(Element *element) {
  TecArena *arena = element->model->arena;
  CosivinaSignal signal = tec_cosivina_signal(element, 0);
  bool summed[COSIVINA_DIMENSIONS] = {0};
  TEC_EACH(dimension, tec_cosivina_numbers(element, "sumDimensions")) {
    if (*dimension == 1 || *dimension == 2 || *dimension == 3) {
      summed[(size_t)*dimension - 1] = true;
    } else {
      tec_cosivina_error(element, "sums over dimension %g, but there are three", *dimension);
    }
  }
  const char *axes = tec_cosivina_axes(arena, signal.size, summed);
  if (axes) signal.keys = tec_format(arena, ", sum_over: %s%s", axes, signal.keys);
  for (size_t i = 0; i < COSIVINA_DIMENSIONS; i++) {
    if (summed[i]) signal.size.lengths[i] = 1;
  }
  const char *amplitude = number(element, "amplitude");
  bool swaps = swaps_axes(element);
  CosivinaSize size = swaps ? transposed(element->size) : element->size;
  write_function(element, "", tec_format(arena, swaps ? "%s*transpose(x)" : "%s*x", amplitude));
  signal = reshaped(signal, size);
  if (memcmp(&signal.size, &size, sizeof size) != 0) {
    tec_cosivina_error(element, "has a `size` that differs from that of its sum");
    return;
  }
  tec_cosivina_connect(element, signal, element->name, size);
}

// Its sums are written when something reads them.
static void write_nothing(G_GNUC_UNUSED Element *element) {}

static void write_probe(Element *element) {
  json_object_clear(element->unread);
  // A probe of a field's state needs no `next`: its sample at t is what cosivina stores at t.
  const CosivinaInput *input = element->inputs.items;
  const char *address = tec_cosivina_signal(element, 0).address;
  if (input->element->class->traits & COSIVINA_FIELD && strcmp(input->component, "h") != 0) {
    address = tec_format(element->model->arena, "%s.%s", input->element->name,
                         strcmp(input->component, "output") == 0 ? "out" : "activation");
  }
  g_string_append_printf(element->model->probes, "  %s: %s\n", element->name, address);
}

#define HAT COSIVINA_INHIBITS
#define LATERAL (COSIVINA_INHIBITS | COSIVINA_GLOBAL | COSIVINA_SUMS)

static const CosivinaClass CLASSES[] = {
    {"NeuralField", write_field, COSIVINA_ANY_NUMBER, 0, COSIVINA_FIELD},
    {"GaussStimulus1D", write_stimulus, 0, 1, COSIVINA_CONSTANT},
    {"GaussStimulus2D", write_stimulus, 0, 2, COSIVINA_CONSTANT},
    {"GaussStimulus3D", write_stimulus, 0, 3, COSIVINA_CONSTANT},
    {"TimedGaussStimulus1D", write_stimulus, 0, 1, COSIVINA_TIMED},
    {"TimedGaussStimulus2D", write_stimulus, 0, 2, COSIVINA_TIMED},
    {"BoostStimulus", write_boost, 0, 0, COSIVINA_CONSTANT | COSIVINA_SCALAR},
    {"TimedBoost", write_boost, 0, 0, COSIVINA_TIMED | COSIVINA_SCALAR},
    {"CustomStimulus", write_pattern, 0, 0, COSIVINA_CONSTANT},
    {"NormalNoise", write_noise, 0},
    {"GaussKernel1D", write_kernel, 1, 1},
    {"GaussKernel2D", write_kernel, 1, 2},
    {"GaussKernel3D", write_kernel, 1, 3},
    {"MexicanHatKernel1D", write_kernel, 1, 1, HAT},
    {"MexicanHatKernel2D", write_kernel, 1, 2, HAT},
    {"MexicanHatKernel3D", write_kernel, 1, 3, HAT},
    {"LateralInteractions1D", write_kernel, 1, 1, LATERAL},
    {"LateralInteractions2D", write_kernel, 1, 2, LATERAL},
    {"LateralInteractions3D", write_kernel, 1, 3, LATERAL},
    {"KernelFFT", write_kernel, 1, 0, COSIVINA_INHIBITS | COSIVINA_GLOBAL},
    {"WeightMatrix", write_weights, 1, 0, COSIVINA_MATRIX},
    {"SumInputs", write_sum, COSIVINA_ANY_NUMBER},
    {"ScaleInput", write_scale, 1},
    {"Sigmoid", write_sigmoid, 1},
    {"HalfWaveRectification", write_rectification, 1},
    {"PointwiseProduct", write_product, 2},
    {"MemoryTrace", write_trace, 1},
    {"Transpose", write_transpose, 1},
    {"ExpandDimension2D", write_expansion, 1, 2},
    {"SumDimension", write_projection, 1},
    {"SumAllDimensions", write_nothing, 1, 0, COSIVINA_SUMS | COSIVINA_SILENT},
    {"History", write_probe, 1, 0, COSIVINA_SILENT},
    {"RunningHistory", write_probe, 1, 0, COSIVINA_SILENT},
};

const CosivinaClass *tec_cosivina_class(const char *name) {
  for (size_t i = 0; i < TEC_COUNT(CLASSES); i++) {
    if (strcmp(CLASSES[i].name, name) == 0) return &CLASSES[i];
  }
  return NULL;
}
