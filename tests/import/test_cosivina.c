#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "import/cosivina.h"
#include "support/rows.h"

static char *import_text(const char *json, GError **error) {
  return tec_import_cosivina(&(TecSource){"model.json", json, strlen(json)}, error);
}

static char *read_file(const char *path) {
  char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static char *example(const char *name) {
  g_autofree char *relative = g_strdup_printf("tests/fuzz/examples/cosivina/%s.json", name);
  g_autofree char *path = project_path(relative);
  return read_file(path);
}

// The example `one_field`, with the first `old` replaced.
static char *edited(const char *old, const char *new) {
  g_autofree char *json = example("one_field");
  GString *text = g_string_new(json);
  g_assert_cmpuint(g_string_replace(text, old, new, 1), ==, 1);
  return g_string_free(text, false);
}

static Result *run_model(const char *json, const char *const *settings) {
  g_autoptr(GError) error = NULL;
  g_autofree char *spec = import_text(json, &error);
  g_assert_no_error(error);
  Result *result = try_spec(spec, (Trial){.settings = settings});
  assert_finished(result);
  return result;
}

static void assert_activations(const Result *result, const json_t *reference, double tolerance) {
  const json_t *expected = NULL;
  EACH_IN(expected, reference, "expected") {
    g_autofree char *probe = g_strdelimit(g_strdup(text_of(expected, "block")), " ", '_');
    assert_row(result, probe, expected, tolerance);
  }
}

static void every_class_updates_in_the_order_of_the_file(void) {
  g_autofree char *json = example("every_class");
  g_autoptr(Result) result = run_model(json, (const char *[]){"duration=40", NULL});
  g_autoptr(json_t) reference = load_reference("cosivina_every_class");
  assert_activations(result, reference, 1e-10);
}

static void cosivinas_presets_give_its_activations(void) {
  g_autofree char *path = shared_path("reference/fields/cosivina-presets/expected.json");
  if (!path) return;
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(json_t) cases = json_load_file(path, 0, NULL);
  g_assert_cmpuint(json_array_size(cases), >, 0);
  for (size_t i = 0; i < json_array_size(cases); i++) {
    const json_t *reference = json_array_get(cases, i);
    g_autofree char *preset = g_build_filename(folder, text_of(reference, "preset"), NULL);
    g_autofree char *json = read_file(preset);
    const json_t *schedule = json_object_get(reference, "amplitude_schedule");
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(
        settings,
        g_strdup_printf("stimulus_1_amplitude=%g*(t < %g)",
                        json_number_value(json_array_get(json_array_get(schedule, 0), 1)),
                        json_number_value(json_array_get(json_array_get(schedule, 1), 0))));
    static const char *const NOISES[] = {"", " u", " v", " w"};
    for (size_t k = 0; k < G_N_ELEMENTS(NOISES); k++) {
      g_autofree char *label = g_strdup_printf("\"noise%s\"", NOISES[k]);
      if (!strstr(json, label)) continue;
      g_ptr_array_add(settings,
                      g_strdelimit(g_strdup_printf("noise%s_amplitude=0", NOISES[k]), " ", '_'));
    }
    g_ptr_array_add(settings, NULL);
    g_autoptr(Result) result = run_model(json, (const char *const *)settings->pdata);
    assert_activations(result, reference,
                       number_of(json_object_get(reference, "tolerance"), "abs_float64"));
  }
}

// At rest the variance is q^2 / (2 tau - dt).
static void noise_and_delays_follow_the_step(void) {
  g_autofree char *json = example("one_field");
  g_autoptr(Result) result =
      run_model(json, (const char *[]){"cue_amplitude=0", "duration=4000", NULL});
  Trace u = trace(result, "field_u");
  double variance = 0;
  for (size_t site = 0; site < u.width; site++)
    variance += gsl_stats_variance_m(u.data + 1 + site, u.width + 1, u.rows, -5) / (double)u.width;
  assert_close(variance * 19.5, 1, 0.08);
}

static void other_spellings_give_the_same_spec(void) {
  static const char *const EDITS[][2] = {
      {"{\"simulator\"", "\xEF\xBB\xBF\r\n{\"simulator\""},
      {"\"circular\": 1", "\"circular\": true"},
      {"\"input\": null", "\"input\": []"},
      {"[1, 20]", "[[1.0], [2e1]]"},
      {"[1, 20]", "20"},
      {"{\"label\": \"field u\", \"component\": \"output\"}", "[[{\"label\": \"field u\"}]]"},
      {", \"cutoffFactor\": 5", ""},
  };
  g_autofree char *json = example("one_field");
  g_autofree char *expected = import_text(json, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
    g_autofree char *variant = edited(EDITS[i][0], EDITS[i][1]);
    g_autofree char *spec = import_text(variant, NULL);
    g_assert_cmpstr(spec, ==, expected);
  }
}

static void any_label_becomes_a_distinct_name(void) {
  static const char *const LABELS[] = {
      "field-u", "null", "t", "pi", "3 µ", "", "true", "duration", "a}\\ninclude: [x"};
  for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++) {
    g_autofree char *json = example("one_field");
    g_autoptr(GString) text = g_string_new(json);
    g_autofree char *label = g_strdup_printf("\"%s\"", LABELS[i]);
    g_string_replace(text, "\"cue\"", label, 0);
    result_free(run_model(text->str, (const char *[]){"duration=1", NULL}));
  }
}

static void mistakes_are_named(void) {
  static const char *const CASES[][3] = {
      {"NormalNoise", "CameraGrabber", "element `noise` has the class `CameraGrabber`"},
      {"\"tau\": 10,", "", "`field u` lacks the parameter `tau`"},
      {"\"tau\": 10", "\"tau\": \"ten\"", "other than numbers in `tau`"},
      {"\"tau\": 10", "\"tau\": [1, 2]", "needs one number for `tau`, not 2"},
      {"\"tau\": 10", "\"tau\": 10, \"leak\": 2", "the parameter `leak`"},
      {"\"tau\": 10", "\"tau\": 10, \"tau\": 2", "model.json:9:"},
      {"[1, 20]", "[1, 21]", "`field u` takes 1x20 values, but gets 1x21 from `cue`"},
      {"[1, 20]", "[2, 20]", "exactly 1 of its lengths"},
      {"[1, 20]", "[1, 1e300]", "at most 2^27 sites"},
      {"\"noise\", \"class\"", "\"cue\", \"class\"", "has the label of an earlier one"},
      {"\"cue\", \"comp", "\"queue\", \"comp", "reads `queue`, which is no element"},
      {"\"output\"", "\"kernel\"", "the component `kernel` of `cue`"},
      {"\"nInputs\": 3", "\"nInputs\": 4", "lists 3 inputs"},
      {"NeuralField", "ScaleInput", "has 3 inputs, but a ScaleInput takes 1"},
      {"0.5", "0", "`deltaT` must be a positive number"},
      {"simulator", "other", "no model from cosivina"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *json = edited(CASES[i][0], CASES[i][1]);
    g_autoptr(GError) error = NULL;
    g_assert_null(import_text(json, &error));
    assert_contains(error->message, CASES[i][2]);
  }
}

static void the_command_prints_a_spec_or_only_errors(void) {
  g_autoptr(Folder) folder = folder_new();
  g_autofree char *good = example("one_field");
  g_autofree char *bad = edited("NormalNoise", "CameraGrabber");
  folder_write(folder, "good.json", good);
  folder_write(folder, "bad.json", bad);
  g_assert_cmpint(shell(folder, "tectum import good.json >a.yaml && tectum run a.yaml"), ==, 0);
  g_assert_cmpint(shell(folder, "tectum import bad.json"), ==, 2);
  g_assert_cmpstr(folder->out, ==, "");
  assert_contains(folder->err, "CameraGrabber");
  g_assert_cmpint(shell(folder, "tectum import absent.json"), ==, 2);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(every_class_updates_in_the_order_of_the_file);
  ADD_TEST(cosivinas_presets_give_its_activations);
  ADD_TEST(noise_and_delays_follow_the_step);
  ADD_TEST(other_spellings_give_the_same_spec);
  ADD_TEST(any_label_becomes_a_distinct_name);
  ADD_TEST(mistakes_are_named);
  ADD_TEST(the_command_prints_a_spec_or_only_errors);
  return g_test_run();
}
