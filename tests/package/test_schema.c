// The JSON Schema agrees with `tectum check`, as judged by Python's jsonschema.
#include "support/harness.h"

#define VALIDATE                                                                           \
  "tectum schema >schema.json && /usr/bin/python3 \"$PROJECT/tests/package/validate.py\" " \
  "schema.json "

static void accepts_every_shipped_spec_and_example(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(
      shell(folder,
            "awk '/^```/ {out = /yaml/ ? \"doc\" ++n \".yaml\" : \"\"; next} out {print >out}' "
            "\"$PROJECT\"/README.md \"$PROJECT\"/docs/*.md && " VALIDATE
            "doc*.yaml $(find \"$PROJECT\"/{experiments,benchmarks} -name '*.yaml') >verdicts && "
            "grep -q 'nef/square.yaml: ok' verdicts && sed '/: ok$/d' verdicts"),
      ==, 0);
  g_assert_cmpstr(folder->out, ==, "");
}

#define SOURCE "run: {duration: 1}\nblocks: {a: {type: source, value: 1}, "
#define PROBED SOURCE "}\nprobes: {p: a}\n"
#define LINKED(keys) SOURCE "b: {type: sum}}\nconnections: [{from: a, " keys "}]\n"

static const struct {
  const char *yaml, *place;  // no place if the spec is good
} CASES[] = {
    {LINKED("to: b, synapse: {type: alpha, tau: 2}, weight: [2], delay: null")},
    {LINKED("to: b, synapse: {tau: 2, method: backward_euler}")},
    {SOURCE "b: $b}\nparams: {b: {type: source, value: 1}}"},
    {SOURCE "b: {type: $kind, value: 1}}\nparams: {kind: source}"},
    {SOURCE "b: {type: own, k: 2}}\nmodules: {own: {params: {k: 1}, blocks: {c: {type: source, "
            "value: $k}}}}"},
    {PROBED
     "metrics: {m: {type: mean, of: p}, n: 2*m, o: {type: expression, value: m}}\nexpect: m > 0"},
    {"[1, 2]", ""},
    {PROBED "metric: {}", ""},
    {"run: {duration: 1, step: 1}\nblocks: {a: {type: source, value: 1}}", "run"},
    {SOURCE "b: {type: ensembel}}", "blocks.b.type"},
    {SOURCE "b: {value: 1}}", "blocks.b"},
    {SOURCE "b: source}", "blocks.b"},
    {SOURCE "b: {type: ensemble, neurons: 9, nuerons: 10}}", "blocks.b"},
    {SOURCE "b: {type: ensemble, neurons: -3}}", "blocks.b.neurons"},
    {SOURCE "b: {type: ensemble, neurons: 2.5}}", "blocks.b.neurons"},
    {SOURCE "b: {type: ensemble, neurons: 9, model: hodgkin}}", "blocks.b.model"},
    {SOURCE "b: {type: alpha}}", "blocks.b"},
    {SOURCE "b: {type: source, value: {x: 1}}}", "blocks.b.value"},
    {SOURCE "b: {type: source, value: 1, seed: -1}}", "blocks.b.seed"},
    {SOURCE "b: {type: state, variables: [x], events: [{when: x > 1}]}}", "blocks.b.events"},
    {SOURCE "b: {type: basal_ganglia, action: 3}}", "blocks.b"},
    {SOURCE "b: {type: own}}\nmodules: {own: {blocks: {c: {type: source, valu: 1}}}}",
     "modules.own.blocks.c"},
    {SOURCE "}\nconnections: {from: a, to: a}", "connections"},
    {LINKED("synapse: 2"), "connections.0"},
    {LINKED("to: b, synaps: 2"), "connections.0"},
    {LINKED("to: b, synapse: {type: alpha, tao: 2}"), "connections.0.synapse"},
    {"blocks: {a: {type: source, value: 1}}\nphases: [{name: p, phases: [{duration: 1}]}]",
     "phases.0.phases.0"},
    {SOURCE "}\nprobes: {p: {from: a, store: maybe}}", "probes.p.store"},
    {PROBED "metrics: {m: {type: meen, of: p}}", "metrics.m.type"},
    {PROBED "metrics: {m: {type: rmse, of: p}}", "metrics.m"},
    {PROBED "metrics: {m: {type: mean, of: p, per: step}}", "metrics.m.per"},
    {PROBED "study: {seed: 3}", "study"},
    {PROBED "expect: [{where: {}}]", "expect"},
};

static void judges_as_the_loader_does(void) {
  g_autoptr(Folder) folder = folder_new();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *name = g_strdup_printf("%02zu.yaml", i);
    folder_write(folder, name, CASES[i].yaml);
  }
  g_assert_cmpint(shell(folder, VALIDATE "*.yaml"), ==, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *verdict = CASES[i].place
                                   ? g_strdup_printf("%02zu.yaml: %s: ", i, CASES[i].place)
                                   : g_strdup_printf("%02zu.yaml: ok", i);
    assert_contains(folder->out, verdict);
    g_autoptr(Result) result = try_spec(CASES[i].yaml, (Trial){0});
    if ((*result->errors != '\0') != (CASES[i].place != NULL))
      g_error("the loader disagrees on\n%s\n%s", CASES[i].yaml, result->errors);
  }
}

static void every_key_of_a_block_has_help(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(shell(folder, "tectum schema"), ==, 0);
  g_autoptr(json_t) schema = json_loads(folder->out, 0, NULL);
  const TecRegistry *registry = tec_builtin_registry();
  for (const TecFamily *const *family = registry->families; *family; family++) {
    for (const TecBlockType *const *type = (*family)->blocks; type && *type; type++) {
      g_autofree char *name = g_strconcat("block.", (*type)->name, NULL);
      for (const TecParam *param = (*type)->params; param && param->key; param++) {
        const char *help = "";
        json_unpack(schema, "{s{s{s{s{ss}}}}}", "definitions", name, "properties", param->key,
                    "description", &help);
        g_assert_true(param->help && *param->help);
        assert_contains(help, param->help);
      }
    }
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(accepts_every_shipped_spec_and_example);
  ADD_TEST(judges_as_the_loader_does);
  ADD_TEST(every_key_of_a_block_has_help);
  return g_test_run();
}
