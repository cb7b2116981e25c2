#include <math.h>

#include "support/harness.h"

static const char *const METHODS[] = {"exact", "exponential_euler", "euler", "rk4", "rkf45"};

static double last(const Result *result, const char *probe, size_t column) {
  Trace values = trace(result, probe);
  return value_at(values, values.rows - 1, column);
}

static void a_cell_always_over_threshold_fires_once_per_refractory_period(void) {
  for (size_t k = 0; k < G_N_ELEMENTS(METHODS); k++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 100 ms, dt: 0.1 ms}\n"
        "blocks: {c: {type: neurons, equations: dv/dt = 0, threshold: v > -1, refractory: 1 ms, "
        "method: %s}}\n"
        "probes: {spikes: c}\n",
        METHODS[k]);
    Trace spikes = trace(result, "spikes");
    g_assert_cmpuint(spikes.rows, ==, 100);
    for (size_t i = 0; i < spikes.rows; i++)
      assert_close(time_at(spikes, i), 1e-4 * (double)(1 + 10 * i), 1e-12);
  }
}

// More cells than one shard holds, resting for periods in no order.
static void each_cell_keeps_its_own_refractory_period(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 60}\n"
      "blocks: {c: {type: neurons, count: 1031, parameters: {period: 1 + range(1031)*7 %% 13}, "
      "equations: dv/dt = 1,\n"
      "  threshold: v > -1, reset: v = period, refractory: {duration: period, hold: [v]}}}\n"
      "probes: {spikes: c, v: c.v}\n");
  Trace spikes = trace(result, "spikes");
  size_t row = 0;
  for (size_t step = 0; step < 60; step++) {
    for (size_t cell = 0; cell < 1031; cell++) {
      size_t period = 1 + cell * 7 % 13;
      assert_close(value_at(trace(result, "v"), step + 1, cell), (double)period, 0);
      if (step % period != 0) continue;
      assert_close(time_at(spikes, row), (double)step + 1, 0);
      assert_close(value_at(spikes, row++, 0), (double)cell, 0);
    }
  }
  g_assert_cmpuint(row, ==, spikes.rows);
}

static void exact_integration_takes_equal_time_constants(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 10 ms, dt: 0.1 ms}\n"
      "blocks:\n"
      "  same: &cell {type: neurons, method: exact, parameters: {tau: 10 ms}, initial: {s: 1},\n"
      "    equations: [dv/dt = (s - v)/tau, ds/dt = -s/tau]}\n"
      "  each: {<<: *cell, count: 3, parameters: {tau: [10 ms, 5 ms, 0.02 ms]}}\n"
      "probes: {same: same.v, each: each.v}\n");
  assert_close(last(result, "same", 0), exp(-1), 1e-14);
  assert_close(last(result, "each", 0), exp(-1), 1e-14);
  assert_close(last(result, "each", 1), 2 * exp(-2), 1e-14);
  assert_close(value_at(trace(result, "each"), 1, 2), 5 * exp(-5), 1e-14);
}

static double error_of(const char *method, double dt) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1, dt: %g}\n"
      "blocks: {c: {type: neurons, method: %s, initial: {v: 1}, equations: dv/dt = v*cos(t)}}\n"
      "probes: {v: c.v}\n",
      dt, method);
  return fabs(last(result, "v", 0) - exp(sin(1)));
}

static void methods_converge_at_their_order(void) {
  assert_close(error_of("euler", 0.02) / error_of("euler", 0.01), 2, 0.1);
  assert_close(error_of("exponential_euler", 0.02) / error_of("exponential_euler", 0.01), 2, 0.1);
  assert_close(error_of("rk4", 0.02) / error_of("rk4", 0.01), 16, 1);
  assert_close(error_of("rk8pd", 0.5), 0, 1e-8);
}

static void adaptive_methods_locate_spikes_inside_the_step(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 50 ms, dt: 1 ms}\n"
      "blocks: {c: {type: neurons, method: rkck, equations: dv/dt = (2 - v)/(10 ms),\n"
      "  threshold: v > 1, reset: v = 0, refractory: {duration: 2.5 ms, hold: [v]}}}\n"
      "probes: {t: c.spike_time}\n");
  assert_close(last(result, "t", 0), 5 * 0.01 * log(2) + 4 * 0.0025, 1e-9);
}

// While v is held at 3, w relaxes towards 3.
static void a_held_variable_drives_others_as_a_constant(void) {
  for (size_t k = 0; k < G_N_ELEMENTS(METHODS); k++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 1.001, dt: 0.001}\n"
        "blocks: {c: {type: neurons, method: %s, equations: [dv/dt = -50*v, dw/dt = v - w], "
        "threshold: true,\n"
        "  reset: [v = 3, w = 0], refractory: {duration: 9, hold: [v]}}}\n"
        "probes: {w: c.w}\n",
        METHODS[k]);
    double time = k == 4 ? 1.001 : 1;  // an adaptive method fires at the start of the first step
    assert_close(last(result, "w", 0), 3 * (1 - exp(-time)), k == 2 ? 1e-3 : 1e-9);
  }
}

static void a_resting_cell_ignores_jumps_into_held_variables(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 6}\n"
      "blocks:\n  in: {type: spike_times, times: [1, 2, 3, 5]}\n"
      "  c: {type: neurons, equations: [dv/dt = 0, dg/dt = 0], threshold: v > 0.5, reset: v = -4, "
      "refractory: {duration: 3, hold: [v]}}\n"
      "connections:\n  - {from: in, to: c.v, wiring: one_to_one, weight: 1}\n  - {from: in, to: "
      "c.g, wiring: one_to_one, weight: 1}\n"
      "probes: {v: c.v, g: c.g}\n");
  assert_values(result, "v", 0, 1, -4, -4, -4, -3, -3);
  assert_values(result, "g", 0, 1, 2, 3, 3, 4, 4);
}

static void reset_statements_run_in_order_in_the_cells_that_fired(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks: {c: {type: neurons, count: 3, parameters: {p: [1, 2, 3]}, equations: [dv/dt = p, "
      "dw/dt = 0, twice = 2*v],\n"
      "  threshold: v > 1 and p < 3, reset: [old = v, v = 10*p, w = twice + old]}}\n"
      "probes: {v: c.v, w: c.w}\n");
  assert_values(result, "v", 0, 0, 0, 1, 20, 3);
  assert_values(result, "w", 0, 0, 0, 0, 42, 0);
}

static void noise_has_the_variance_of_a_wiener_process(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 40 ms, dt: 1 ms}\n"
      "blocks: {c: {type: neurons, count: 5000, equations: [dv/dt = 0, du/dt = 0], noise: {v: 3, "
      "u: 3}}}\n"
      "probes: {v: c.v, u: c.u}\n");
  double square = 0;
  double product = 0;
  for (size_t i = 0; i < 5000; i++) {
    square += last(result, "v", i) * last(result, "v", i) / 5000;
    product += last(result, "v", i) * last(result, "u", i) / 5000;
  }
  assert_close(square, 9 * 0.04, 0.03);
  assert_close(product, 0, 0.02);
}

static void inputs_and_phases_reach_the_equations(void) {
  g_autoptr(Result) result = run_spec(
      "params: {tau: 1}\nrun: {dt: 0.5}\n"
      "blocks:\n  drive: {type: source, value: [1, 2]}\n"
      "  c: {type: neurons, count: 2, inputs: [u], parameters: {tau: $tau}, equations: dv/dt = (u "
      "- v)/tau, method: exact}\n"
      "connections: [{from: drive, to: c}]\n"
      "phases: [{name: a, duration: 1}, {name: b, duration: 1, set: {tau: 0.25}}]\nprobes: {v: "
      "c.v}\n");
  assert_close(last(result, "v", 1), 2 * (1 - exp(-5)), 1e-14);
}

static void cells_can_read_each_other(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks: {c: {type: neurons, count: 1501, initial: {v: range(1501)}, equations: dv/dt = "
      "mean(v) - v, method: euler}}\n"
      "probes: {v: c.v}\n");
  assert_close(last(result, "v", 0), 750, 1e-9);
  assert_close(last(result, "v", 1500), 750, 1e-9);
}

static double rate_of(const char *cell) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4 s, dt: 0.05 ms}\nblocks: {c: {%s}}\nprobes: {s: c}\n"
      "metrics: {rate: {type: firing_rate, of: s, after: 1 s}}\n",
      cell);
  return metric(result, "rate");
}

static void ready_models_fire_at_the_rates_of_theory(void) {
  assert_close(rate_of("type: lif, bias: 30"), 1 / (0.002 + 0.02 * log(2)), 0.7);
  assert_close(rate_of("type: conductance_lif, bias: 20"), 1 / (0.005 + 0.02 * log(2)), 0.7);
  // In the steady state, adaptation is a current of about adaptation tau_w rate.
  double rate = rate_of("type: adaptive_lif, bias: 60, adaptation: 1");
  double drive = 60 - 0.2 * rate;
  assert_close(rate, 1 / (0.002 + 0.02 * log(drive / (drive - 15))), 1.5);
}

static void threads_give_the_same_spikes(void) {
  static const char SPEC[] =
      "run: {duration: 4 ms, dt: 0.1 ms}\n"
      "blocks:\n  net: {type: neurons, count: 37003, equations: [dv/dt = (g - v)/(2 ms), dg/dt = "
      "-g/(1 ms)], noise: {v: 5},\n"
      "    initial: {v: \"uniform(0, 1)\"}, threshold: v > 1, reset: \"v = uniform(0, 0.5)\", "
      "refractory: {duration: 0.5 ms, hold: [v]}}\n"
      "  outside: {type: poisson_input, rate: 5 kHz, weight: 0.05}\n"
      "connections:\n  - {from: outside, to: net.v}\n"
      "  - {from: net, to: net.g, wiring: {in_degree: 12}, weight: \"normal(0, 0.3)\", delay: 0.2 "
      "ms}\n"
      "probes: {spikes: net, v: {from: net.v, every: 4 ms}}\n";
  g_autoptr(Result) one = try_spec(SPEC, (Trial){.threads = 1});
  assert_finished(one);
  g_assert_cmpuint(trace(one, "spikes").rows, >, 2000);
  for (size_t threads = 2; threads <= 3; threads++) {
    g_autoptr(Result) more = try_spec(SPEC, (Trial){.threads = threads});
    assert_same_trace(trace(one, "spikes"), trace(more, "spikes"));
    assert_same_trace(trace(one, "v"), trace(more, "v"));
  }
}

static void mistakes_are_reported_where_they_stand(void) {
  static const char *const CASES[][3] = {
      {"equations: dv/dt = -v/tua\n    parameters: {tau: 1}", "6:27", "unknown name `tua`"},
      {"equations: dv/dt = -v\n    threshold: w > 1", "7:16", "unknown name `w`"},
      {"equations: [du/dt = -u, dv/dt = v^2]\n    method: exact", "6:29", "is not linear"},
      {"equations: dv/dt = sin(t) - v\n    method: exact", "6:16", "depends on the time"},
      {"equations: dv/dt = v*v\n    method: exponential_euler", "6:16", "linear in `v`"},
      {"equations: dv/dt = -v / (20 ms)", "6:16", "`dt` has none"},
      {"equations: dv/dt = v[3]", "6:26", "out of range"},
      {"equations: dv/dt = normal(0, 1)", "6:16", "use `noise`"},
      {"equations: dv/dt = -v\n    parameters: {p: [1, 2]}", "7:21", "3 values"},
      {"equations: dv/dt = -v\n    reset: v = 0", "7:12", "without a `threshold`"},
      {"equations: dv/dt = -v\n    threshold: v > 1\n    reset: vv = 0", "8:12",
       "`vv` is not a variable"},
      {"equations: dv/dt = -v\n    threshold: v > 1\n    reset: v = mean(v)", "8:12",
       "acts on one cell"},
      {"equations: dv/dt = -v\n    threshold: v > 1\n    refractory: {duration: 1, hold: [u]}",
       "8:38", "`hold` lists"},
      {"equations: dv/dt = -v\n    noise: {v: 1}\n    method: rk4", "8:13",
       "needs `method: euler`"},
      {"equations: dv/dt = -v\n    parameters: {v: 1}", NULL, "names two things"},
      {"equations: dv/dt = -v\n    threshold: 1", "7:16", "a condition, such as `v > 1`"},
      {"equations: dv/dt = -v\n    threshold: -50", "7:16", "not a level"},
      {"equations: dv/dt = -v\n    threshold: v", "7:16", "not a level"},
      {"equations: dv/dt = -v\n    threshold: top\n    parameters: {top: 1}", "7:16",
       "not a level"},
      {"equations: dv/dt = -v/0.6\n    noise: {v: 1}", "6:16", "time constant of 0.6; `dt: 0.1`"},
      {"equations: dv/dt = -v/tau\n    parameters: {tau: 2 ms}", "7:23", "`dt` has none"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\nblocks:\n  c:\n    type: neurons\n    count: 3\n    %s\n",
        CASES[i][0]);
    assert_refused(spec, CASES[i][1], CASES[i][2]);
  }
}

static void time_constants_need_a_unit_and_a_sign(void) {
  static const char *const CASES[][2] = {
      {"lif, tau: 20", "`tau` is a time and needs a unit"},
      {"adex, tau_w: 'uniform(100, 200)'", "`tau_w` is a time"},
      {"lif, count: 2, tau_exc: [5 ms, 6]", "`tau_exc` is a time"},
      {"neurons, parameters: {taum: 20}, equations: dv/dt = 1 - v/taum", "`taum` is a time"},
      {"lif, tau: -20 ms", "must be above 0"},
      {"lif, count: 2, tau: [1 ms, 0 ms]", "must be above 0"},
      {"adex, tau_exc: 0.5 ms", "`dt: 0.1 ms` would do"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec =
        g_strdup_printf("run: {duration: 1 s, dt: 1 ms}\nblocks: {c: {type: %s}}", CASES[i][0]);
    assert_refused(spec, NULL, CASES[i][1]);
  }
  g_autoptr(Result) in_its_own_units = run_spec(
      "run: {duration: 20 ms, dt: 1 ms}\nprobes: {v: c.v}\nblocks: {c: {type: neurons, "
      "parameters: {tau: 20}, initial: {v: 1}, equations: dv/dt = -v / tau / (1 ms)}}");
  assert_close(last(in_its_own_units, "v", 0), exp(-1), 1e-14);
}

// Each definition uses the one before twice.
static char *chained(int length) {
  GString *spec = g_string_new(
      "run: {duration: 1}\nprobes: {v: c.v}\nblocks:\n  c:\n    type: neurons\n    initial: {v: "
      "1}\n"
      "    parameters: {p: [0.25], q: [0.75]}\n    equations:\n      - d0 = v\n");
  for (int i = 0; i < length; i++)
    g_string_append_printf(spec, "      - d%d = p*d%d + q*d%d\n", i + 1, i, i);
  g_string_append_printf(spec, "      - dv/dt = -d%d\n", length);
  return g_string_free(spec, FALSE);
}

static void shared_definitions_are_worked_on_once(void) {
  g_autofree char *deep = chained(80);
  g_autofree char *too_deep = chained(300);
  g_autoptr(Result) result = run_spec("%s", deep);
  assert_close(last(result, "v", 0), exp(-1), 1e-14);
  assert_refused(too_deep, NULL, "nested too deeply");
}

static void a_start_value_cannot_follow_a_phase(void) {
  assert_refused(
      "run: {dt: 1 ms}\nblocks: {c: {type: lif}}\nphases: [{name: a, duration: 1 ms, set: {c.rest: "
      "-60}}]\n",
      NULL, "a phase changes `rest`");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(a_cell_always_over_threshold_fires_once_per_refractory_period);
  ADD_TEST(each_cell_keeps_its_own_refractory_period);
  ADD_TEST(exact_integration_takes_equal_time_constants);
  ADD_TEST(methods_converge_at_their_order);
  ADD_TEST(adaptive_methods_locate_spikes_inside_the_step);
  ADD_TEST(a_held_variable_drives_others_as_a_constant);
  ADD_TEST(a_resting_cell_ignores_jumps_into_held_variables);
  ADD_TEST(reset_statements_run_in_order_in_the_cells_that_fired);
  ADD_TEST(noise_has_the_variance_of_a_wiener_process);
  ADD_TEST(inputs_and_phases_reach_the_equations);
  ADD_TEST(cells_can_read_each_other);
  ADD_TEST(ready_models_fire_at_the_rates_of_theory);
  ADD_TEST(threads_give_the_same_spikes);
  ADD_TEST(mistakes_are_reported_where_they_stand);
  ADD_TEST(time_constants_need_a_unit_and_a_sign);
  ADD_TEST(shared_definitions_are_worked_on_once);
  ADD_TEST(a_start_value_cannot_follow_a_phase);
  return g_test_run();
}
