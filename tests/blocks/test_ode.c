#include <math.h>

#include "support/harness.h"

// x'' = -x/2 - x'/10 from x = 1, at t = 20.
static double damped_position(void) {
  double frequency = sqrt(0.5 - 0.0025);
  return exp(-1) * (cos(20 * frequency) + 0.05 / frequency * sin(20 * frequency));
}

static double final_position(const char *blocks_and_connections) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 20, dt: 0.1}\n%s"
      "probes: {x: mass.x}\nmetrics: {x: {type: final, of: x}}\n",
      blocks_and_connections);
  return metric(result, "x");
}

static void every_method_matches_the_closed_form(void) {
  static const struct {
    const char *settings;
    double error;
  } METHODS[] = {{"rkf45, tolerance: 1e-10", 1e-8},
                 {"rkck, tolerance: 1e-10", 1e-8},
                 {"rk8pd, tolerance: 1e-10", 1e-8},
                 {"bsimp, tolerance: 1e-10", 1e-8},
                 {"msbdf, tolerance: 1e-10", 1e-5},
                 {"rk4imp, tolerance: 1e-10", 1e-8},
                 {"rk4", 2e-6}};
  for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
    g_autofree char *model = g_strdup_printf(
        "blocks:\n  mass: {type: ode, equations: [dx/dt = y, dy/dt = -x/2 - y/10], initial: {x: "
        "1}, method: %s}\n",
        METHODS[i].settings);
    assert_close(final_position(model), damped_position(), METHODS[i].error);
  }
}

static void a_split_system_gives_the_same_answer(void) {
  double whole = final_position(
      "blocks:\n  mass: {type: ode, equations: [dx/dt = y, dy/dt = -x/2 - y/10], initial: {x: 1}, "
      "tolerance: 1e-10}\n");
  double split = final_position(
      "blocks:\n"
      "  mass: {type: ode, inputs: [v], equations: dx/dt = v, initial: {x: 1}, tolerance: 1e-10}\n"
      "  speed: {type: ode, inputs: [force], equations: dy/dt = force, tolerance: 1e-10}\n"
      "  forces: {type: sum}\n"
      "connections:\n"
      "  - {from: speed, to: mass}\n"
      "  - {from: mass, to: forces, function: -x/2}\n"
      "  - {from: speed, to: forces, transform: -0.1}\n"
      "  - {from: forces, to: speed}\n");
  assert_close(split, whole, 1e-13);
}

static void other_blocks_see_the_start_of_the_step(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1, dt: 0.1}\n"
      "blocks:\n"
      "  decay: {type: ode, inputs: [u], equations: dx/dt = u, initial: {x: 1}}\n"
      "  minus: {type: function, value: -x}\n"
      "connections: [{from: decay, to: minus}, {from: minus, to: decay}]\n"
      "probes: {late: {from: minus, delay: 0.1}, x: decay}\n");
  for (size_t row = 1; row <= 10; row++) {
    assert_close(value_at(trace(result, "late"), row, 0), -value_at(trace(result, "x"), row - 1, 0),
                 0);
    assert_close(value_at(trace(result, "x"), row, 0), exp(-0.1 * (double)row), 1e-7);
  }
}

static void stiff_methods_solve_a_stiff_system(void) {
  const char *spec =
      "params: {method: bsimp}\nrun: {duration: 1, dt: 0.5}\n"
      "blocks: {a: {type: ode, equations: dx/dt = 1e7*(cos(t) - x), method: $method}}\n"
      "probes: {x: a}\nmetrics: {x: {type: final, of: x}}\n";
  g_autoptr(Result) stiff = try_spec(spec, (Trial){0});
  assert_close(metric(stiff, "x"), cos(1) + 1e-7 * sin(1), 1e-7);
  g_autoptr(Result) explicit =
      try_spec(spec, (Trial){.settings = (const char *[]){"method=rkf45", NULL}});
  assert_contains(explicit->failure, "needs `method: bsimp`");
}

// An Ornstein-Uhlenbeck process has the variance g^2 / 2 whatever dt is.
static void noise_scales_with_the_step(void) {
  for (int steps = 100; steps <= 400; steps *= 4) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 20, dt: 1/%d}\n"
        "blocks: {a: {type: ode, equations: dx/dt = -x, initial: {x: zeros(500)}, noise: {x: 2}}}\n"
        "probes: {x: {from: a, store: false}}\nmetrics: {rms: {type: rms, of: x, after: 4}}\n",
        steps);
    assert_close(metric(result, "rms"), sqrt(2), 0.04);
  }
}

static void euler_steps_from_the_old_state_within_bounds(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 3}\n"
      "blocks:\n"
      "  a: {type: ode, equations: [dx/dt = twice, twice = 2*y, dy/dt = x], initial: {x: 1, y: 1}, "
      "bounds: {y: [0, 4]}}\n"
      "probes: {x: a.x, y: a.y}\n");
  static const double X[] = {1, 3, 7, 15};
  static const double Y[] = {1, 2, 4, 4};
  for (size_t row = 0; row < 4; row++) {
    assert_close(value_at(trace(result, "x"), row, 0), X[row], 0);
    assert_close(value_at(trace(result, "y"), row, 0), Y[row], 0);
  }
}

static void mistakes_are_refused(void) {
  assert_refused("run: {duration: 1}\nblocks: {a: {type: ode, equations: dx/dt = -z}}", "2:45",
                 "unknown name `z`");
  assert_refused(
      "run: {duration: 1}\nblocks: {a: {type: ode, equations: [dx/dt = p, p = q, q = p]}}", NULL,
      "in terms of itself");
  assert_refused(
      "run: {duration: 1}\nblocks: {a: {type: ode, equations: dx/dt = 1, initial: {y: 1}}}", "2:57",
      "not a variable");
  assert_refused("run: {duration: 1}\nblocks: {a: {type: ode, equations: dx/dt = normal()}}", NULL,
                 "use `noise`");
  assert_refused(
      "run: {duration: 1}\nblocks: {a: {type: ode, equations: dx/dt = 1, noise: {x: 1}, method: "
      "rk4}}",
      NULL, "method: euler");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(every_method_matches_the_closed_form);
  ADD_TEST(a_split_system_gives_the_same_answer);
  ADD_TEST(other_blocks_see_the_start_of_the_step);
  ADD_TEST(stiff_methods_solve_a_stiff_system);
  ADD_TEST(noise_scales_with_the_step);
  ADD_TEST(euler_steps_from_the_old_state_within_bounds);
  ADD_TEST(mistakes_are_refused);
  return g_test_run();
}
