#include "support/harness.h"

#define COUNTING                                                                                   \
  "outputs: {n: count, twice: twice}, blocks: {count: {type: state, variables: [n], update: n += " \
  "1}, "                                                                                           \
  "twice: {type: function, value: 2*x}}, connections: [{from: count, to: twice}]"

static void modules_nest_and_form_arrays(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 0}\n"
      "modules:\n"
      "  scale: {params: {by: 1}, inputs: {x: f}, outputs: {y: f}, blocks: {f: {type: function, "
      "value: $by*x}}}\n"
      "  bank:\n"
      "    params: {count: 2, offset: false}\n"
      "    inputs: {x: [in, copy]}\n"
      "    outputs: {y: out, tail: \"copy[1:]\"}\n"
      "    blocks:\n"
      "      in: {type: sum}\n      copy: {type: sum}\n      out: {type: sum, size: $count}\n"
      "      part: {type: scale, copies: $count, by: 10^$index}\n"
      "      extra: {type: source, value: 1, if: $offset}\n"
      "    connections:\n"
      "      - {copies: $count, from: \"in[$index]\", to: \"part[$index]\"}\n"
      "      - {copies: $count, from: \"part[$index].y\", to: \"out[$index]\"}\n"
      "      - {if: {$offset: [true, yes]}, from: extra, to: \"out[0]\"}\n"
      "blocks: {x: {type: source, value: [1, 2, 3]}, a: {type: bank, count: 3}, b: {type: bank, "
      "offset: true}}\n"
      "connections: [{from: x, to: a}, {from: \"x[1:]\", to: b.x}]\n"
      "probes: {a: a, b: b.y, tail: \"a.tail[-1]\", inside: \"a.part[-1].f\"}\n");
  assert_values(result, "a", 1, 20, 300);
  assert_values(result, "b", 3, 30);
  assert_values(result, "tail", 3);
  assert_values(result, "inside", 300);
}

static void a_disabled_module_holds_its_state(void) {
  g_autoptr(Result) result =
      run_spec("run: {duration: 6}\nmodules: {counter: {" COUNTING
               "}}\n"
               "blocks: {gated: {type: counter}, cleared: {type: counter}, on: {type: source, "
               "samples: [1, 0, 0, 1]}, clear: {type: source, value: t == 2}}\n"
               "connections: [{from: \"on\", to: gated.enable}, {from: clear, to: cleared.reset}]\n"
               "probes: {gated: gated, twice: gated.twice, cleared: cleared}\n");
  assert_values(result, "gated", 0, 1, 1, 1, 2, 3, 4);
  assert_values(result, "twice", 0, 0, 0, 2, 4, 6, 8);
  assert_values(result, "cleared", 0, 1, 2, 0, 1, 2, 3);
}

static void a_module_can_have_its_own_clock(void) {
  g_autoptr(Result) result =
      run_spec("run: {duration: 4}\nmodules: {fast: {clock: {steps: 10}, " COUNTING
               "}}\n"
               "blocks: {free: {type: fast}, run: {type: fast}, enable: {type: source, samples: "
               "[1, 0, 1]}, again: {type: source, value: t == 3}}\n"
               "connections: [{from: enable, to: run.enable}, {from: again, to: run.reset}]\n"
               "probes: {free: free.twice, run: run, late: {from: free, delay: 1}}\n");
  assert_values(result, "free", 0, 20, 40, 60, 80);
  assert_values(result, "run", 0, 10, 10, 20, 10);
  assert_values(result, "late", 0, 0, 10, 20, 30);
}

static void clocked_modules_see_each_other_as_they_were(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2 ms, dt: 1 ms}\n"
      "modules:\n"
      "  adder:\n"
      "    clock: {dt: 0.5 ms}\n    inputs: {x: total}\n    outputs: {n: total, time: time}\n"
      "    blocks: {total: {type: state, inputs: [x], variables: {n: 1}, update: n += x}, time: "
      "{type: source, value: t}}\n"
      "blocks: {a: {type: adder}, b: {type: adder}}\n"
      "connections: [{from: a, to: b}, {from: b, to: a}]\nprobes: {a: a, b: b, time: a.time}\n");
  assert_values(result, "a", 1, 3, 9);
  assert_values(result, "b", 1, 3, 9);
  assert_values(result, "time", 0, 0.001, 0.002);
}

static void errors_point_to_definition_and_use(void) {
  const char *spec =
      "run: {duration: 1}\nmodules:\n"
      "  inner: {params: {n: 1}, blocks: {s: {type: sum, size: $n - 1}}}\n"
      "  outer: {blocks: {part: {type: inner}}}\n"
      "blocks: {top: {type: outer}}\n";
  assert_refused(spec, "3:60", "spec.yaml:4:33: note: in the module `inner`, used here as `part`");
  assert_refused(spec, NULL, "spec.yaml:5:22: note: in the module `outer`, used here as `top`");
  assert_refused(
      "run: {duration: 1}\nmodules: {a: {blocks: {x: {type: b}}}, b: {blocks: {y: {type: "
      "a}}}}\nblocks: {z: {type: a}}",
      "2:63", "includes itself: a -> b -> a");
  assert_refused("run: {duration: 1 s, dt: 1 ms}\nblocks: {z: {type: integrator, nuerons: 5}}",
                 "2:32", "did you mean `neurons`");
  assert_refused("run: {duration: 1}\nblocks: {z: {type: sum, copies: 2}}\nprobes: {p: z}", "3:13",
                 "pick one copy");
  assert_refused("run: {duration: 1}\nblocks: {z: {type: sum, copies: 2}}\nprobes: {p: \"z[2]\"}",
                 NULL, "no copy 2");
  assert_refused(
      "run: {duration: 1}\nmodules: {m: {clock: {dt: 0.3}, blocks: {s: {type: sum}}}}\nblocks: {z: "
      "{type: m}}",
      "2:22", "does not divide");
}

static void includes_are_relative_to_their_file(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "study/spec.yaml",
               "include: [lib/a.yaml, lib/b.yaml]\nrun: {duration: 0}\nblocks: {x: {type: "
               "a}}\nprobes: {x: x}\n");
  folder_write(folder, "study/lib/a.yaml",
               "include: b.yaml\nmodules: {a: {outputs: {y: s}, blocks: {s: {type: b}}}}\n");
  folder_write(
      folder, "study/lib/b.yaml",
      "include: a.yaml\nmodules: {b: {outputs: {y: s}, blocks: {s: {type: source, value: 7}}}}\n");
  g_autofree char *path = g_build_filename(folder->path, "study", "spec.yaml", NULL);
  g_autoptr(Result) result = try_file(path, (Trial){0});
  assert_finished(result);
  assert_values(result, "x", 7);
  assert_refused("include: nowhere.yaml\nrun: {duration: 1}\nblocks: {a: {type: sum}}", "1:10",
                 "cannot read `nowhere.yaml`");
}

static void a_module_refuses_bad_parameters_where_it_is_used(void) {
#define PICKY                                                                                  \
  "run: {duration: 1}\nmodules: {m: {params: {rule: oja, n: 1}, choices: {rule: [oja, bcm]}, " \
  "blocks: {a: {type: noise}},\n"                                                              \
  "  refuse: [{if: [{$rule: bcm}, $n > 1], because: bcm takes one}]}}\n"
  assert_refused(PICKY "blocks: {a: {type: m, rule: ojaa}}", "4:29", "did you mean `oja`");
  assert_refused(PICKY "blocks: {a: {type: m, rule: bcm, n: 2}}", "4:13", "bcm takes one");
  result_free(run_spec(PICKY "blocks: {a: {type: m, rule: BCM}, b: {type: m, n: 2}}"));
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(modules_nest_and_form_arrays);
  ADD_TEST(a_disabled_module_holds_its_state);
  ADD_TEST(a_module_can_have_its_own_clock);
  ADD_TEST(clocked_modules_see_each_other_as_they_were);
  ADD_TEST(errors_point_to_definition_and_use);
  ADD_TEST(includes_are_relative_to_their_file);
  ADD_TEST(a_module_refuses_bad_parameters_where_it_is_used);
  return g_test_run();
}
