// Seeded random models that mix every family: thread count, the order of the spec, checkpoints and
// replay change no bit.
#include "support/harness.h"

enum { GRAPHS = 40, REPLAYED = 6, MOST_NODES = 7 };

// In these texts `N` is a size, `@` the block's name and `#` that of a rule.
typedef struct {
  const char *definition;
  const char *input;  // NULL if it has none
  const char *output;
  const char *loop;  // a connection of its own, or NULL
  const char *rule;  // a block that the loop needs, or NULL
  int large_size;    // at which it uses threads; 0 to stay small
} Kind;

static const Kind KINDS[] = {
    {"{type: noise, size: N}", NULL, "@"},
    {"{type: source, value: \"sin(200*t + range(N))\"}", NULL, "@"},
    {"{type: band_noise, high: 90 Hz, period: 0.1 s, size: N}", NULL, "@"},
    {"{type: sum, size: N}", "@", "@"},
    {"{type: alpha, tau: 3 ms, size: N}", "@", "@"},
    {"{type: function, inputs: {x: N}, value: \"tanh(x) + uniform(0, 0.1)\"}", "@", "@"},
    {"{type: state, inputs: {u: N}, variables: {x: zeros(N)}, when: step % 3 == 0, update: x = x/2 "
     "+ u}",
     "@", "@"},
    {"{type: ode, inputs: {u: N}, equations: dx/dt = 90*(u - x), initial: {x: ones(N)}}", "@", "@"},
    {"{type: ode, inputs: {u: N}, equations: dx/dt = u - x, initial: {x: ones(N)}, method: euler, "
     "noise: {x: 1}}",
     "@", "@"},
    {"{type: ensemble, neurons: 12, dimensions: N, model: poisson}", "@", "@"},
    {"{type: ensemble, neurons: 17, dimensions: N}", "@", "@",
     "{from: @, to: @, synapse: 5 ms, learn: #}\n  - {from: @, to: #.error, synapse: 2 ms}",
     "{type: pes}"},
    {"{type: field, shape: N, noise: 0.5, resting_level: 0}", "@", "@",
     "{from: @, to: @, kernel: {gaussians: [{amplitude: 2, sigma: 2}], global: -1/N}}",
     .large_size = 40001},
    {"{type: neurons, count: N, inputs: [u], equations: dv/dt = (3 + u - v)/(4 ms), initial: {v: "
     "\"uniform(0, 1)\"}, threshold: v > 1, reset: v = 0, refractory: 2 ms}",
     "@.u", "@.v",
     "{from: @.spikes, to: @.v, wiring: {in_degree: 2}, weight: 0.1, delay: \"randint(0, 4)*(1 "
     "ms)\", learn: #}",
     "{type: stdp, a_plus: 0.01, a_minus: 0.01, bounds: [0, 0.2]}", .large_size = 40001},
    {"{type: reservoir, units: N, density: 1}", "@", "@"},
};

static const char *const SYNAPSES[] = {"synapse: 4 ms", "delay: 2 ms",
                                       "synapse: {type: alpha, tau: 2 ms}"};

typedef struct {
  const Kind *kind;
  char name[8], rule[8], size[8];
} Node;

typedef struct {
  GPtrArray *blocks, *connections, *probes, *metrics;  // lines
  int probe_count;
} Graph;

static char *fill(const Node *node, const char *format, ...) TEC_PRINTF(2, 3);
static char *fill(const Node *node, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  GString *text = g_string_new("");
  g_string_vprintf(text, format, arguments);
  va_end(arguments);
  g_string_replace(text, "N", node->size, 0);
  g_string_replace(text, "@", node->name, 0);
  g_string_replace(text, "#", node->rule, 0);
  return g_string_free(text, FALSE);
}

static Node add_node(Graph *graph, GRand *random, int index) {
  Node node = {&KINDS[g_rand_int_range(random, 0, G_N_ELEMENTS(KINDS))]};
  const Kind *kind = node.kind;
  bool is_large = kind->large_size && g_rand_int_range(random, 0, 6) == 0;
  g_snprintf(node.name, sizeof node.name, "%c%d", g_rand_int_range(random, 'a', 'z'), index);
  g_snprintf(node.rule, sizeof node.rule, "rule%d", index);
  g_snprintf(node.size, sizeof node.size, "%d",
             is_large ? kind->large_size : g_rand_int_range(random, 3, 12));
  g_ptr_array_add(graph->blocks, fill(&node, "  @: %s\n", kind->definition));
  if (kind->rule) g_ptr_array_add(graph->blocks, fill(&node, "  #: %s\n", kind->rule));
  if (kind->loop) g_ptr_array_add(graph->connections, fill(&node, "  - %s\n", kind->loop));
  g_ptr_array_add(graph->probes, fill(&node, "  p%d: {from: %s, function: sum(x), every: %d ms}\n",
                                      index, kind->output, g_rand_int_range(random, 1, 3)));
  g_ptr_array_add(graph->metrics,
                  fill(&node, "  p%d: {type: rms, of: p%d, per: trial}\n", index, index));
  return node;
}

// Connections that go back in the list hold state, so that every loop does.
static void add_inputs(Graph *graph, GRand *random, const Node *nodes, int to) {
  g_autofree char *input = fill(&nodes[to], "%s", nodes[to].kind->input);
  int first = g_rand_int_range(random, 0, graph->probe_count);
  for (int i = g_rand_int_range(random, 0, MIN(3, graph->probe_count)); i >= 0; i--) {
    int from = (first + i) % graph->probe_count;
    bool is_direct = from < to && g_rand_boolean(random);
    const char *synapse = SYNAPSES[g_rand_int_range(random, 0, G_N_ELEMENTS(SYNAPSES))];
    g_ptr_array_add(graph->connections,
                    fill(&nodes[from],
                         "  - {name: c%d_%d, from: \"%s[1:3]\", to: \"%s\", transform: \"normal(0, "
                         "0.3, [%s, 2])\", %s}\n",
                         from, to, nodes[from].kind->output, input, nodes[to].size,
                         is_direct ? "weight: $gain" : synapse));
  }
}

static void append_section(GString *spec, const char *name, GPtrArray *lines, GRand *shuffler) {
  g_string_append_printf(spec, "%s:\n", name);
  while (lines->len > 0) {
    guint pick = (guint)g_rand_int_range(shuffler, 0, (gint32)lines->len);
    g_autofree char *line = g_ptr_array_steal_index_fast(lines, pick);
    g_string_append(spec, line);
  }
  g_ptr_array_unref(lines);
}

// The model depends on `seed` alone, and the order of its lines on `order`.
static char *random_spec(guint32 seed, guint32 order, int *probe_count) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GRand) shuffler = g_rand_new_with_seed(order);
  Graph graph = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                 g_rand_int_range(random, 2, MOST_NODES + 1)};
  Node nodes[MOST_NODES];
  for (int i = 0; i < graph.probe_count; i++) nodes[i] = add_node(&graph, random, i);
  for (int i = 0; i < graph.probe_count; i++) {
    if (nodes[i].kind->input) add_inputs(&graph, random, nodes, i);
  }
  GString *spec = g_string_new("params: {gain: 1}\nrun: {dt: 1 ms}\n");
  g_string_append_printf(spec,
                         "phases:\n  - {name: train, repeat: 2, duration: 7 ms, set: {gain: "
                         "\"uniform(0, 2)\"}, reset: [%s]}\n"
                         "  - {name: test, repeat: 1, duration: 6 ms, learn: false}\n",
                         nodes->name);
  append_section(spec, "blocks", graph.blocks, shuffler);
  append_section(spec, "connections", graph.connections, shuffler);
  append_section(spec, "probes", graph.probes, shuffler);
  append_section(spec, "metrics", graph.metrics, shuffler);
  *probe_count = graph.probe_count;
  return g_string_free(spec, FALSE);
}

static void assert_same_results(const Result *a, const char *spec, Trial trial, int probe_count) {
  g_autoptr(Result) b = try_spec(spec, trial);
  assert_finished(b);
  for (int i = 0; i < probe_count; i++) {
    g_autofree char *name = g_strdup_printf("p%d", i);
    assert_same_trace(trace(a, name), trace(b, name));
    g_assert_cmpfloat(metric(a, name), ==, metric(b, name));
  }
}

static void threads_order_and_checkpoints_change_nothing(void) {
  for (guint32 seed = 0; seed < GRAPHS; seed++) {
    int probes = 0;
    g_autofree char *spec = random_spec(seed, 0, &probes);
    g_autofree char *shuffled = random_spec(seed, 1, &probes);
    g_autoptr(Result) plain = try_spec(spec, (Trial){seed});
    if (*plain->errors || plain->failure) g_test_message("%s", spec);
    assert_finished(plain);
    assert_same_results(plain, spec, (Trial){seed, .threads = 2 + seed % 2}, probes);
    assert_same_results(plain, shuffled, (Trial){seed}, probes);
    assert_same_results(plain, spec, (Trial){seed, .resume_every = 4 + seed % 7}, probes);
  }
}

static void replay_changes_nothing(void) {
  g_autoptr(Folder) folder = folder_new();
  for (guint32 seed = GRAPHS; seed < GRAPHS + REPLAYED; seed++) {
    int probes = 0;
    g_autofree char *spec = random_spec(seed, 0, &probes);
    g_autofree char *name = g_strdup_printf("graph%u.yaml", seed);
    folder_write(folder, name, spec);
  }
  g_assert_cmpint(shell(folder, "tectum run *.yaml --seeds 2 --jobs 2 && rm *.yaml"), ==, 0);
  g_assert_cmpint(shell(folder, "tectum replay --jobs 1"), ==, 0);
  assert_contains(folder->out, "identical");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(threads_order_and_checkpoints_change_nothing);
  ADD_TEST(replay_changes_nothing);
  return g_test_run();
}
