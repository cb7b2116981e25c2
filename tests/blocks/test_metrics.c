#include <math.h>

#include "support/harness.h"

static void each_metric_has_its_value(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4 ms, dt: 1 ms}\n"
      "blocks: {x: {type: source, samples: [1, -2, 3, 6, 2]}}\n"
      "probes: {x: {from: x, store: false}, y: {from: x, function: x + 2}, pair: {from: x, "
      "transform: [1, 2]}}\n"
      "metrics:\n"
      "  span: max - min\n"
      "  mean: {type: mean, of: x}\n"
      "  min: {type: min, of: x}\n"
      "  max: {type: max, of: pair}\n"
      "  final: {type: final, of: \"pair[1]\"}\n"
      "  rms: {type: rms, of: x}\n"
      "  rmse: {type: rmse, of: y, against: x}\n"
      "  nrmse: {type: nrmse, of: y, against: x}\n"
      "  up: {type: crossing, of: x, level: 2.5}\n"
      "  down: {type: crossing, of: x, direction: down}\n"
      "  never: {type: crossing, of: x, level: 9}\n"
      "  window: {type: mean, of: x, after: 1 ms, before: 3 ms}\n"
      "  counted: {type: mean, of: x, samples: [2, 4]}\n"
      "  half: {type: expression, value: span/2}\n");
  static const struct {
    const char *name;
    double value;
  } EXPECTED[] = {{"mean", 2},      {"min", -2},   {"max", 12},     {"final", 4},
                  {"rmse", 2},      {"up", 0.002}, {"down", 0.001}, {"window", 0.5},
                  {"counted", 4.5}, {"span", 14},  {"half", 7}};
  for (size_t i = 0; i < G_N_ELEMENTS(EXPECTED); i++)
    check_close(metric(result, EXPECTED[i].name), EXPECTED[i].value, 0, EXPECTED[i].name);
  assert_close(metric(result, "rms"), sqrt(54.0 / 5), 1e-15);
  assert_close(metric(result, "nrmse"), 2 / sqrt(34.0 / 5), 1e-15);
  g_assert_true(isnan(metric(result, "never")));
  g_assert_cmpuint(trace(result, "x").rows, ==, 0);
}

static void probes_thin_and_wait_for_events(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 7}\n"
      "blocks: {x: {type: source, value: t*t}}\n"
      "probes: {thin: {from: x, every: 3}, event: {from: x, when: x > 10 and t != 5}}\n"
      "metrics: {mean: {type: mean, of: thin}, final: {type: final, of: thin}, second: {type: "
      "final, of: event, samples: [1, 2]}}\n");
  assert_values(result, "thin", 0, 9, 36);
  assert_values(result, "event", 16, 36, 49);
  assert_close(time_at(trace(result, "event"), 1), 6, 0);
  assert_close(metric(result, "mean"), 15, 0);
  assert_close(metric(result, "final"), 49, 0);
  assert_close(metric(result, "second"), 36, 0);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(each_metric_has_its_value);
  ADD_TEST(probes_thin_and_wait_for_events);
  return g_test_run();
}
