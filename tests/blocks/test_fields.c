// Fields, nodes, stimuli, read-outs and the modules made of them.
#include <math.h>

#include "support/harness.h"

// The mean of u(x) u(x + lag) over the sites and all samples but the first.
static double covariance(Trace u, size_t lag) {
  double sum = 0;
  for (size_t row = 1; row < u.rows; row++) {
    for (size_t i = 0; i < u.width; i++)
      sum += value_at(u, row, i) * value_at(u, row, (i + lag) % u.width);
  }
  return sum / (double)((u.rows - 1) * u.width);
}

// Euler-Maruyama leaves a variance of q^2 / (2 tau - dt), with times in milliseconds.
static void noise_scales_with_the_step(void) {
  static const struct {
    const char *unit;
    double dt;
    int sites;
  } CASES[] = {{"ms", 0.5, 300}, {"ms", 2.5, 1500}, {"", 1, 333}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    const char *unit = CASES[i].unit;
    g_autoptr(Result) result = run_spec(
        "run: {duration: 2000 %s, dt: %g %s}\n"
        "blocks: {u: {type: field, shape: %d, resting_level: 0, noise: 3}}\n"
        "probes: {u: {from: u.activation, every: 40 %s}}",
        unit, CASES[i].dt, unit, CASES[i].sites, unit);
    double variance = 9 / (20 - CASES[i].dt);
    assert_close(covariance(trace(result, "u"), 0) / variance, 1, 0.04);
    assert_close(covariance(trace(result, "u"), 1) / variance, 0, 0.03);
  }
}

static void smoothed_noise_keeps_its_variance(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4000, dt: 2}\n"
      "blocks: {u: {type: field, shape: 500, spacing: 0.5, resting_level: 0, noise: 3,\n"
      "             noise_sigma: 1.5}}\n"
      "probes: {u: {from: u.activation, every: 20}}");
  Trace u = trace(result, "u");
  assert_close(covariance(u, 0), 0.5, 0.025);
  assert_close(covariance(u, 6) / covariance(u, 0), exp(-1), 0.03);
}

static double height_after_growth(const char *method, double dt) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 40, dt: %g}\n"
      "blocks:\n"
      "  cue: {type: bump, centre: 20, sigma: 3, amplitude: 7}\n"
      "  u: {type: field, shape: 40, method: %s}\n"
      "  n: {type: node, method: %s, self_excitation: 2}\n"
      "connections:\n"
      "  - {from: cue, to: u}\n"
      "  - {from: u, to: u, kernel: {gaussians: [{amplitude: 9, sigma: 3}], global: -0.3}}\n"
      "  - {from: u, to: n, sum_over: 0}\n"
      "  - {from: n, to: u, weight: -2}\n"
      "probes: {u: {from: 'u.activation[20]', every: 40}}",
      dt, method, method);
  return value_at(trace(result, "u"), 1, 0);
}

// Kernels held over a step of 20 would be far off.
static void gsl_steppers_integrate_the_kernels_too(void) {
  double extrapolated =
      2 * height_after_growth("euler", 0.002) - height_after_growth("euler", 0.004);
  assert_close(height_after_growth("rkf45", 20), extrapolated, 1e-5);
  assert_close(height_after_growth("rk8pd", 20), extrapolated, 1e-5);
  assert_close(height_after_growth("rk4", 0.25), extrapolated, 1e-5);
  assert_close(height_after_growth("msbdf", 20), extrapolated, 1e-4);
}

static void nodes_excite_themselves_and_inhibit_the_others(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks: {n: {type: node, size: 3, tau: 1, initial: [0, 99, 99], self_excitation: 4,\n"
      "             mutual: -2}}\n"
      "probes: {n: n.activation}");
  assert_values(result, "n", 0, 99, 99, -7, -4, -4);
}

static void a_bump_moves_and_switches(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 3}\n"
      "blocks:\n"
      "  u: {type: field, shape: 3, origin: 10, spacing: 2}\n"
      "  b: {type: bump, centre: 12 + 2*t, sigma: 0, amplitude: 5*(t != 2)}\n"
      "  ridge: {type: bump, shape: [2, 3], centre: [0, 1], sigma: [inf, 0], normalised: true}\n"
      "  one: {type: source, value: 1}\n"
      "connections:\n"
      "  - {from: b, to: u}\n"
      "  - {from: one, to: ridge.gain, weight: 6}\n"
      "  - {from: one, to: 'ridge.shift[1]'}\n"
      "probes: {b: b, ridge: {from: ridge, when: t == 0}}");
  assert_values(result, "b", 0, 5, 0, 0, 0, 5, 0, 0, 0, 0, 5, 0);
  assert_values(result, "ridge", 0, 0, 3, 0, 0, 3);
}

static void a_bump_does_not_guess_between_two_spaces(void) {
  assert_refused(
      "run: {duration: 1}\n"
      "blocks: {b: {type: bump, sigma: 1}, u: {type: field, shape: 9},\n"
      "  v: {type: field, shape: 9, spacing: 2}}\n"
      "connections: [{from: b, to: u}, {from: b, to: v, weight: 2}]",
      NULL, "`b` feeds `u` and `v`, which differ in `spacing`");
}

static void read_outs_find_a_peak_across_the_seam(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  a: {type: bump, shape: [72, 41], spacing: [5, 1], origin: [0, -20],\n"
      "      circular: [true, false], centre: [352.5, 3], sigma: [15, 2], amplitude: 1 - t}\n"
      "  b: {type: bump, shape: [72, 41], centre: [30, 30], sigma: 1, amplitude: 1 - t}\n"
      "  centre: {type: centre_of_mass}\n"
      "  peaks: {type: peaks, absent: -1, spacing: [5, 1], origin: [0, -20]}\n"
      "connections: [{from: a, to: centre}, {from: a, to: peaks}, {from: b, to: peaks}]\n"
      "probes: {centre: centre, position: peaks, count: peaks.count}");
  assert_values(result, "count", 2, 0);
  static const double PLACE[] = {352.5, 3};
  for (size_t axis = 0; axis < 2; axis++) {
    assert_close(value_at(trace(result, "centre"), 0, axis), PLACE[axis], 1e-9);
    assert_close(value_at(trace(result, "position"), 0, axis), PLACE[axis], 1e-9);
    g_assert_true(isnan(value_at(trace(result, "centre"), 1, axis)));
    assert_close(value_at(trace(result, "position"), 1, axis), -1, 0);
  }
}

static void gates_multiply_and_normalising_spares_weak_patterns(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  x: {type: source, value: 'if(t == 0, [2, 6], [0.25, 0.5])'}\n"
      "  z: {type: source, value: 0.25}\n"
      "  gate: {type: gate}\n"
      "  share: {type: normalise}\n"
      "connections: [{from: x, to: gate}, {from: x, to: gate.open}, {from: z, to: gate.shut},\n"
      "  {from: x, to: share}]\n"
      "probes: {gate: {from: gate, when: t == 0}, share: share}");
  assert_values(result, "gate", 3, 27);
  assert_values(result, "share", 0.25, 0.75, 0.25, 0.5);
}

static void an_intention_lasts_until_it_is_satisfied(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1400 ms, dt: 1 ms}\n"
      "blocks:\n"
      "  script: {type: source, hold: 200 ms,\n"
      "    samples: [[0, 1], [1, 0], [1, 1], [1, 0], [0, 1], [1, 0], [0, 0]]}\n"
      "  act: {type: intention, noise: 0.3}\n"
      "connections: [{from: 'script[0]', to: act.task}, {from: 'script[1]', to: act.condition}]\n"
      "probes:\n"
      "  on: {from: act, function: round(x), every: 200 ms}\n"
      "  done: {from: act.satisfied, function: round(x), every: 200 ms}");
  assert_values(result, "on", 0, 0, 1, 0, 0, 0, 1, 0);
  assert_values(result, "done", 0, 0, 0, 1, 1, 0, 0, 0);
}

static void serial_order_steps_once_for_each_signal(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1800 ms, dt: 1 ms}\n"
      "blocks:\n"
      "  script: {type: source, hold: 200 ms,\n"
      "    samples: [[1, 0], [1, 1], [1, 0], [1, 0], [1, 1], [1, 0], [0, 0], [1, 0], [0, 0]]}\n"
      "  order: {type: serial_order, items: 2, noise: 0.3}\n"
      "connections: [{from: 'script[0]', to: order.go}, {from: 'script[1]', to: order.next}]\n"
      "probes:\n"
      "  step: {from: order, function: 'round(x) @ [1, 2]', every: 200 ms}\n"
      "  finished: {from: order.finished, function: round(x), every: 200 ms}");
  assert_values(result, "step", 0, 1, 0, 2, 2, 0, 0, 0, 1, 0);
  assert_values(result, "finished", 0, 0, 0, 0, 0, 1, 1, 0, 0, 0);
}

static void inhibition_that_outruns_the_step_fails_the_run(void) {
  static const char SPEC[] =
      "params: {dt: 1 ms, noise: 0}\nrun: {duration: 200 ms, dt: $dt}\n"
      "blocks: {u: {type: field, shape: [30, 30], resting_level: 20, initial: -1, noise: $noise}}\n"
      "connections: [{from: u, to: u, kernel: {global: -0.1}}]\n";
  g_autoptr(Result) coarse = try_spec(SPEC, (Trial){.resume_every = 7});
  g_autoptr(Result) noisy = try_spec(SPEC, (Trial){.settings = (const char *[]){"noise=1", NULL}});
  g_autoptr(Result) fine =
      try_spec(SPEC, (Trial){.settings = (const char *[]){"noise=1", "dt=0.1 ms", NULL}});
  assert_contains(coarse->failure, "inhibition overshoots");
  assert_contains(noisy->failure, "try `dt: 0.1 ms`");
  assert_finished(fine);
  g_autoptr(Result) shaken = run_spec(
      "run: {duration: 50000}\nconnections: [{from: shake, to: u}]\n"
      "blocks: {shake: {type: source, value: 'normal(5, 9)'}, u: {type: node, tau: 1}}\n");
}

static void mistakes_are_refused(void) {
  static const char *const CASES[][2] = {
      {"field, shape: 9, tau: 2 ms", "a step of 5 ms is too long for `u`"},
      {"field, shape: 9, tau: 2 ms", "`dt: 0.1 ms` would do"},
      {"node, tau: 4 ms, method: rk4", "`dt: 1 ms` would do"},
      {"field, shape: 9, noise: 1, method: rkf45", "`noise` needs `method: euler`"},
      {"field, shape: 9, tolerance: 1e-3", "only an adaptive"},
      {"field, shape: [2, 2, 2, 2]", "one to three axes"},
      {"field, shape: 9, circular: [true, false]", "has 2 values"},
      {"field, shape: 9, circular: 2", "true or false"},
      {"field, shape: 9, spacing: 0", "positive"},
      {"field, shape: 1e9, noise_sigma: 1e8", "past the limit"},
      {"memory_trace, tau: 1 s, decay: 0.5", "`decay` needs `rule: build_decay`"},
      {"memory_trace, tau: 1 s, rule: build_decay, gated: true", "needs `rule: linear`"},
      {"bump, sigma: 1", "needs a `shape`"},
      {"bump, shape: 9, sigma: -1", "zero or positive"},
      {"bump, shape: 9, sigma: 1, centre: [1, 2]", "has 2 values"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec =
        g_strdup_printf("run: {duration: 1 s, dt: 5 ms}\nblocks: {u: {type: %s}}", CASES[i][0]);
    assert_refused(spec, NULL, CASES[i][1]);
  }
}

static void a_bump_without_width_takes_the_nearest_site(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\nprobes: {b: b}\n"
      "blocks: {b: {type: bump, shape: 5, spacing: 0.1, sigma: 0, centre: 0.3 + 0.18*t}}\n");
  assert_values(result, "b", 0, 0, 0, 1, 0, 1, 0, 0, 0, 0);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(noise_scales_with_the_step);
  ADD_TEST(smoothed_noise_keeps_its_variance);
  ADD_TEST(gsl_steppers_integrate_the_kernels_too);
  ADD_TEST(nodes_excite_themselves_and_inhibit_the_others);
  ADD_TEST(a_bump_moves_and_switches);
  ADD_TEST(a_bump_does_not_guess_between_two_spaces);
  ADD_TEST(read_outs_find_a_peak_across_the_seam);
  ADD_TEST(gates_multiply_and_normalising_spares_weak_patterns);
  ADD_TEST(an_intention_lasts_until_it_is_satisfied);
  ADD_TEST(serial_order_steps_once_for_each_signal);
  ADD_TEST(inhibition_that_outruns_the_step_fails_the_run);
  ADD_TEST(mistakes_are_refused);
  ADD_TEST(a_bump_without_width_takes_the_nearest_site);
  return g_test_run();
}
