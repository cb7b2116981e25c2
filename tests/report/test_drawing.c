// The parts of a picture that need no database.
#include <math.h>
#include <string.h>

#include "report/diagram.h"
#include "report/markup.h"
#include "report/scale.h"
#include "report/terminal.h"
#include "report/thin.h"
#include "support/harness.h"

static void assert_ticks(TecAxis axis, double low, double high, const char *expected) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecScale scale = tec_scale_new(arena, &axis, (TecExtent){low, high, low}, 380, false);
  g_autoptr(GString) text = g_string_new(scale.label);
  TEC_EACH(tick, scale.ticks) {
    if (tick->text) g_string_append_printf(text, " %s", tick->text);
    if (tick->exponent) g_string_append_printf(text, "^%s", tick->exponent);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void ticks_are_round_numbers_in_a_fitting_unit(void) {
  assert_ticks((TecAxis){"x"}, -1, 1, "x −1.0 −0.5 0.0 0.5 1.0");
  assert_ticks((TecAxis){"t", "s"}, 0, 0.5, "t (ms) 0 100 200 300 400 500");
  assert_ticks((TecAxis){"t", "s"}, 0, 8, "t (s) 0 1 2 3 4 5 6 7 8");
  assert_ticks((TecAxis){"n", .is_whole = true}, 0, 2, "n 0 1 2");
  assert_ticks((TecAxis){"w"}, 0, 3e-7, "w 0 1×10^−7 2×10^−7 3×10^−7");
  assert_ticks((TecAxis){"g", .is_log = true}, 1e-8, 1,
               "g 10^−8 10^−7 10^−6 10^−5 10^−4 10^−3 10^−2 10^−1 10^0");
  assert_ticks((TecAxis){"g", .is_log = true}, 1, 100, "g 1 2 5 10 20 50 100");
}

// What a label says, read back.
static double label_value(const TecTick *tick) {
  const char *text = tick->text;
  bool is_power = tick->exponent && strcmp(text, "10") == 0;
  g_autoptr(GString) number = g_string_new(is_power ? "1" : text);
  g_string_replace(number, "×10", "", 0);
  if (tick->exponent) g_string_append_printf(number, "e%s", tick->exponent);
  g_string_replace(number, "−", "-", 0);
  return g_ascii_strtod(number->str, NULL);
}

static void labels_tell_the_truth_on_any_range(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 3000; trial++) {
    g_autoptr(TecArena) arena = tec_arena_new();
    TecAxis axis = {"x", .is_log = trial % 3 == 0};
    double size = pow(10, g_rand_double_range(random, -1, 1) * (trial % 2 ? 250 : 6));
    double low = size * g_rand_double_range(random, axis.is_log ? 0.1 : -1, 1);
    double high = low + (trial % 50 ? size * pow(10, g_rand_double_range(random, -9, 20)) : 0);
    TecScale scale = tec_scale_new(arena, &axis, (TecExtent){low, high, low}, 380, trial % 5 == 0);
    g_assert_true(scale.low <= low && high <= scale.high && scale.low < scale.high);
    size_t labels = 0;
    TEC_EACH(tick, scale.ticks) {
      if (!tick->text) continue;
      labels++;
      assert_close(tec_scale_share(&scale, label_value(tick)), tec_scale_share(&scale, tick->value),
                   1e-4);
      assert_close(tec_scale_share(&scale, tick->value), 0.5, 0.5001);
    }
    g_assert_cmpuint(labels, >=, 2);
  }
}

static TecPoints thin_all(TecArena *arena, const double *values, size_t count) {
  TecThinner thinner = tec_thinner(arena, 0, (double)count - 1, count);
  for (size_t i = 0; i < count; i++) tec_thin(&thinner, (TecPoint){(double)i, values[i]});
  return tec_thin_finish(&thinner);
}

static bool keeps(TecPoints points, size_t x) {
  TEC_EACH(point, points) {
    if (point->x == (double)x && isfinite(point->y)) return true;
  }
  return false;
}

static void thinning_keeps_peaks_ends_and_gaps(void) {
  enum { COUNT = 100003, APART = 1009, GAP = 50500 };
  g_autoptr(TecArena) arena = tec_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  double *values = TEC_NEW_ARRAY(arena, double, COUNT);
  for (size_t i = 0; i < COUNT; i++) values[i] = g_rand_double(random);
  for (size_t i = APART; i + 1 < COUNT; i += APART) values[i] = 2, values[i + 1] = -1;
  values[GAP] = NAN;
  TecPoints points = thin_all(arena, values, COUNT);
  g_assert_cmpuint(points.count, <, 2 * TEC_THIN_BINS + 10);
  g_assert_true(keeps(points, 0) && keeps(points, COUNT - 1));
  for (size_t i = APART; i + 1 < COUNT; i += APART)
    g_assert_true(keeps(points, i) && keeps(points, i + 1));
  size_t gaps = 0;
  TEC_EACH(point, points) {
    gaps += isnan(point->y) != 0;
    g_assert_true(isnan(point->y) || point->y == values[(size_t)point->x]);
    g_assert_true(point == points.items || point->x >= point[-1].x);
  }
  g_assert_cmpuint(gaps, ==, 1);
  g_assert_cmpuint(thin_all(arena, values, 1000).count, ==, 1000);
}

static void any_bytes_become_text(void) {
  g_autoptr(GString) out = g_string_new("");
  tec_markup(out, "<a b=\"%s\">%s</a>", "\"><i>", "&#x1; \x01 \xff\xc2 \xef\xbf\xbf é");
  g_assert_cmpstr(out->str, ==,
                  "<a b=\"&quot;&gt;&lt;i&gt;\">&amp;#x1; \ufffd \ufffd\ufffd \ufffd é</a>");
}

static void long_labels_lose_their_middle(void) {
  g_autoptr(TecArena) arena = tec_arena_new();
  g_assert_cmpstr(tec_text_fit(arena, "short", 100), ==, "short");
  const char *text = tec_text_fit(arena, "größe=1, and a great deal more, länge=2", 120);
  g_assert_true(g_str_has_prefix(text, "größe=1") && g_str_has_suffix(text, "länge=2"));
  g_assert_cmpfloat(tec_text_width(text), <=, 120);
}

static void boxes_never_overlap_and_arrows_descend_layer_by_layer(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int boxes = 2; boxes < 30; boxes++) {
    g_autoptr(TecArena) arena = tec_arena_new();
    TecDiagram diagram = {0};
    TecLayout layout = {0};
    for (int i = 0; i < boxes; i++) {
      TEC_APPEND(arena, diagram.boxes, (TecDiagramBox){(TecBoxKind)(i % 4)});
      TEC_APPEND(
          arena, layout.vertices,
          (TecVertex){.width = g_rand_double_range(random, 30, 150), .height = 20 + 7 * (i % 3)});
    }
    for (int i = 0; i < 3 * boxes / 2; i++) {
      int from = g_rand_int_range(random, 0, boxes);
      int to = (from + g_rand_int_range(random, 1, boxes)) % boxes;
      TEC_APPEND(arena, diagram.arrows,
                 (TecArrow){(size_t)from, (size_t)to, (TecArrowKind)(i % 3)});
    }
    tec_lay_out(arena, &diagram, &layout);
    TEC_EACH(a, layout.vertices) {
      g_assert_true(a->x > a->width / 2 && a->x + a->width / 2 < layout.width &&
                    a->y + a->height / 2 < layout.height);
      for (const TecVertex *b = layout.vertices.items; b < a; b++)
        g_assert_true(2 * fabs(a->x - b->x) > a->width + b->width ||
                      2 * fabs(a->y - b->y) > a->height + b->height);
    }
    for (size_t i = 0; i < diagram.arrows.count; i++) {
      TecIndices route = layout.routes[i];
      TecArrow arrow = diagram.arrows.items[i];
      g_assert_true(route.items[0] == arrow.from || route.items[0] == arrow.to);
      g_assert_cmpuint(route.items[0] + route.items[route.count - 1], ==, arrow.from + arrow.to);
      for (size_t k = 1; k < route.count; k++)
        g_assert_cmpuint(layout.vertices.items[route.items[k]].layer, ==,
                         layout.vertices.items[route.items[k - 1]].layer + 1);
    }
  }
}

static void bars_place_the_interval_on_the_axis(void) {
  g_autoptr(TecArena) arena = tec_arena_new();
  g_assert_cmpstr(tec_interval_bar(arena, (TecEstimate){5.5, 2.5, 8.5}, 0, 24), ==,
                  "··├──●──┤···············");
  g_assert_cmpstr(tec_interval_bar(arena, (TecEstimate){24, NAN, NAN}, 0, 24), ==,
                  "·······················●");
  g_assert_cmpstr(tec_interval_bar(arena, (TecEstimate){NAN, NAN, NAN}, 0, 24), ==, "");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(ticks_are_round_numbers_in_a_fitting_unit);
  ADD_TEST(labels_tell_the_truth_on_any_range);
  ADD_TEST(thinning_keeps_peaks_ends_and_gaps);
  ADD_TEST(any_bytes_become_text);
  ADD_TEST(long_labels_lose_their_middle);
  ADD_TEST(boxes_never_overlap_and_arrows_descend_layer_by_layer);
  ADD_TEST(bars_place_the_interval_on_the_axis);
  return g_test_run();
}
