// Activations from cosivina, and Amari's closed form for the width of a peak.
#include <math.h>

#include "support/rows.h"

static double element_or(const json_t *list, size_t index, double otherwise) {
  const json_t *value = json_array_get(list, index);
  return json_is_number(value) ? json_number_value(value) : otherwise;
}

static void add_stimulus(GString *blocks, GString *links, json_t *stimulus) {
  const char *name = text_of(stimulus, "name");
  g_string_append_printf(blocks, "  %s: {type: bump, centre: [", name);
  const json_t *centre = json_object_get(stimulus, "centre");
  for (size_t axis = 0; axis < json_array_size(centre); axis++)
    g_string_append_printf(blocks, "%g, ", element_or(centre, axis, 0));
  g_string_append(blocks, "], sigma: [");
  for (size_t axis = 0; axis < json_array_size(centre); axis++) {
    g_string_append_printf(blocks, "%g, ",
                           element_or(json_object_get(stimulus, "sigma"), axis, INFINITY));
  }
  g_string_append(blocks, "], amplitude: \"");
  const json_t *change = NULL;
  double before = 0;
  EACH_IN(change, stimulus, "amplitude_schedule") {
    g_string_append_printf(blocks, "+ %.17g*(step >= %g)", element_or(change, 1, 0) - before,
                           element_or(change, 0, 0));
    before = element_or(change, 1, 0);
  }
  g_string_append(blocks, "\"}\n");
  g_string_append_printf(links, "  - {from: %s, to: %s}\n", name, text_of(stimulus, "to"));
}

static void add_coupling(GString *links, json_t *coupling, const char *method) {
  g_string_append_printf(
      links,
      "  - {from: %s, to: %s, kernel: {gaussians: %s, global: %g, normalised: %s, cutoff: %g, "
      "method: %s}",
      text_of(coupling, "source"), text_of(coupling, "to"), yaml_of(coupling, "gaussians"),
      number_of(coupling, "global_weight"), yaml_of(coupling, "normalised"),
      number_of(coupling, "cutoff"), method);
  if (json_object_get(coupling, "sum_axis"))
    g_string_append_printf(links, ", sum_over: %g", number_of(coupling, "sum_axis"));
  if (json_object_get(coupling, "ridge_axis"))
    g_string_append_printf(links, ", ridge: %g", number_of(coupling, "ridge_axis"));
  g_string_append(links, "}\n");
}

static void add_trace(GString *blocks, GString *links, json_t *memory) {
  const char *name = text_of(memory, "name");
  const char *field = text_of(memory, "field");
  g_string_append_printf(blocks, "  %s: {type: memory_trace, rule: %s, tau: %g, ", name,
                         text_of(memory, "rule"), number_of(memory, "tau"));
  g_string_append_printf(links, "  - {from: %s, to: %s, weight: %g}\n  - {from: %s, to: %s", name,
                         field, number_of(memory, "feedback"), field, name);
  if (json_object_get(memory, "sigma")) {
    g_string_append_printf(blocks, "gated: false, sigma: %s}\n", yaml_of(memory, "sigma"));
    g_string_append_printf(links, ", weight: %g", number_of(memory, "amplitude"));
  } else {
    g_string_append_printf(blocks, "build: %g, decay: %g}\n", number_of(memory, "lambda_build"),
                           number_of(memory, "lambda_decay"));
  }
  g_string_append(links, "}\n");
}

static Result *run_case(json_t *reference, const char *method) {
  g_autoptr(GString) blocks = g_string_new("");
  g_autoptr(GString) links = g_string_new("");
  g_autoptr(GString) probes = g_string_new("");
  json_t *item = NULL;
  EACH_IN(item, reference, "fields") {
    const char *name = text_of(item, "name");
    g_string_append_printf(
        blocks,
        "  %s: {type: field, shape: %s, tau: %g, resting_level: %g, beta: %g, circular: %s}\n",
        name, yaml_of(item, "shape"), number_of(item, "tau"), number_of(item, "h"),
        number_of(item, "beta"), yaml_of(item, "circular"));
    g_string_append_printf(probes, "  %s: %s.activation\n", name, name);
  }
  EACH_IN(item, reference, "stimuli") add_stimulus(blocks, links, item);
  EACH_IN(item, reference, "couplings") add_coupling(links, item, method);
  EACH_IN(item, reference, "traces") {
    add_trace(blocks, links, item);
    g_string_append_printf(probes, "  %s: %s\n", text_of(item, "name"), text_of(item, "name"));
  }
  double dt = number_of(reference, "dt");
  return run_spec("run: {duration: %g, dt: %g}\nblocks:\n%sconnections:\n%sprobes:\n%s",
                  dt * number_of(reference, "steps"), dt, blocks->str, links->str, probes->str);
}

static void matches_cosivina(const void *name) {
  static const char *const METHODS[] = {"auto", "separable", "fft"};
  g_autoptr(json_t) reference = load_reference(name);
  double tolerance = number_of(json_object_get(reference, "tolerance"), "abs_float64");
  for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
    g_autoptr(Result) result = run_case(reference, METHODS[i]);
    const json_t *expected = NULL;
    EACH_IN(expected, reference, "expected") {
      assert_row(result, text_of(expected, "block"), expected, tolerance);
    }
  }
}

// The distance between the interpolated zero crossings, in sites.
static double peak_width(Trace activation) {
  double width = 0;
  for (size_t i = 0; i + 1 < activation.width; i++) {
    double left = value_at(activation, 1, i);
    double right = value_at(activation, 1, i + 1);
    width += (fmax(left, 0) + fmax(right, 0)) / (fabs(left) + fabs(right));
  }
  return width;
}

static void a_peak_settles_at_amaris_width(void) {
  g_autoptr(json_t) reference = load_reference("field_amari_bump");
  const json_t *kernel = json_object_get(reference, "kernel");
  const json_t *grid = json_object_get(reference, "simulation");
  double dx = number_of(grid, "dx");
  const json_t *start = NULL;
  EACH_IN(start, reference, "runs") {
    g_autoptr(Result) result = run_spec(
        "params: {n: %g, dx: %g, h: %g, end: %g}\n"
        "run: {duration: $end, dt: %g}\n"
        "blocks:\n"
        "  u: {type: field, shape: $n, spacing: $dx, tau: %g, beta: %g, resting_level: $h,\n"
        "      initial: 'if(abs(range($n) - $n/2)*$dx < %g/2, 1, $h)'}\n"
        "connections:\n"
        "  - {from: u, to: u, weight: $dx, kernel: {normalised: false, cutoff: 100,\n"
        "     gaussians: [{amplitude: %g, sigma: %g}, {amplitude: -%g, sigma: %g}]}}\n"
        "probes: {u: {from: u.activation, every: $end}}\n"
        "metrics: {height: {type: max, of: u, after: 1}}",
        number_of(grid, "sites"), dx, number_of(reference, "h"),
        number_of(grid, "steps") * number_of(grid, "dt"), number_of(grid, "dt"),
        number_of(grid, "tau"), number_of(grid, "beta"), number_of(start, "initial_width"),
        number_of(kernel, "A"), number_of(kernel, "sigma_exc"), number_of(kernel, "B"),
        number_of(kernel, "sigma_inh"));
    double width = dx * peak_width(trace(result, "u"));
    g_test_message("width %.5f", width);
    assert_close(width, number_of(start, "expected_width"),
                 number_of(json_object_get(reference, "tolerance"), "abs_width"));
    if (width > 0)
      assert_close(metric(result, "height"), number_of(reference, "stable_peak_activation"), 0.02);
  }
}

int main(int argc, char **argv) {
  static const char *const CASES[] = {
      "field_detection_hysteresis", "field_selection",        "field_working_memory",
      "field_bounded_field",        "field_two_layer",        "field_ridge_2d",
      "field_trace_linear",         "field_trace_build_decay"};
  start_tests(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strconcat("/matches_cosivina/", CASES[i], NULL);
    g_test_add_data_func(path, CASES[i], matches_cosivina);
  }
  ADD_TEST(a_peak_settles_at_amaris_width);
  return g_test_run();
}
