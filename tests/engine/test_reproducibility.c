#include "support/harness.h"

#define RUN "run: {duration: 50 ms, dt: 1 ms}\n"
#define NOISE "  noise: {type: noise}\n"
#define CELLS "  cells: {type: ensemble, neurons: 30, model: poisson}\n"
#define FEED "  - {from: noise, to: cells, transform: \"normal(0, 1)\"}\n"
#define LOOP "  - {from: cells, to: cells, synapse: 5 ms}\n"
#define PROBE "probes: {out: cells}\n"

static void unrelated_blocks_and_order_change_nothing(void) {
  g_autoptr(Result) plain = run_spec(RUN "blocks:\n" NOISE CELLS "connections:\n" FEED LOOP PROBE);
  g_autoptr(Result) crowded =
      run_spec(RUN "blocks:\n  a: {type: ensemble, neurons: 9}\n  b: {type: noise}\n" CELLS NOISE
                   "connections:\n  - {from: a, to: a, synapse: 1 ms}\n" LOOP FEED PROBE);
  assert_same_trace(trace(plain, "out"), trace(crowded, "out"));
}

static void a_pinned_seed_ignores_the_runs(void) {
  const char *spec = RUN
      "blocks: {a: {type: noise, seed: 7}, b: {type: noise, seed: 7}, c: {type: noise}}\nprobes: "
      "{a: a, b: b, c: c}\n";
  g_autoptr(Result) first = try_spec(spec, (Trial){.seed = 1});
  g_autoptr(Result) second = try_spec(spec, (Trial){.seed = 2});
  assert_same_trace(trace(first, "a"), trace(second, "b"));
  g_assert_cmpfloat(value_at(trace(first, "c"), 0, 0), !=, value_at(trace(second, "c"), 0, 0));
}

static void divergence_names_the_block_and_time(void) {
  g_autoptr(Result) result = try_spec(
      "run: {duration: 100}\nblocks: {grow: {type: state, variables: {x: 1}, update: x *= "
      "1e100}}\nprobes: {after: {from: grow, synapse: 1}}",
      (Trial){0});
  g_assert_cmpstr(result->failure, ==, "block `grow` at t = 4: `x` is no longer finite");
}

static void threads_find_divergence_anywhere_in_a_large_array(void) {
  static const int PLACES[] = {0, 20000, 40000};
  for (size_t i = 0; i < G_N_ELEMENTS(PLACES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 100}\nblocks:\n  grow:\n    type: state\n    variables: {x: "
        "ones(40001)}\n    update: x[%d] *= 1e100\n",
        PLACES[i]);
    for (size_t threads = 1; threads <= 3; threads++) {
      g_autoptr(Result) result = try_spec(spec, (Trial){.threads = threads});
      g_assert_cmpstr(result->failure, ==, "block `grow` at t = 16: `x` is no longer finite");
    }
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(unrelated_blocks_and_order_change_nothing);
  ADD_TEST(a_pinned_seed_ignores_the_runs);
  ADD_TEST(divergence_names_the_block_and_time);
  ADD_TEST(threads_find_divergence_anywhere_in_a_large_array);
  return g_test_run();
}
