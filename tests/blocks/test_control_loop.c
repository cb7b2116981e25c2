// The whole learning loop against loop_case.json. That case changes W before it uses it, while the
// engine learns at the end of a step, so there each change acts one step later.
#include <math.h>
#include <string.h>

#include "support/harness.h"

enum { NEURONS = 8, UNITS = 5, OUTPUTS = 2, STEPS = 40 };

static const char LOOP[] =
    "blocks:\n"
    "  x: {type: source, samples: $x}\n"
    "  y: {type: source, samples: $y}\n"
    "  encoder: {type: random_encoder, size: 8, matrix: $E, bias: $b}\n"
    "  population: {type: leaky_population, neurons: 8, fixed: 2, leak: $h, weights: $Wf}\n"
    "  centred: {type: function, value: x - $rbar}\n"
    "  decoder: {type: transform, matrix: $D}\n"
    "  output: {type: function, value: x + $d}\n"
    "  comparator: {type: comparator}\n"
    "  critic: {type: critic, solver: descent, units: 5, q: $q, rate: $alpha_c, encoder: $Ec, "
    "recurrent: $Rc}\n"
    "  actor: {type: actor, units: 5, rate: $alpha_a, encoder: $Ea, recurrent: $Ra}\n"
    "  projection: {type: feedback_projection, fixed: 2}\n"
    "  rule: {type: feedback_hebb, rate: $eta}\n"
    "  pending: {type: function, inputs: [u, old, p],\n"
    "            value: $eta * u * (old @ p) / (1e-3 + old @ old)}\n"
    "connections:\n"
    "  - {from: x, to: encoder}\n"
    "  - {from: encoder, to: population}\n"
    "  - {from: population.rate, to: centred}\n"
    "  - {from: population, to: decoder}\n"
    "  - {from: decoder, to: output}\n"
    "  - {from: output, to: comparator}\n"
    "  - {from: y, to: comparator.target}\n"
    "  - {from: comparator, to: critic}\n"
    "  - {from: comparator, to: critic.drift, weight: -1}\n"
    "  - {from: comparator, to: actor}\n"
    "  - {from: critic, to: actor.target}\n"
    "  - {from: actor, to: critic.applied}\n"
    "  - {from: actor, to: projection}\n"
    "  - {from: actor, to: rule.feedback}\n"
    "  - {from: decoder.weights, to: projection.decoder}\n"
    "  - {from: projection, to: population.plastic}\n"
    "  - {name: synapses, from: centred, to: projection, transform: 0, learn: rule}\n"
    "  - {from: actor, to: pending.u}\n"
    "  - {from: centred, to: pending.old, delay: 1}\n"
    "  - {from: centred, to: pending.p}\n"
    "  - {if: $learns_first, from: pending, to: projection}\n"
    "phases: [{name: train, duration: 40}]\n"
    "probes: {y_hat: output, u: actor, delta: critic.residual, v: population, w: critic.weights,\n"
    "         Wa: actor.weights, A: synapses.weights}\n";

static Result *run_loop(json_t *reference, bool learns_first) {
  g_autoptr(GString) params = g_string_new("");
  g_auto(GStrv) keys =
      g_strsplit("x y E b h Wf rbar D d q alpha_c Ec Rc alpha_a Ea Ra eta", " ", 0);
  for (char **key = keys; *key; key++)
    g_string_append_printf(params, "  %s: %s\n", *key, yaml_of(reference, *key));
  return run_spec("params:\n  learns_first: %d\n%s%s", learns_first, params->str, LOOP);
}

// Entry (row, column) of a matrix in the case; a vector is one column.
static double entry(const json_t *reference, const char *key, size_t row, size_t column) {
  const json_t *line = json_array_get(json_object_get(reference, key), row);
  g_assert_nonnull(line);
  return json_number_value(json_is_array(line) ? json_array_get(line, column) : line);
}

static double row_times(const json_t *reference, const char *key, size_t row, const double *x) {
  double sum = 0;
  for (size_t i = 0; i < json_array_size(json_array_get(json_object_get(reference, key), row)); i++)
    sum += entry(reference, key, row, i) * x[i];
  return sum;
}

static double dot(const double *a, const double *b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// The equations written out, with a full matrix W and none of the library.
typedef struct {
  const json_t *given;
  double v[NEURONS], p[NEURONS], plastic[NEURONS][NEURONS];
  double z_critic[UNITS], z_actor[UNITS], critic[UNITS], actor[OUTPUTS][UNITS];
  double e[OUTPUTS], u[OUTPUTS], y_hat[OUTPUTS];
} Plain;

static void plain_reservoir(const Plain *s, const char *encoder, const char *recurrent, double *z) {
  double next[UNITS];
  for (size_t i = 0; i < UNITS; i++)
    next[i] = tanh(row_times(s->given, encoder, i, s->e) + row_times(s->given, recurrent, i, z));
  memcpy(z, next, sizeof next);
}

static void plain_feedback(Plain *s) {
  plain_reservoir(s, "Ec", "Rc", s->z_critic);
  plain_reservoir(s, "Ea", "Ra", s->z_actor);
  double gradient[OUTPUTS] = {0};
  double velocity[OUTPUTS];
  for (size_t k = 0; k < OUTPUTS; k++) {
    s->u[k] = dot(s->actor[k], s->z_actor, UNITS);
    velocity[k] = s->u[k] - s->e[k];
    for (size_t i = 0; i < UNITS; i++)
      gradient[k] += entry(s->given, "Ec", i, k) * s->critic[i] * s->z_critic[i];
  }
  double delta = number_of(s->given, "q") * dot(s->e, s->e, OUTPUTS) + dot(s->u, s->u, OUTPUTS) +
                 dot(gradient, velocity, OUTPUTS);
  double sigma[UNITS];
  for (size_t i = 0; i < UNITS; i++)
    sigma[i] = s->z_critic[i] * row_times(s->given, "Ec", i, velocity);
  for (size_t i = 0; i < UNITS; i++) {
    s->critic[i] -=
        number_of(s->given, "alpha_c") * delta * sigma[i] / (1e-10 + dot(sigma, sigma, UNITS));
    for (size_t k = 0; k < OUTPUTS; k++) {
      s->actor[k][i] -= number_of(s->given, "alpha_a") * (s->u[k] + gradient[k] / 2) *
                        s->z_actor[i] / (1e-6 + dot(s->z_actor, s->z_actor, UNITS));
    }
  }
}

static void plain_step(Plain *s, size_t step, bool learns_first) {
  plain_feedback(s);
  double share = number_of(s->given, "eta") / (1e-3 + dot(s->p, s->p, NEURONS));
  double x[] = {entry(s->given, "x", step, 0), entry(s->given, "x", step, 1)};
  double rate[NEURONS];
  double p[NEURONS];
  for (size_t i = 0; i < NEURONS; i++) {
    rate[i] = tanh(s->v[i]);
    p[i] = rate[i] - entry(s->given, "rbar", i, 0);
  }
  for (size_t i = 0; i < NEURONS; i++) {
    double push = row_times(s->given, "B", i, s->u);
    double before = dot(s->plastic[i], p, NEURONS);
    for (size_t k = 0; k < NEURONS; k++) s->plastic[i][k] += share * push * s->p[k];
    double current = row_times(s->given, "E", i, x) + entry(s->given, "b", i, 0) +
                     row_times(s->given, "Wf", i, rate) + push +
                     (learns_first ? dot(s->plastic[i], p, NEURONS) : before);
    s->v[i] += number_of(s->given, "h") * (current - s->v[i]);
  }
  memcpy(s->p, p, sizeof p);
  for (size_t k = 0; k < OUTPUTS; k++) {
    s->y_hat[k] = row_times(s->given, "D", k, s->v) + entry(s->given, "d", k, 0);
    s->e[k] = s->y_hat[k] - entry(s->given, "y", step, k);
  }
}

static void the_plain_computation_gives_the_case(void) {
  g_autoptr(json_t) reference = load_reference("loop_case");
  Plain plain = {.given = reference};
  for (size_t step = 0; step < STEPS; step++) {
    plain_step(&plain, step, true);
    for (size_t k = 0; k < OUTPUTS; k++)
      assert_close(plain.y_hat[k], entry(reference, "y_hat", step, k), 1e-9);
  }
}

static double final_weight(const Result *result, const json_t *reference, size_t to, size_t from) {
  Trace learned = trace(result, "A");
  return row_times(
      reference, "B", to,
      (double[]){value_at(learned, STEPS, from), value_at(learned, STEPS, NEURONS + from)});
}

static void the_blocks_give_the_plain_computation_that_learns_last(void) {
  g_autoptr(json_t) reference = load_reference("loop_case");
  g_autoptr(Result) result = run_loop(reference, false);
  Plain plain = {.given = reference};
  for (size_t step = 0; step < STEPS; step++) {
    plain_step(&plain, step, false);
    for (size_t k = 0; k < OUTPUTS; k++) {
      assert_close(value_at(trace(result, "y_hat"), step, k), plain.y_hat[k], 1e-9);
      assert_close(value_at(trace(result, "u"), step, k), plain.u[k], 1e-9);
    }
  }
  for (size_t to = 0; to < NEURONS; to++) {
    for (size_t from = 0; from < NEURONS; from++)
      assert_close(final_weight(result, reference, to, from), plain.plastic[to][from], 1e-9);
  }
}

// Adding the current that the pending change of W would carry removes the only difference.
static void the_blocks_give_the_case_when_the_pending_change_is_added(void) {
  g_autoptr(json_t) reference = load_reference("loop_case");
  g_autoptr(Result) result = run_loop(reference, true);
  for (size_t step = 0; step < STEPS; step++) {
    for (size_t k = 0; k < OUTPUTS; k++) {
      assert_close(value_at(trace(result, "y_hat"), step, k), entry(reference, "y_hat", step, k),
                   1e-9);
      assert_close(value_at(trace(result, "u"), step, k), entry(reference, "u", step, k), 1e-9);
    }
    assert_close(value_at(trace(result, "delta"), step + 1, 0), entry(reference, "delta", step, 0),
                 1e-9);
  }
  for (size_t i = 0; i < UNITS; i++) {
    assert_close(value_at(trace(result, "w"), STEPS, i), entry(reference, "final_w", i, 0), 1e-9);
    for (size_t k = 0; k < OUTPUTS; k++) {
      assert_close(value_at(trace(result, "Wa"), STEPS, k * UNITS + i),
                   entry(reference, "final_Wa", k, i), 1e-9);
    }
  }
  for (size_t to = 0; to < NEURONS; to++) {
    assert_close(value_at(trace(result, "v"), STEPS, to), entry(reference, "final_v", to, 0), 1e-9);
    for (size_t from = 0; from < NEURONS; from++)
      assert_close(final_weight(result, reference, to, from), entry(reference, "final_W", to, from),
                   1e-9);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_plain_computation_gives_the_case);
  ADD_TEST(the_blocks_give_the_plain_computation_that_learns_last);
  ADD_TEST(the_blocks_give_the_case_when_the_pending_change_is_added);
  return g_test_run();
}
