// Cases recorded from Brian2. Its step k, counted from 1, ends at k dt, which is a spike's time
// here.
#include <math.h>

#include "support/harness.h"

typedef struct {
  const char *file;
  void (*check)(json_t *given, json_t *expected);
} Case;

static void each_run_matches(const void *data) {
  const Case *self = data;
  g_autoptr(json_t) root = load_reference(self->file);
  size_t position = 0;
  json_t *run = NULL;
  json_array_foreach(json_object_get(root, "runs"), position, run) {
    self->check(json_object_get(run, "given"), json_object_get(run, "expected"));
  }
  g_assert_cmpuint(position, >, 0);
}

// `text` with each <key> replaced by that value of `given`.
static char *filled(const char *text, json_t *given) {
  g_auto(GStrv) pieces = g_strsplit_set(text, "<>", -1);
  GString *spec = g_string_new("");
  for (size_t i = 0; pieces[i]; i++)
    g_string_append(spec, i % 2 ? yaml_of(given, pieces[i]) : pieces[i]);
  return g_string_free(spec, FALSE);
}

static Result *run_filled(const char *text, json_t *given, const char *setting) {
  g_autofree char *spec = filled(text, given);
  Result *result = try_spec(spec, (Trial){.settings = (const char *const[]){setting, NULL}});
  assert_finished(result);
  return result;
}

static void assert_steps(Trace spikes, size_t cell, const json_t *steps, double dt_ms) {
  size_t seen = 0;
  for (size_t row = 0; row < spikes.rows; row++) {
    if (value_at(spikes, row, 0) != (double)cell) continue;
    assert_close(time_at(spikes, row) * 1000 / dt_ms,
                 json_number_value(json_array_get(steps, seen++)), 1e-6);
  }
  g_assert_cmpuint(seen, ==, json_array_size(steps));
}

static void check_one_cell(const char *block, json_t *given, json_t *expected) {
  static const char *const ADAPTIVE[] = {"method=rkf45", "method=rkck", "method=rk8pd"};
  g_autofree char *spec = g_strconcat(
      "params: {method: euler}\nrun: {duration: <duration_ms> ms, dt: <euler_dt_ms> ms}\n"
      "blocks: {cell: {method: $method, ",
      block, "}}\nprobes:\n  spikes: cell\n", NULL);
  g_autoptr(Result) euler = run_filled(spec, given, NULL);
  assert_steps(trace(euler, "spikes"), 0, json_object_get(expected, "euler_spike_steps"),
               number_of(given, "euler_dt_ms"));
  g_autofree char *timed = g_strconcat(
      spec, "  times: {from: cell.cells.spike_time, when: cell.cells.activity}\n", NULL);
  const json_t *times = json_object_get(expected, "spike_times_ms");
  for (size_t k = 0; k < G_N_ELEMENTS(ADAPTIVE); k++) {
    g_autoptr(Result) located = run_filled(timed, given, ADAPTIVE[k]);
    Trace found = trace(located, "times");
    g_assert_cmpuint(found.rows, ==, json_array_size(times));
    for (size_t i = 0; i < found.rows; i++)
      assert_close(1000 * value_at(found, i, 0), json_number_value(json_array_get(times, i)), 0.02);
  }
}

static void check_izhikevich(json_t *given, json_t *expected) {
  check_one_cell(
      "type: izhikevich, a: <a>, b: <b>, c: <c>, d: <d>, bias: <i>, peak: <v_peak>, v: <v0>, u: "
      "<u0>",
      given, expected);
}

static void check_adex(json_t *given, json_t *expected) {
  assert_close(number_of(given, "w0_pA"), 0, 0);
  check_one_cell(
      "type: adex, capacitance: <c_pF>, g_leak: <g_leak_nS>, rest: <e_leak_mV>, threshold: "
      "<v_t_mV>, "
      "slope: <delta_t_mV>, a: <a_nS>, tau_w: <tau_w_ms> ms, b: <b_pA>, reset: <v_reset_mV>, bias: "
      "<i_pA>, "
      "peak: <v_peak_mV>, v: <v0_mV>",
      given, expected);
}

// Adds `name`_at and `name`_of, the steps and cells of the lists under `name`.
static void flatten_trains(json_t *given, const char *name) {
  json_t *steps = json_array();
  json_t *cells = json_array();
  size_t cell = 0;
  json_t *train = NULL;
  json_array_foreach(json_object_get(given, name), cell, train) {
    json_array_extend(steps, train);
    while (json_array_size(cells) < json_array_size(steps))
      json_array_append_new(cells, json_integer((json_int_t)cell));
  }
  g_autofree char *at = g_strconcat(name, "_at", NULL);
  g_autofree char *of = g_strconcat(name, "_of", NULL);
  json_object_set_new(given, at, steps);
  json_object_set_new(given, of, cells);
  json_object_set_new(given, "count", json_integer((json_int_t)cell));
}

static void check_stdp(json_t *given, json_t *expected) {
  static const char SPEC[] =
      "run: {duration: <n_steps> * <dt_ms> ms, dt: <dt_ms> ms}\n"
      "blocks:\n"
      "  pre: {type: spike_times, count: <count>, cells: <pre_steps_of>, times: \"<pre_steps_at> * "
      "<dt_ms> ms\"}\n"
      "  post: {type: spike_times, count: <count>, cells: <post_steps_of>, times: "
      "\"<post_steps_at> * <dt_ms> ms\"}\n"
      "  sink: {type: sum, size: <count>}\n"
      "  built_in: {type: stdp, a_plus: <a_plus>, a_minus: <a_minus>, tau_plus: <tau_plus_ms> ms,\n"
      "             tau_minus: <tau_minus_ms> ms, bounds: [<w_min>, <w_max>]}\n"
      "  written: {type: plasticity, traces: {x: <tau_plus_ms> ms, y: <tau_minus_ms> ms}, bounds: "
      "[<w_min>, <w_max>],\n"
      "            on_pre: x += <a_plus>; w -= y, on_post: y += <a_minus>; w += x}\n"
      "connections:\n"
      "  - {name: a, from: pre, to: sink, wiring: one_to_one, weight: <w0>, delay: "
      "<pre_delay_steps> * <dt_ms> ms, learn: built_in}\n"
      "  - {name: b, from: pre, to: sink, wiring: one_to_one, weight: <w0>, delay: "
      "<pre_delay_steps> * <dt_ms> ms, learn: written}\n"
      "  - {from: post, to: built_in.post}\n  - {from: post, to: written.post}\n"
      "probes: {a: {from: a.weights, every: <n_steps> * <dt_ms> ms}, b: {from: b.weights, every: "
      "<n_steps> * <dt_ms> ms}}\n";
  flatten_trains(given, "pre_steps");
  flatten_trains(given, "post_steps");
  g_autoptr(Result) result = run_filled(SPEC, given, NULL);
  const json_t *weights = json_object_get(expected, "w_final");
  size_t count = json_array_size(weights);
  for (size_t i = 0; i < 2 * count; i++) {
    assert_close(value_at(trace(result, i < count ? "a" : "b"), 1, i % count * (count + 1)),
                 json_number_value(json_array_get(weights, i % count)), 1e-9);
  }
}

#define CUBA_CELLS                                                                                 \
  "type: lif, count: <n_exc> + <n_inh>, tau: <tau_m_ms> ms, tau_exc: <tau_e_ms> ms, tau_inh: "     \
  "<tau_i_ms> ms, "                                                                                \
  "rest: <e_leak_mV>, threshold: <v_thresh_mV>, reset: <v_reset_mV>, refractory: <refractory_ms> " \
  "ms"

static void check_cuba_small(json_t *given, json_t *expected) {
  g_autoptr(Result) result = run_filled(
      "params: {wiring: {sources: <source>, targets: <target>}, delays: \"<delay_steps> * <dt_ms> "
      "ms\", inhibits: \"floor(i / <n_exc>)\"}\n"
      "run: {duration: <n_steps> * <dt_ms> ms, dt: <dt_ms> ms}\n"
      "blocks: {net: {" CUBA_CELLS
      ", v: <v0_mV>}}\n"
      "connections:\n"
      "  - {from: net, to: net.exc, wiring: $wiring, delay: $delays, weight: <w_exc_mV> * (1 - "
      "$inhibits)}\n"
      "  - {from: net, to: net.inh, wiring: $wiring, delay: $delays, weight: <w_inh_mV> * "
      "$inhibits}\n"
      "probes: {spikes: net, v: {from: net.v, every: <n_steps> * <dt_ms> ms}}\n",
      given, NULL);
  size_t cell = 0;
  json_t *voltage = NULL;
  json_array_foreach(json_object_get(expected, "v_final_mV"), cell, voltage) {
    assert_steps(trace(result, "spikes"), cell,
                 json_array_get(json_object_get(expected, "spike_steps"), cell),
                 number_of(given, "dt_ms"));
    assert_close(value_at(trace(result, "v"), 1, cell), json_number_value(voltage), 1e-7);
  }
}

static void check_network(const char *cells, const char *unit, json_t *given, json_t *expected) {
  g_autofree char *spec = g_strdup_printf(
      "run: {duration: <duration_ms> ms, dt: <dt_ms> ms}\nblocks: {net: {%s}}\n"
      "connections:\n"
      "  - {from: \"net[:<n_exc>]\", to: net.exc, wiring: {probability: <p_connect>}, weight: "
      "<w_exc_%s>}\n"
      "  - {from: \"net[<n_exc>:]\", to: net.inh, wiring: {probability: <p_connect>}, weight: "
      "<w_inh_%s>}\n"
      "probes: {spikes: {from: net, store: false}}\n"
      "metrics:\n  mean_rate_hz: {type: firing_rate, of: spikes, after: <discard_ms> ms}\n"
      "  mean_isi_cv: {type: interval_cv, of: spikes, after: <discard_ms> ms}\n"
      "  silent_fraction: {type: silent_fraction, of: spikes, after: <discard_ms> ms}\n",
      cells, unit, unit);
  g_autoptr(Result) result = run_filled(spec, given, NULL);
  const char *name = NULL;
  json_t *spread = NULL;
  json_object_foreach(expected, name, spread) {
    if (json_is_object(spread))
      assert_close(metric(result, name), number_of(spread, "mean"), 4 * number_of(spread, "sd"));
  }
}

static void check_cuba(json_t *given, json_t *expected) {
  check_network(CUBA_CELLS ", v: \"uniform(<v0_uniform_mV>[0], <v0_uniform_mV>[1])\"", "mV", given,
                expected);
}

// The module's defaults are the benchmark's constants.
static void check_cobahh(json_t *given, json_t *expected) {
  check_network(
      "type: hodgkin_huxley, count: <n_exc> + <n_inh>, v: \"normal(<v0_normal_mV>[0], "
      "<v0_normal_mV>[1])\", "
      "exc: \"normal(<ge0_normal_nS>[0], <ge0_normal_nS>[1])\", inh: \"normal(<gi0_normal_nS>[0], "
      "<gi0_normal_nS>[1])\"",
      "nS", given, expected);
}

int main(int argc, char **argv) {
  static const Case CASES[] = {
      {"izhikevich", check_izhikevich}, {"adex", check_adex}, {"stdp", check_stdp},
      {"cuba_small", check_cuba_small}, {"cuba", check_cuba}, {"cobahh", check_cobahh}};
  start_tests(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *title = g_strconcat("/", CASES[i].file, NULL);
    g_test_add_data_func(title, &CASES[i], each_run_matches);
  }
  return g_test_run();
}
