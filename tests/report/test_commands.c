// `tectum plot` and `tectum report`, through the real command.
#include <math.h>
#include <string.h>

#include "support/harness.h"

static Folder *with_results(const char *spec) {
  Folder *folder = folder_new();
  folder_write(folder, "spec.yaml", spec);
  if (shell(folder, "tectum run spec.yaml") != 0) g_error("%s", folder->err);
  return folder;
}

static void assert_data(Folder *folder, const char *options, const char *expected) {
  if (shell(folder, "tectum plot --data csv %s", options) != 0) g_error("%s", folder->err);
  g_assert_cmpstr(folder->out, ==, expected);
}

// The figure must be well-formed XML. Leaves it in `folder->out`.
static void draw(Folder *folder, const char *options) {
  if (shell(folder, "tectum plot %s", options) != 0) g_error("%s: %s", options, folder->err);
  g_autoptr(GError) error = NULL;
  g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
  if (g_markup_parse_context_parse(parser, folder->out, -1, &error))
    g_markup_parse_context_end_parse(parser, &error);
  g_assert_no_error(error);
  g_assert_false(g_regex_match_simple("[\"M -](nan|inf)\\b", folder->out, 0, 0));
}

static const char SWEEP[] =
    "params: {a: 1, tau: 1 ms, kind: x}\n"
    "run: {duration: 2 ms, dt: 1 ms}\n"
    "blocks: {s: {type: source, value: $a + 1000*$tau}}\n"
    "probes: {s: s}\n"
    "metrics: {m: {type: final, of: s}, twice: 2*m}\n"
    "study: {grid: {tau: [4 ms, 1 ms, 2 ms], a: [10, 20]}}\n";

static void a_sweep_is_drawn_against_its_numeric_parameter(void) {
  g_autoptr(Folder) folder = with_results(SWEEP);
  assert_data(folder, "",
              "series,tau,value,low,high\na=10,0.001,11,,\na=10,0.002,12,,\na=10,0.004,14,,\n"
              "a=20,0.001,21,,\na=20,0.002,22,,\na=20,0.004,24,,\n");
  draw(folder, "--size 85x60 --title Growth --legend weak --legend strong");
  const char *const parts[] = {"width=\"85mm\" height=\"60mm\"", ">tau (ms)<", ">strong<",
                               ">Growth<"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) assert_contains(folder->out, parts[i]);
  assert_data(folder, "--metric twice --x a --where tau=2ms",
              "a,twice,low,high\n10,24,,\n20,44,,\n");
  assert_data(folder, "--where 'tau = 0.001' --where 'tau=4 ms' --where a=2e1",
              "variant,m,low,high\ntau=4 ms,24,,\ntau=1 ms,21,,\n");
  assert_data(
      folder, "--x a --y tau",
      "a,tau,m\n10,0.001,11\n20,0.001,21\n10,0.002,12\n20,0.002,22\n10,0.004,14\n20,0.004,24\n");
  assert_data(folder, "--x a --group kind --average median",
              "a,m,low,high\n10,12,11.5,13\n20,22,21.5,23\n");
  assert_contains(folder->err, "pooled");
}

static void large_designs_become_maps_scatters_and_lists(void) {
  static const char *const CASES[][2] = {
      {"grid: {a: range(9), b: range(10)}", "b,a,m\n0,0,0\n1,0,10\n"},
      {"sobol: {count: 30, params: {a: {from: 0, to: 1}, b: {from: 0, to: 1}}}", "a,m,low,high\n"},
      {"grid: {word: [one, two], a: [1, 2]}", "series,variant,value,low,high\none,a=1,1,,\n"},
      {"variants: {up: {b: 1}, down: {b: -1}}, grid: {a: [1, 2]}",
       "series,variant,value,low,high\nup,a=1,11,,\n"},
      {"variants: {full: {a: 2}, half: {a: 1}, none: {}}", "variant,m,low,high\nfull,2,,\n"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "params: {a: 0, b: 0, word: one}\nrun: {duration: 1}\nblocks: {s: {type: source, value: $a "
        "+ 10*$b}}\n"
        "probes: {s: s}\nmetrics: {m: {type: final, of: s}}\nstudy: {%s}\n",
        CASES[i][0]);
    g_autoptr(Folder) folder = with_results(spec);
    shell(folder, "tectum plot --data csv");
    assert_contains(folder->out, CASES[i][1]);
    g_assert_cmpint(shell(folder, "tectum report"), ==, 0);
    g_assert_null(strstr(folder->out, "Not drawn"));
  }
}

static void a_confusion_matrix_has_true_classes_in_rows(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {duration: 2}\nblocks: {chosen: {type: source, value: \"[0, 1]\"}, truth: {type: "
      "source, value: \"[t < 2, t == 2]\"}}\n"
      "probes: {chosen: chosen, truth: truth}\nmetrics: {c: {type: confusion, of: chosen, against: "
      "truth}}\n");
  assert_data(folder, "--kind map", "chosen class,true class,cases\n0,1,0\n1,1,1\n0,0,0\n1,0,2\n");
}

static void the_commands_in_the_manual_work(void) {
  g_autoptr(Folder) folder = folder_new();
  if (shell(folder,
            "block() { sed -n \"/^...$1$/,/^...$/p\" $PROJECT/docs/reports.md | grep -v '^```'; }; "
            "block yaml > learning.yaml && block sh | bash -e && ls *.html *.svg *.csv") != 0) {
    g_error("%s", folder->err);
  }
}

static void intervals_are_those_of_compare(void) {
  g_autoptr(Folder) folder = with_results(
      "params: {a: 0}\nrun: {duration: 1}\nblocks: {s: {type: source, value: \"normal($a, 1)\"}}\n"
      "probes: {s: s}\nmetrics: {m: {type: final, of: s}}\nstudy: {grid: {a: [1, 2, 3]}, seeds: "
      "7}\n");
  g_assert_cmpint(shell(folder,
                        "tectum compare --format csv | tail -n +2 | cut -d, -f6-8 > a &&"
                        "tectum plot --data csv | tail -n +2 | cut -d, -f2- | cmp - a &&"
                        "tectum plot --probe s --kind band --time 1..2 --data csv | tail -n +2 | "
                        "cut -d, -f3- | cmp - a"),
                  ==, 0);
}

static void long_recordings_keep_their_peaks(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {duration: 30011}\n"
      "blocks:\n"
      "  line: {type: source, value: 7*(t == 12345) - 3*(t == 20001)}\n"
      "  row: {type: source, value: 5*(t == 2340)*(range(701) == 333)}\n"
      "  sheet: {type: source, value: \"9*(t == 1110)*outer(range(140) == 77, range(3) == 1)\"}\n"
      "probes: {line: line, row: {from: row, every: 20}, sheet: {from: sheet, every: 30}}\n");
  shell(folder, "tectum plot --probe line --data csv | grep -v ',-\\?0$'");
  g_assert_cmpstr(folder->out, ==, "step,line\n12345,7\n20001,-3\n");
  shell(folder, "tectum plot --probe row --data csv | grep -c ',5$'");
  g_assert_cmpstr(folder->out, ==, "1\n");
  shell(folder, "tectum report");
  assert_contains(folder->out, ">t = 1110<");
  g_assert_cmpuint(strlen(folder->out), <, 150000);
}

static void curves_count_trials_and_mark_phases(void) {
  g_autoptr(Folder) folder = with_results(
      "blocks: {s: {type: source, value: 2*trial + 10*phase.index}}\n"
      "phases: [{name: early, repeat: 2, duration: 1}, {name: late, repeat: 3, duration: 1}]\n"
      "probes: {s: s, late: {from: s, phase: late}}\n"
      "metrics:\n"
      "  all: {type: mean, of: s, phase: [early, late], per: trial}\n"
      "  end: {type: mean, of: s, phase: late, per: trial, trials: [1, 3]}\n");
  assert_data(folder, "--curve all", "trial,all,low,high\n0,0,,\n1,2,,\n2,10,,\n3,12,,\n4,14,,\n");
  assert_data(folder, "--curve all --smooth 2",
              "trial,all,low,high\n0,0,,\n1,1,,\n2,6,,\n3,11,,\n4,13,,\n");
  assert_data(folder, "--curve end", "trial,end,low,high\n1,12,,\n2,14,,\n");
  draw(folder, "--curve all");
  assert_contains(folder->out, ">early<");
  draw(folder, "--probe s");
  assert_contains(folder->out, ">late<");
}

static void fields_and_paths_have_their_values_in_place(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {duration: 2}\nblocks: {s: {type: source, value: \"t*[[1, 2, 3], [4, 5, 6]]\"}, v: "
      "{type: source, value: \"[t, -t^2 - 1]\"}}\n"
      "probes: {s: s, v: v}\n");
  assert_data(folder, "--probe s --kind snapshot --time 0..1",
              "axis 1,axis 0,s\n0,0,1\n1,0,2\n2,0,3\n0,1,4\n1,1,5\n2,1,6\n");
  assert_data(folder, "--probe 's[1]' --kind snapshot", "index,s[1]\n0,8\n1,10\n2,12\n");
  assert_data(folder, "--probe 'v[1]' --x 'v[0]'", "v[0],v[1]\n0,-1\n1,-2\n2,-5\n");
}

static void convergence_is_drawn_against_evaluations(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {until: problem.done}\n"
      "blocks:\n"
      "  search: {type: random_search, dimensions: 2, bounds: [-5, 5]}\n"
      "  problem: {type: objective, function: sphere, dimensions: 2, budget: 333}\n"
      "connections: [{from: search.candidates, to: problem}, {from: problem, to: search.values}]\n"
      "probes: {gap: problem.gap}\nmetrics: {gap: {type: final, of: gap}}\n");
  shell(folder,
        "tectum plot --data csv | tail -1 | cut -d, -f2 | sed 's/.*/333,&,,/' > last &&"
        "tectum plot --probe problem.progress --data csv > curve && tail -1 curve | cmp - last && "
        "head -1 curve");
  g_assert_cmpstr(folder->out, ==, "evaluations,gap to the minimum,low,high\n");
}

static void a_rate_is_not_zero_where_nothing_was_recorded(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {dt: 1 ms}\n"
      "blocks: {n: {type: neurons, count: 3, equations: [dv/dt = 0], initial: {v: 1}, threshold: v "
      "> 0, reset: [v = 1]}}\n"
      "phases: [{name: a, duration: 50 ms}, {name: b, duration: 50 ms}, {name: c, duration: 50 "
      "ms}, {name: d, duration: 50 ms}]\n"
      "probes: {all: n.spikes, some: {from: n.spikes, phase: [b, d]}}\n");
  static const char RATES[] =
      "tectum plot --kind rate --data table --probe %s | awk 'NR > 1 {print $2}' | uniq -c | xargs";
  shell(folder, RATES, "some");
  g_assert_cmpstr(folder->out, ==, "50 1000 50 50 1000\n");
  shell(folder, RATES, "all --time '20 ms..60 ms'");
  g_assert_cmpstr(folder->out, ==, "40 1000\n");
}

static void absent_synapses_are_not_counted_as_weights(void) {
  g_autoptr(Folder) folder = with_results(
      "run: {duration: 2 ms, dt: 1 ms, save_weights: true}\n"
      "blocks:\n"
      "  inputs: {type: poisson, count: 6, rate: 0}\n"
      "  cells: {type: lif, count: 6}\n"
      "  rule: {type: stdp, a_plus: 0.1, a_minus: 0.1, bounds: [0, 2]}\n"
      "connections:\n"
      "  - {name: plastic, from: inputs, to: cells.exc, wiring: one_to_one,\n"
      "     weight: 'uniform(1, 2)', learn: rule}\n"
      "probes: {w: plastic.weights}\n");
  g_assert_cmpint(shell(folder,
                        "cmp <(tectum plot --probe w --kind histogram --data csv | tail -n +2) "
                        "<(tectum plot --weights plastic --data csv | tail -n +2)"),
                  ==, 0);
  assert_contains(folder->err, "30 of 36 that are always 0");
}

static Folder *gallery;

static void spikes_and_weights_agree_with_the_stored_ones(void) {
  g_assert_cmpint(shell(gallery,
                        "cmp <(tectum plot --run 2 --probe spikes --data csv | tail -n +2) "
                        "<(tectum export --run 2 --probe spikes | tail -n +2)"),
                  ==, 0);
  shell(gallery,
        "tectum plot --run 2 --probe spikes --kind rate --data csv | awk -F, 'NR > 1 {sum += $2} "
        "END {print sum / (NR - 1)}'");
  double drawn = g_ascii_strtod(gallery->out, NULL);
  shell(gallery,
        "tectum plot --run 2 --metric firing --data csv | tail -1 | sed 's/,,$//; s/.*,//'");
  assert_close(drawn, g_ascii_strtod(gallery->out, NULL), 1e-3);
  g_assert_cmpfloat(drawn, >, 50);
  g_assert_cmpint(
      shell(gallery,
            "tectum plot --run 2 --weights learned:learn --data csv | tail -n +2 > saved && "
            "test $(wc -l < saved) = 60 && tectum plot --run 2 --probe decoders --data csv | tail "
            "-n +2 | cmp - saved"),
      ==, 0);
}

static void the_command_under_each_figure_draws_it(void) {
  g_assert_cmpint(shell(gallery,
                        "tectum report --where tau=5ms --where rate=1e-3 --out page.html && grep "
                        "-o '<code>tectum plot [^<]*' page.html | "
                        "sed \"s/<code>tectum plot//; s/&apos;/'/g\""),
                  ==, 0);
  g_auto(GStrv) commands = g_strsplit(g_strchomp(gallery->out), "\n", -1);
  g_assert_cmpuint(g_strv_length(commands), ==, 12);
  for (char **command = commands; *command; command++) draw(gallery, *command);
  assert_contains(gallery->out, ">synapse: 5 ms<");
}

static void a_report_has_every_part(void) {
  g_assert_cmpint(shell(gallery, "tectum report gallery --baseline 'rate=1e-4,tau=5ms'"), ==, 0);
  const char *const parts[] = {"<th>95% interval", "<th>p (Holm)",
                               ">firing (Hz)<",    "<h2>Curves over trials",
                               "class=\"film\"",   "<h2>Saved weights",
                               "<h2>Model",        "run: {dt: 1 ms, save_weights: true}",
                               "<th>compiler"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) assert_contains(gallery->out, parts[i]);
  g_assert_null(strstr(gallery->out, "Not drawn"));
}

static void terminals_get_bars_and_sparklines(void) {
  shell(gallery, "tectum compare; tectum show 1");
  g_assert_true(g_str_is_ascii(gallery->out));
  shell(gallery, "SHELL=bash script -qec 'tectum compare --metric firing' /dev/null");
  assert_contains(gallery->out, "─●─");
  g_autoptr(Folder) folder = with_results(
      "run: {duration: 7}\nblocks: {s: {type: source, value: t}}\nprobes: {ramp: s}\n");
  shell(folder, "SHELL=bash script -qec 'tectum show 1' /dev/null");
  assert_contains(folder->out, "▁▂▃▄▅▆▇█");
}

static void mistakes_are_named_and_write_nothing(void) {
  static const char *const CASES[][2] = {
      {"plot --metric rmes", "did you mean `rmse`"},
      {"plot --probe spike", "did you mean `spikes`"},
      {"plot --curve rmse", "no finished run has"},
      {"plot --x rat", "did you mean `rate`"},
      {"plot --where rate=7", "no run of gallery matches"},
      {"plot --where rate", "NAME=VALUE"},
      {"plot --probe 'output[2]'", "from 0 to 1"},
      {"plot --probe output --kind band", "a probe of one value"},
      {"plot --probe miss --kind raster", "holds none"},
      {"plot --probe miss --time 5..6", "no finite sample between"},
      {"plot --probe miss --x 'line[0]'", "other times"},
      {"plot --probe miss --x 'output[0]' --kind band", "never falls"},
      {"plot --probe miss --smooth 3", "--smooth does not apply to --probe"},
      {"plot --metric rmse --probe miss", "give one of"},
      {"plot --y-range 2..1", "a lower and a higher"},
      {"plot --legend one", "each of the figure's 2 series"},
      {"plot --size 1x1", "millimetres"},
      {"plot --kind pie", "one of lines, band"},
      {"plot --run 999", "no run 999"},
      {"plot --out gallery.yaml", "must name a .svg file"},
      {"report --out results/results.db", "must name a .html file"},
      {"report galery", "did you mean `gallery`"},
      {"report --baseline none", "no variant `none`"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_assert_cmpint(shell(gallery, "tectum %s", CASES[i][0]), ==, 2);
    assert_contains(gallery->err, CASES[i][1]);
    g_assert_cmpstr(gallery->out, ==, "");
  }
}

static void hostile_names_stay_text(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(shell(folder, "tectum run $PROJECT/tests/browser/hostile.yaml"), ==, 1);
  g_assert_cmpint(shell(folder, "tectum report"), ==, 0);
  assert_contains(folder->out,
                  "<h1>&lt;script&gt;alert(&quot;it&apos;s&quot;)&lt;/script&gt;</h1>");
  assert_contains(folder->out, "<strong>6 failed</strong>");
  assert_contains(folder->out, "is no longer finite");
  g_assert_false(
      g_regex_match_simple("<script>alert|<img|<b>|<!--|\" onload|\a", folder->out, 0, 0));
  draw(folder, "--title $'</text><script>\\xff\\x01' --x-label '\"<b>'");
  assert_contains(folder->out, "alert(3)&lt;/script&gt;");
  g_assert_false(g_regex_match_simple("<script|<b>|&#x", folder->out, 0, 0));
  assert_contains(folder->err, "6 of the values");
}

static void extreme_and_missing_values_are_drawn(void) {
  g_autoptr(Folder) folder = with_results(
      "params: {v: 0}\nrun: {duration: 3}\n"
      "blocks: {s: {type: source, value: $v*(-1)^t}, wide: {type: source, value: "
      "$v*(-1)^range(20)}}\n"
      "probes: {s: s, wide: wide, never: {from: s, when: t < 0}}\n"
      "metrics: {m: {type: max, of: s}, inverse: 1/m, none: {type: crossing, of: never, level: "
      "1}}\n"
      "study: {grid: {v: [0, 1e-320, 1, 1.7e308]}, seeds: 2}\n");
  const char *const options[] = {"--metric m",
                                 "--metric inverse --y-scale linear",
                                 "--metric m --x-scale log --kind lines",
                                 "--probe s --kind band",
                                 "--probe s --where v=0 --y-scale log",
                                 "--probe wide --where v=1.7e308",
                                 "--probe wide --where v=1.7e308 --kind histogram",
                                 "--probe wide --where v=1e-320 --kind histogram"};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) draw(folder, options[i]);
  g_assert_cmpint(shell(folder, "tectum report"), ==, 0);
  assert_contains(folder->out, "no run has a finite value of `none`");
}

static void a_damaged_database_is_reported(void) {
  g_autoptr(Folder) folder = with_results(SWEEP);
  shell(folder,
        "sqlite3 results/results.db \"UPDATE inputs SET content = x'00'\" && tectum report");
  assert_contains(folder->out, "cannot rebuild the model");
  assert_contains(folder->out, ">time<");
  g_assert_cmpint(shell(folder,
                        "sqlite3 results/results.db \"UPDATE traces SET data = x'0102'\" && tectum "
                        "plot --probe s"),
                  ==, 2);
  assert_contains(folder->err, "a trace is damaged");
  g_assert_cmpint(shell(folder,
                        "sqlite3 results/results.db \"UPDATE probes SET shape = '[9,9]'\" && "
                        "tectum plot --probe s"),
                  ==, 2);
  assert_contains(folder->err, "the probe `s` is damaged");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  gallery = folder_new();
  g_assert_cmpint(
      shell(gallery,
            "cp $PROJECT/tests/browser/gallery.yaml . && tectum run gallery.yaml --seeds 2"),
      ==, 0);
  ADD_TEST(a_sweep_is_drawn_against_its_numeric_parameter);
  ADD_TEST(large_designs_become_maps_scatters_and_lists);
  ADD_TEST(a_confusion_matrix_has_true_classes_in_rows);
  ADD_TEST(the_commands_in_the_manual_work);
  ADD_TEST(intervals_are_those_of_compare);
  ADD_TEST(long_recordings_keep_their_peaks);
  ADD_TEST(curves_count_trials_and_mark_phases);
  ADD_TEST(fields_and_paths_have_their_values_in_place);
  ADD_TEST(convergence_is_drawn_against_evaluations);
  ADD_TEST(a_rate_is_not_zero_where_nothing_was_recorded);
  ADD_TEST(absent_synapses_are_not_counted_as_weights);
  ADD_TEST(spikes_and_weights_agree_with_the_stored_ones);
  ADD_TEST(the_command_under_each_figure_draws_it);
  ADD_TEST(a_report_has_every_part);
  ADD_TEST(terminals_get_bars_and_sparklines);
  ADD_TEST(mistakes_are_named_and_write_nothing);
  ADD_TEST(hostile_names_stay_text);
  ADD_TEST(extreme_and_missing_values_are_drawn);
  ADD_TEST(a_damaged_database_is_reported);
  int status = g_test_run();
  folder_free(gallery);
  return status;
}
