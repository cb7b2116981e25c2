// The plants against their conservation laws, and the controllers against known optima.
#include <math.h>

#include "support/harness.h"

// The energy must change by just the work that the control does, less what friction takes.
static void assert_balances(const char *plant, const char *control, const char *energy,
                            const char *power) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 0.05, duration: 5}\n"
      "blocks:\n"
      "  plant: %s\n"
      "  u: {type: source, value: %s}\n"
      "  work: {type: ode, inputs: [x, u], equations: \"dw/dt = %s\"}\n"
      "connections:\n"
      "  - {from: u, to: plant}\n  - {from: u, to: work.u}\n  - {from: plant, to: work.x}\n"
      "probes: {energy: {from: plant, function: \"%s\"}, work: work}\n",
      plant, control, power, energy);
  Trace energies = trace(result, "energy");
  Trace work = trace(result, "work");
  double largest = 0;
  for (size_t row = 0; row < work.rows; row++) {
    assert_close(value_at(energies, row, 0) - value_at(energies, 0, 0), value_at(work, row, 0),
                 1e-4);
    largest = fmax(largest, fabs(value_at(work, row, 0)));
  }
  g_assert_cmpfloat(largest, >, 0.1);
}

static void the_duffing_oscillator_balances_its_energy(void) {
  assert_balances("{type: duffing, start: [1.5, 0]}", "0.7", "x[1]^2/2 + x[0]^2/2 + x[0]^4/4",
                  "u*x[1] - 0.4*x[1]^2");
}

static void the_pendulum_balances_its_energy(void) {
  assert_balances("{type: pendulum, mass: 2, length: 1.5, start: [2, 0]}", "3",
                  "2*1.5^2*x[1]^2/2 - 2*9.81*1.5*cos(x[0])", "u*x[1] - 0.1*x[1]^2");
}

static void the_cart_pole_balances_its_energy(void) {
  assert_balances("{type: cart_pole, start: [0, 0.3, 0, 0]}", "0.5",
                  "1.1*x[2]^2/2 + 0.05*x[2]*x[3]*cos(x[1]) + 0.025*x[3]^2/2 + 0.05*9.81*cos(x[1])",
                  "u*x[2]");
}

static void the_arm_balances_its_energy(void) {
  assert_balances("{type: two_link_arm, hand_mass: 2, start: [1, -0.5, 0, 0]}", "[4, -3]",
                  "3*x[2]^2/2 + (x[2] + x[3])^2 + 2*x[2]*(x[2] + x[3])*cos(x[1])"
                  " - 9.81*(3*cos(x[0]) + 2*cos(x[0] + x[1]))",
                  "u @ x[2:] - 2*x[2]^2 - x[3]^2");
}

static double entry(const json_t *reference, const char *key, size_t row, size_t column) {
  return json_number_value(
      json_array_get(json_array_get(json_object_get(reference, key), row), column));
}

static void the_fixed_gain_is_the_riccati_gain(void) {
  g_autoptr(json_t) lqr = load_reference("lqr_case");
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4}\n"
      "blocks:\n  x: {type: source, samples: %s}\n  k: {type: fixed_gain, a: %s, b: %s, q: %s, r: "
      "%s}\n"
      "connections: [{from: x, to: k}]\nprobes: {u: k}\n",
      yaml_of(lqr, "points"), yaml_of(lqr, "A"), yaml_of(lqr, "B"), yaml_of(lqr, "Q"),
      yaml_of(lqr, "R"));
  for (size_t i = 0; i < 4; i++)
    assert_close(value_at(trace(result, "u"), i, 0), entry(lqr, "control", i, 0), 1e-9);
}

static void the_fixed_gain_balances_the_cart_pole(void) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 0.02, duration: 20}\n"
      "blocks:\n  plant: {type: cart_pole, start: [1, 0.3, 0, 0]}\n"
      "  k: {type: fixed_gain, q: [1, 10, 0, 0], b: [[0], [0], [1], [-2]],\n"
      "      a: [[0, 0, 1, 0], [0, 0, 0, 1], [0, -0.981, 0, 0], [0, 21.582, 0, 0]]}\n"
      "connections: [{from: plant, to: k}, {from: k, to: plant}]\n"
      "probes: {x: plant}\nmetrics: {late: {type: rms, of: x, after: 19}}\n");
  g_assert_cmpfloat(metric(result, "late"), <, 1e-4);
}

typedef struct {
  double gradient, control;
} Errors;

// Five-seed means of the relative errors at the case's points, where the controller is held still.
static Errors learn_to_control(const char *plant, const char *controller, const char *gradient_key,
                               const char *control_key) {
  enum { SEEDS = 5, POINTS = 4, HOLD = 10 };
  g_autoptr(json_t) lqr = load_reference("lqr_case");
  g_autofree char *spec = g_strdup_printf(
      "params: {start: [0, 0], moving: 1, points: %s}\n"
      "run: {dt: 0.02}\n"
      "blocks:\n  plant: {%s, start: $start, method: rk4}\n  control: {%s}\n"
      "connections:\n"
      "  - {from: plant, to: control.state, function: $moving * x + (1 - $moving) * $start}\n"
      "  - {from: plant.drift, to: control.drift}\n  - {from: plant.gain, to: control.gain}\n"
      "  - {from: control, to: plant}\n"
      "phases:\n"
      "  - {name: first, repeat: 50, duration: 0.5, reset: true, learn: control.critic,\n"
      "     set: {start: 'uniform(-1, 1)'}}\n"
      "  - {name: train, repeat: 3950, duration: 0.5, reset: true, set: {start: 'uniform(-1, "
      "1)'}}\n"
      "  - {name: judge, repeat: 4, duration: 0.2, reset: true, learn: false,\n"
      "     set: {moving: 0, start: '$points[trial]'}}\n"
      "probes:\n  gradient: {from: control.gradient, phase: judge}\n"
      "  control: {from: control.control, phase: judge}\n",
      yaml_of(lqr, "points"), plant, controller);
  double errors[2] = {0};
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    g_autoptr(Result) result = try_spec(spec, (Trial){.seed = seed});
    assert_finished(result);
    for (size_t which = 0; which < 2; which++) {
      Trace found = trace(result, which ? "control" : "gradient");
      double missed = 0;
      double whole = 0;
      for (size_t i = 0; i < POINTS * found.width; i++) {
        size_t point = i / found.width;
        double wanted = entry(lqr, which ? control_key : gradient_key, point, i % found.width);
        missed += pow(value_at(found, (point + 1) * HOLD - 1, i % found.width) - wanted, 2);
        whole += wanted * wanted;
      }
      errors[which] += sqrt(missed / whole) / SEEDS;
    }
  }
  g_test_message("gradient %.3f, control %.3f", errors[0], errors[1]);
  return (Errors){errors[0], errors[1]};
}

#define LINEAR "type: duffing, damping: 0.5, hardening: 0"
#define ACTOR_CRITIC                                                                            \
  "type: actor_critic, critic_scale: 0.42, critic_floor: 0.01, actor_scale: 1.7, actor_floor: " \
  "0.01, actor_bias: 0.5, actor_rate: 0.01"

static void critic_and_actor_find_the_riccati_solution(void) {
  Errors errors = learn_to_control(LINEAR, ACTOR_CRITIC, "gradient", "control");
  g_assert_cmpfloat(errors.gradient, <, 0.1);
  g_assert_cmpfloat(errors.control, <, 0.1);
}

static void the_critic_alone_finds_the_riccati_solution(void) {
  Errors errors = learn_to_control(LINEAR, "type: critic_only, scale: 0.42, floor: 0.01",
                                   "gradient", "control");
  g_assert_cmpfloat(errors.gradient, <, 0.1);
  g_assert_cmpfloat(errors.control, <, 0.1);
}

static void critic_and_actor_find_the_nonlinear_optimum(void) {
  Errors errors = learn_to_control(
      "type: affine_plant, states: 2, gain: '[[0], [cos(2*x[0]) + 2]]',"
      " drift: '[x[1] - x[0], -x[0]/2 - x[1]/2*(1 - g[1, 0]^2)]'",
      ACTOR_CRITIC ", start_gain: [0, 3]", "nonlinear_gradient", "nonlinear_control");
  g_assert_cmpfloat(errors.gradient, <, 0.1);
  g_assert_cmpfloat(errors.control, <, 0.1);
}

// For de/dt = -e + u the two share no code but the cost, and must agree for matrices Q and R.
// A small `scale` keeps tanh straight, so that the critic can be exactly quadratic.
static void full_cost_matrices_give_the_riccati_gain(void) {
  g_autoptr(Result) result = run_spec(
      "params: {start: [0, 0], q: [[3, 1], [1, 2]], r: [[2, -0.5], [-0.5, 1]]}\n"
      "run: {dt: 0.02}\n"
      "blocks:\n"
      "  plant: {type: affine_plant, states: 2, controls: 2, gain: eye(2), start: $start}\n"
      "  learned: {type: critic_only, q: $q, r: $r, radius: 0, scale: 0.03}\n"
      "  best: {type: fixed_gain, q: $q, r: $r}\n"
      "connections:\n"
      "  - {from: plant, to: learned}\n  - {from: plant.drift, to: learned.drift}\n"
      "  - {from: learned, to: plant}\n  - {from: plant, to: best}\n"
      "phases:\n"
      "  - {name: train, repeat: 5000, duration: 0.02, reset: true, set: {start: 'uniform(-1, "
      "1)'}}\n"
      "probes: {learned: learned, best: best}\n"
      "metrics: {error: {type: nrmse, of: learned, against: best, trials: [4500, 5000]}}\n");
  g_assert_cmpfloat(metric(result, "error"), <, 0.003);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_duffing_oscillator_balances_its_energy);
  ADD_TEST(the_pendulum_balances_its_energy);
  ADD_TEST(the_cart_pole_balances_its_energy);
  ADD_TEST(the_arm_balances_its_energy);
  ADD_TEST(the_fixed_gain_is_the_riccati_gain);
  ADD_TEST(the_fixed_gain_balances_the_cart_pole);
  ADD_TEST(critic_and_actor_find_the_riccati_solution);
  ADD_TEST(the_critic_alone_finds_the_riccati_solution);
  ADD_TEST(critic_and_actor_find_the_nonlinear_optimum);
  ADD_TEST(full_cost_matrices_give_the_riccati_gain);
  return g_test_run();
}
