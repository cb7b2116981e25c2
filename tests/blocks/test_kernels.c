// Every way of convolving, against the definition, on random spaces.
#include <math.h>

#include "support/harness.h"

enum { AXES = 3, SPACES = 60 };

typedef struct {
  int rank, sites[AXES], reach[AXES];
  bool circular[AXES];
} Space;

static char *list_of(const Space *space, const int *values, int scale, int offset) {
  GString *text = g_string_new("[");
  for (int axis = 0; axis < space->rank; axis++)
    g_string_append_printf(text, "%s%d", axis ? ", " : "", scale * values[axis] + offset);
  return g_string_free(g_string_append_c(text, ']'), false);
}

static Space random_space(GRand *random) {
  static const int LONGEST[] = {0, 150, 24, 9};
  Space space = {g_rand_int_range(random, 1, AXES + 1), {1, 1, 1}};
  for (int axis = 0; axis < space.rank; axis++) {
    space.sites[axis] = g_rand_int_range(random, 1, LONGEST[space.rank]);
    space.reach[axis] = g_rand_int_range(random, 0, LONGEST[space.rank] / 3);
    space.circular[axis] = g_rand_boolean(random);
  }
  return space;
}

// The parameters `shape`, `circular` and `extent`, and a random pattern `x`.
static char *preamble(const Space *space) {
  int flags[] = {space->circular[0], space->circular[1], space->circular[2]};
  g_autofree char *shape = list_of(space, space->sites, 1, 0);
  g_autofree char *circular = list_of(space, flags, 1, 0);
  g_autofree char *extent = list_of(space, space->reach, 2, 1);
  g_autofree char *origin = list_of(space, space->reach, -1, 0);
  return g_strdup_printf(
      "params: {shape: %s, circular: %s, extent: %s, origin: %s,\n"
      "  weights: 'reshape(sin(range(prod($extent))^2 + 1), $extent)'}\n"
      "run: {duration: 2}\n"
      "blocks:\n"
      "  x: {type: noise, size: $shape}\n",
      shape, circular, extent, origin);
}

static void unravel(int index, const int *lengths, int *at) {
  for (int axis = AXES; axis-- > 0; index /= lengths[axis]) at[axis] = index % lengths[axis];
}

// The sum over taps k of weight(k) x(site - sign (k - reach)), in the second step.
static double convolved(const Space *space, Trace x, Trace weights, const int *extent, int sign,
                        int site) {
  int at[AXES];
  unravel(site, space->sites, at);
  double sum = 0;
  for (int tap = 0; tap < (int)weights.width; tap++) {
    int offset[AXES];
    unravel(tap, extent, offset);
    int source = 0;
    bool is_inside = true;
    for (int axis = 0; axis < AXES; axis++) {
      int sites = space->sites[axis];
      int from = at[axis] - sign * (offset[axis] - space->reach[axis]);
      if (space->circular[axis]) from = (from % sites + sites) % sites;
      is_inside &= from >= 0 && from < sites;
      source = source * sites + from;
    }
    if (is_inside) sum += value_at(weights, 1, (size_t)tap) * value_at(x, 1, (size_t)source);
  }
  return sum;
}

static void assert_convolved(const Space *space, const Result *result, const char *probe,
                             const int *extent, int sign) {
  Trace actual = trace(result, probe);
  Trace x = trace(result, "x");
  Trace weights = trace(result, "w");
  for (int site = 0; site < (int)actual.width; site++) {
    assert_close(value_at(actual, 1, (size_t)site),
                 convolved(space, x, weights, extent, sign, site), 1e-11);
  }
}

static void explicit_weights_convolve_by_any_method(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < SPACES; i++) {
    Space space = random_space(random);
    g_autofree char *start = preamble(&space);
    g_autoptr(Result) result = run_spec(
        "%s  w: {type: source, value: $weights}\n"
        "probes:\n  x: x\n  w: w\n"
        "  direct: {from: x, kernel: {weights: $weights, circular: $circular, method: direct}}\n"
        "  fft: {from: x, kernel: {weights: $weights, circular: $circular, method: fft}}\n",
        start);
    int extent[] = {2 * space.reach[0] + 1, 2 * space.reach[1] + 1, 2 * space.reach[2] + 1};
    assert_convolved(&space, result, "direct", extent, 1);
    assert_convolved(&space, result, "fft", extent, 1);
  }
}

static void gaussians_agree_between_methods(void) {
  static const char *const METHODS[] = {"auto", "separable", "fft"};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < SPACES; i++) {
    Space space = random_space(random);
    g_autofree char *start = preamble(&space);
    g_autoptr(Result) result = run_spec(
        "%sprobes:\n"
        "  direct: {from: x, kernel: &k {method: direct, circular: $circular, global: 0.1,\n"
        "    gaussians: [{amplitude: 3, sigma: $extent/20}, {amplitude: -2, sigma: $extent/9}]}}\n"
        "  auto: {from: x, kernel: {<<: *k, method: auto}}\n"
        "  separable: {from: x, kernel: {<<: *k, method: separable}}\n"
        "  fft: {from: x, kernel: {<<: *k, method: fft}}\n",
        start);
    Trace direct = trace(result, "direct");
    for (size_t method = 0; method < G_N_ELEMENTS(METHODS); method++) {
      Trace other = trace(result, METHODS[method]);
      for (size_t site = 0; site < direct.width; site++)
        assert_close(value_at(other, 1, site), value_at(direct, 1, site), 1e-12);
    }
  }
}

static void a_shift_convolves_with_its_steering_pattern(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < SPACES / 2; i++) {
    Space space = random_space(random);
    g_autofree char *start = preamble(&space);
    g_autoptr(Result) result = run_spec(
        "%s  w: {type: noise, size: $shape}\n"
        "  forward: &s {type: shift, circular: $circular, origin: $origin}\n"
        "  backward: {<<: *s, direction: backward}\n"
        "connections: [{from: x, to: forward}, {from: w, to: forward.steer},\n"
        "  {from: x, to: backward}, {from: w, to: backward.steer}]\n"
        "probes: {x: x, w: w, forward: forward, backward: backward}\n",
        start);
    assert_convolved(&space, result, "forward", space.sites, 1);
    assert_convolved(&space, result, "backward", space.sites, -1);
  }
}

static void threads_change_no_bit(void) {
  static const char SPEC[] =
      "params: {method: fft}\nrun: {duration: 3}\n"
      "blocks: {u: {type: field, shape: [149, 171], circular: [true, false], noise: 20}}\n"
      "connections: [{from: u, to: u, kernel: {method: $method, global: -0.01,\n"
      "  gaussians: [{amplitude: 9, sigma: 2}, {amplitude: -5, sigma: 3}]}}]\n"
      "probes: {u: u.activation}";
  static const char *const METHODS[][2] = {{"method=fft"}, {"method=separable"}};
  for (size_t i = 0; i < G_N_ELEMENTS(METHODS); i++) {
    g_autoptr(Result) one = try_spec(SPEC, (Trial){.threads = 1, .settings = METHODS[i]});
    g_autoptr(Result) three = try_spec(SPEC, (Trial){.threads = 3, .settings = METHODS[i]});
    assert_same_trace(trace(one, "u"), trace(three, "u"));
  }
}

static void a_kernel_takes_the_space_of_its_field(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  ring: {type: field, shape: 4, initial: [99, -999, -999, -999]}\n"
      "  line: {type: field, shape: 4, initial: [99, -999, -999, -999], circular: false}\n"
      "probes:\n"
      "  ring: {from: ring, kernel: [1, 2, 3], when: t == 0}\n"
      "  line: {from: line, kernel: [1, 2, 3], when: t == 0}");
  assert_values(result, "ring", 2, 3, 0, 1);
  assert_values(result, "line", 2, 3, 0, 0);
}

static void sums_and_ridges_follow_their_axes(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  x: {type: source, value: 'reshape(range(12), [2, 3, 2])'}\n"
      "  y: {type: source, value: [[1, 2], [3, 4]]}\n"
      "probes:\n"
      "  middle: {from: x, sum_over: 1, when: t == 0}\n"
      "  outer: {from: x, sum_over: [0, 2], when: t == 0}\n"
      "  ridge: {from: y, ridge: {axes: [0, 2], shape: [2, 3, 2]}, when: t == 0}\n"
      "  slab: {from: y, ridge: {axes: [0, 1], shape: [2, 2, 2]}, when: t == 0}");
  assert_values(result, "middle", 6, 9, 24, 27);
  assert_values(result, "outer", 14, 22, 30);
  assert_values(result, "ridge", 1, 2, 1, 2, 1, 2, 3, 4, 3, 4, 3, 4);
  assert_values(result, "slab", 1, 1, 2, 2, 3, 3, 4, 4);
}

static void mistakes_are_refused(void) {
  static const char *const CASES[][2] = {
      {"kernel: {}", "needs `gaussians`, `weights` or `global`"},
      {"kernel: [1, 2, 3]", "as many axes"},
      {"kernel: [[1, 2]]", "an odd number"},
      {"kernel: [[nan]]", "finite"},
      {"kernel: {gaussians: [{sigma: [1, 2, 3]}]}", "has 3 values, but the pattern has 2 axes"},
      {"kernel: {gaussians: [{sigma: -1}]}", "zero or positive"},
      {"kernel: {gaussians: [{sigma: 'uniform(1, 2)'}]}", "the same for every seed"},
      {"sum_over: 2", "there is no axis 2"},
      {"sum_over: 0, ridge: 0", "takes 4 values, but gets 5"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\nblocks: {u: {type: field, shape: [4, 5]}}\n"
        "connections: [{from: u, to: u, %s}]",
        CASES[i][0]);
    assert_refused(spec, NULL, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(explicit_weights_convolve_by_any_method);
  ADD_TEST(gaussians_agree_between_methods);
  ADD_TEST(a_shift_convolves_with_its_steering_pattern);
  ADD_TEST(threads_change_no_bit);
  ADD_TEST(a_kernel_takes_the_space_of_its_field);
  ADD_TEST(sums_and_ridges_follow_their_axes);
  ADD_TEST(mistakes_are_refused);
  return g_test_run();
}
