#include <math.h>

#include "support/harness.h"
#include "tectum/model.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecModel, tec_model_close)

static TecModel *open_text(const char *text, uint64_t seed) {
  TecModel *model = tec_model_open("spec.yaml", &(TecModelOptions){seed, .text = text});
  g_assert_cmpstr(tec_model_error(model), ==, NULL);
  return model;
}

static double read_one(TecModel *model, const char *probe) {
  double value = 0;
  g_assert_true(tec_model_read(model, probe, &value, 1));
  return value;
}

static const char NETWORK[] =
    "run: {dt: 1 ms}\n"
    "phases: [{name: a, duration: 30 ms}, {name: b, duration: 10 ms, repeat: 3}]\n"
    "blocks: {drive: {type: source, value: sin(40*t)}, cells: {type: ensemble, neurons: 30}}\n"
    "connections: [{from: drive, to: cells}]\n"
    "probes: {out: {from: cells, synapse: 5 ms}, wave: {from: drive, function: 2*x}, spikes: "
    "cells.spikes}\n"
    "metrics: {rms: {type: rms, of: out}}\n";

static void stepping_and_reading_give_the_bits_of_a_whole_run(void) {
  g_autoptr(Result) whole = try_spec(NETWORK, (Trial){.seed = 7});
  assert_finished(whole);
  g_autoptr(TecModel) model = open_text(NETWORK, 7);
  g_assert_cmpuint(tec_model_size(model, "spikes"), ==, 30);
  Trace spikes = trace(whole, "spikes");
  size_t spike = 0;
  bool goes_on = true;
  for (size_t row = 0; row <= 60; row++) {
    g_assert_true(goes_on == (row < 60));
    g_assert_cmpfloat(tec_model_time(model), ==, time_at(trace(whole, "out"), row));
    g_assert_cmpfloat(read_one(model, "out"), ==, value_at(trace(whole, "out"), row, 0));
    g_assert_cmpfloat(read_one(model, "wave"), ==, value_at(trace(whole, "wave"), row, 0));
    double fired[30];
    g_assert_true(tec_model_read(model, "spikes", fired, 30));
    for (size_t cell = 0; cell < 30; cell++) {
      if (fired[cell] == 0) continue;
      g_assert_cmpfloat(time_at(spikes, spike), ==, tec_model_time(model));
      g_assert_cmpfloat(value_at(spikes, spike++, 0), ==, (double)cell);
    }
    goes_on = tec_model_step(model, 1);
  }
  g_assert_cmpuint(spike, >, 100);
  g_assert_cmpuint(spike, ==, spikes.rows);
  g_assert_cmpfloat(tec_model_metric(model, "rms"), ==, metric(whole, "rms"));
}

static const char DECAY[] =
    "run: {duration: 10, dt: 0.1}\n"
    "blocks:\n"
    "  host: {type: state, variables: {u: 0, pair: [0, 0]}}\n"
    "  plant: {type: ode, inputs: [u], equations: dx/dt = u - x, tolerance: 1e-10}\n"
    "  one: {type: source, value: 1}\n"
    "connections: [{from: host.u, to: plant}]\n"
    "probes: {x: plant, total: {from: host.pair, function: sum(x)}}\n"
    "metrics: {last: {type: final, of: x}}\n";

static void writes_drive_and_perturb_the_model(void) {
  g_autoptr(TecModel) model = open_text(DECAY, 0);
  g_assert_true(tec_model_write(model, "host.pair", (double[]){2, 3}, 2));
  g_assert_cmpfloat(read_one(model, "total"), ==, 5);
  g_assert_true(tec_model_write(model, "host", (double[]){2}, 1));
  g_assert_true(tec_model_step(model, 10));
  assert_close(read_one(model, "x"), 2 * (1 - exp(-1)), 1e-8);
  g_assert_true(tec_model_write(model, "plant.x", (double[]){5}, 1));
  g_assert_false(tec_model_step(model, UINT64_MAX));
  assert_close(tec_model_metric(model, "last"), 2 + 3 * exp(-9), 1e-8);
  g_assert_cmpstr(tec_model_error(model), ==, NULL);
}

static void steps_are_counted_across_many_short_trials(void) {
  g_autoptr(TecModel) model = open_text(
      "blocks: {a: {type: source, value: 1}}\n"
      "phases: [{name: none, repeat: 5000, duration: 0}, {name: some, duration: 9}]\n",
      0);
  g_assert_true(tec_model_step(model, 4));
  g_assert_cmpfloat(tec_model_time(model), ==, 4);
}

#define assert_fails(call, message)                      \
  do {                                                   \
    g_autoptr(TecModel) model = open_text(DECAY, 0);     \
    g_assert_false(call);                                \
    g_assert_false(tec_model_step(model, 1));            \
    g_assert_true(isnan(tec_model_metric(model, "no"))); \
    assert_contains(tec_model_error(model), message);    \
  } while (0)

static void the_first_mistake_is_kept(void) {
  double values[2] = {0};
  assert_fails(tec_model_write(model, "host.pair", values, 1), "`host.pair` has 2 values, not 1");
  assert_fails(tec_model_write(model, "host.par", values, 2), "did you mean `host.pair`");
  assert_fails(tec_model_write(model, "one", values, 1), "`one` is no state");
  assert_fails(tec_model_read(model, "totl", values, 1), "did you mean `total`");
  assert_fails(tec_model_write(model, "host", values, 1), "is not finite");
  assert_fails(tec_model_read(model, "x", values, 2), "`x` has 1 value, not 2");
  assert_fails(!isnan(tec_model_metric(model, "last")), "no value until the run ends");
}

static void a_spec_that_cannot_run_says_why(void) {
  static const char *const CASES[][2] = {
      {NULL, "cannot read `spec.yaml`"},
      {"run: {duration: 1}\nblocks: {a: {type: sorce}}",
       "spec.yaml:2:20: error: unknown block type"},
      {"params: {k: 1}\nrun: {duration: 1}\nblocks: {a: {type: source, value: $k}}\nstudy: {grid: "
       "{k: [1, 2]}}",
       "has 2 variants"},
      {"run: {duration: 99}\nblocks: {a: {type: state, variables: {x: 9}, update: x = x*x}}",
       "block `a`"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autoptr(TecModel) model =
        tec_model_open("spec.yaml", &(TecModelOptions){.text = CASES[i][0]});
    g_assert_false(tec_model_step(model, 50));
    g_assert_cmpfloat(tec_model_time(model), <, 50);
    assert_contains(tec_model_error(model), CASES[i][1]);
  }
}

static void the_thermostat_reaches_what_is_wanted(void) {
  g_autoptr(Folder) folder = folder_new();
  for (int wanted = 18; wanted <= 22; wanted += 4) {
    g_assert_cmpint(
        shell(folder,
              "\"$(dirname \"$(which tectum)\")/examples/thermostat\" "
              "\"$PROJECT/examples/embedding/thermostat.yaml\" wanted=%d | cut -d' ' -f5",
              wanted),
        ==, 0);
    assert_close(g_ascii_strtod(folder->out, NULL), wanted, 0.15);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(stepping_and_reading_give_the_bits_of_a_whole_run);
  ADD_TEST(writes_drive_and_perturb_the_model);
  ADD_TEST(steps_are_counted_across_many_short_trials);
  ADD_TEST(the_first_mistake_is_kept);
  ADD_TEST(a_spec_that_cannot_run_says_why);
  ADD_TEST(the_thermostat_reaches_what_is_wanted);
  return g_test_run();
}
