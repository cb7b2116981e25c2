// The module controlled_network as a whole: what may reach its output, and what it learns.
#include <math.h>

#include "support/harness.h"

// The target is shifted by `shifts[0]` in training and by `shifts[1]` in the test. The test leaves
// learning on and resets nothing, as a careless protocol would.
static const char NETWORK[] =
    "params: {shift: 0}\n"
    "blocks:\n"
    "  x: {type: source, value: '[sin(t/7), cos(t/11)]'}\n"
    "  y: {type: source, value: '[sin((t - 4)/7)*cos(t/11), cos((t - 3)/11)] + $shift'}\n"
    "  net: {type: controlled_network, neurons: 21, %s}\n"
    "connections: [{from: x, to: net}, {from: y, to: net.target}]\n"
    "phases:\n"
    "  - {name: pretrain, duration: 200}\n"
    "  - {name: train, repeat: %d, duration: 200, set: {shift: %g}}\n"
    "  - {name: test, duration: 100, set: {shift: %g}}\n"
    "probes:\n  out: {from: net, phase: test}\n  error: {from: net.error, phase: train}\n"
    "  control: {from: net.control, phase: train}\n";

static const char *const VARIANTS[] = {
    "feedback: actor_critic",
    "decoder: random",
    "feedback: fixed_gain, rule: gated_hebb, rate: 0.02",
    "feedback: critic_only",
    "rule: oja, rate: 0.001",
    "spiking: true",
    "spiking: true, rule: stdp, rate: 0.001",
};

static void test_targets_never_reach_the_output_but_training_targets_do(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(VARIANTS); i++) {
    g_autoptr(Result) plain = run_spec(NETWORK, VARIANTS[i], 12, 0.0, 0.0);
    g_autoptr(Result) other_test = run_spec(NETWORK, VARIANTS[i], 12, 0.0, 50.0);
    g_autoptr(Result) other_training = run_spec(NETWORK, VARIANTS[i], 12, 0.5, 0.0);
    assert_same_trace(trace(plain, "out"), trace(other_test, "out"));
    g_assert_cmpfloat(
        fabs(value_at(trace(plain, "out"), 99, 0) - value_at(trace(other_training, "out"), 99, 0)),
        >, 1e-9);
  }
}

static void resuming_from_checkpoints_changes_nothing(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(VARIANTS); i++) {
    g_autofree char *spec = g_strdup_printf(NETWORK, VARIANTS[i], 12, 0.0, 0.0);
    g_autoptr(Result) plain = try_spec(spec, (Trial){0});
    g_autoptr(Result) resumed = try_spec(spec, (Trial){.resume_every = 173});
    assert_finished(resumed);
    assert_same_trace(trace(plain, "out"), trace(resumed, "out"));
  }
}

static void no_rule_learns_outside_training(void) {
  g_autoptr(Result) untaught = run_spec(NETWORK, "rate: 0", 0, 0.0, 0.0);
  static const char *const RULES[] = {"rule: feedback_hebb", "rule: gated_hebb", "rule: oja"};
  for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
    g_autoptr(Result) result = run_spec(NETWORK, RULES[i], 0, 0.0, 0.0);
    assert_same_trace(trace(untaught, "out"), trace(result, "out"));
  }
}

// With Q = 8 and R = 1, the best control of de/dt = -e + u is -2 e.
static void the_actor_finds_the_best_gain_inside_the_network(void) {
  g_autoptr(Result) result = run_spec(NETWORK, "gain: 2, rate: 0", 50, 0.0, 0.0);
  Trace error = trace(result, "error");
  Trace control = trace(result, "control");
  double along = 0;
  double whole = 0;
  for (size_t row = error.rows - 1000; row < error.rows; row++) {
    for (size_t i = 0; i < error.width; i++) {
      along += value_at(error, row, i) * value_at(control, row, i);
      whole += pow(value_at(error, row, i), 2);
    }
  }
  assert_close(along / whole, -2, 0.04);
}

static void other_test_labels_change_no_score(void) {
  g_autoptr(Folder) folder = folder_new();
  g_autoptr(GString) right = g_string_new("");
  g_autoptr(GString) wrong = g_string_new("");
  for (int i = 0; i < 12; i++) {
    g_string_append_printf(right, "%d,0.%d,%d,0.5,%d\n", i % 2, i, 2 * (i % 2), i % 3);
    g_string_append_printf(wrong, "%d,0.%d,%d,0.5,%d\n", 1 - i % 2, i, 2 * (i % 2), i % 3);
  }
  folder_write(folder, "right.csv", right->str);
  folder_write(folder, "wrong.csv", wrong->str);
  g_assert_cmpint(
      shell(folder,
            "for labels in right wrong; do"
            "  tectum run $PROJECT/experiments/control/classify.yaml --db $labels.db --seeds 1"
            "    --set train=right.csv --set test=$labels.csv --set steps=2000 --set neurons=30"
            "    --set decoder=random --set feedback=actor_critic || exit;"
            "  for probe in scores truth; do"
            "    tectum export --db $labels.db --run 1 --probe $probe > $labels.$probe || exit;"
            "  done; "
            "done; cmp right.scores wrong.scores && ! cmp right.truth wrong.truth"),
      ==, 0);
}

static void japanese_vowels_are_learned_from_a_random_decoder(void) {
  g_autofree char *train = shared_path("data/JapaneseVowels_TRAIN.ts");
  g_autofree char *test = shared_path("data/JapaneseVowels_TEST.ts");
  if (!train || !test) return;
  g_autofree char *spec = project_path("experiments/control/classify.yaml");
  g_autofree char *train_setting = g_strconcat("train=", train, NULL);
  g_autofree char *test_setting = g_strconcat("test=", test, NULL);
  g_autoptr(Result) result = try_file(
      spec,
      (Trial){.settings = (const char *[]){train_setting, test_setting, "decoder=random", NULL}});
  assert_finished(result);
  g_assert_cmpfloat(metric(result, "accuracy_before"), <, 0.3);
  g_assert_cmpfloat(metric(result, "accuracy_after"), >=, 0.95);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(test_targets_never_reach_the_output_but_training_targets_do);
  ADD_TEST(resuming_from_checkpoints_changes_nothing);
  ADD_TEST(no_rule_learns_outside_training);
  ADD_TEST(the_actor_finds_the_best_gain_inside_the_network);
  ADD_TEST(other_test_labels_change_no_score);
  ADD_TEST(japanese_vowels_are_learned_from_a_random_decoder);
  return g_test_run();
}
