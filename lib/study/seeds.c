// Seeds: a count, a range with both ends, a list, or a file with one on each line.
#include <string.h>

#include "base/table.h"
#include "data/rows.h"
#include "study/design.h"

static bool read_seed(TecStudy *study, const TecNode *node, int64_t *seed) {
  guint64 exact = 0;
  if (node->kind == TEC_NODE_SCALAR &&
      g_ascii_string_to_unsigned(node->text, 10, 0, INT64_MAX, &exact, NULL)) {
    *seed = (int64_t)exact;
    return true;
  }
  return tec_load_value(&study->reader, node,
                        (TecParam){"seeds", .kind = TEC_INTEGER, .range = TEC_NON_NEGATIVE}, seed);
}

static void add_range(TecStudy *study, TecPlace place, int64_t first, int64_t last) {
  if (last < first) {
    tec_error(study->reader.diagnostics, place, "this gives no seeds");
  } else if (last - first >= TEC_MOST_RUNS) {
    tec_error(study->reader.diagnostics, place, "the study is past the limit of %d runs",
              TEC_MOST_RUNS);
  } else {
    size_t count = (size_t)(last - first) + 1;
    study->seeds = (TecSeeds){TEC_NEW_ARRAY(study->arena, int64_t, count), count};
    for (size_t i = 0; i < count; i++) study->seeds.items[i] = first + (int64_t)i;
  }
}

static void add_list(TecStudy *study, const TecNode *list) {
  GHashTable *seen = tec_table_new(study->arena);
  if (list->children.count == 0)
    tec_error(study->reader.diagnostics, list->place, "this gives no seeds");
  TEC_EACH(item, list->children) {
    int64_t seed = 0;
    if (!read_seed(study, item->value, &seed)) continue;
    if (!g_hash_table_add(seen, tec_format(study->arena, "%" G_GINT64_FORMAT, seed))) {
      tec_error(study->reader.diagnostics, item->value->place, "this seed is listed twice");
    }
    TEC_APPEND(study->arena, study->seeds, seed);
  }
}

static const TecNode *part_of(TecStudy *study, const TecNode *node, size_t first, size_t length) {
  TecNode *part = tec_copy(study->arena, node, sizeof *node);
  part->text = g_strstrip(tec_format(study->arena, "%.*s", (int)length, node->text + first));
  part->place.column += (uint32_t)first;
  return part;
}

static void add_file(TecStudy *study, const TecNode *path) {
  const TecFile *file = tec_read_file(&study->reader, path);
  if (!file) return;
  TecDataProblem problem = {0};
  g_auto(TecRowReader) rows = {0};
  TecNode *list =
      tec_node_new(study->arena, TEC_NODE_LIST, (TecPlace){&file->source, 1, .column = 1});
  bool is_open = tec_rows_open(study->arena, &file->source, &rows, &problem);
  size_t column = is_open && tec_rows_are_numbered(&rows);
  // Any other heading may be a mistyped seed.
  if (rows.header.count > column && !strcasestr(rows.header.items[column], "seed")) {
    tec_note_problem(study->arena, &problem, list->place,
                     "`%s` is neither a seed nor the heading `seed`", rows.header.items[column]);
  }
  while (is_open && tec_rows_next(&rows)) {
    if (rows.filled != column + 1)
      tec_note_problem(study->arena, &problem, tec_rows_place(&rows, 0),
                       "expected one seed on each line");
    if (problem.message || !tec_rows_check_number(&rows, column, &problem)) break;
    tec_node_add(study->arena, list, NULL,
                 tec_node_scalar(study->arena, tec_rows_place(&rows, column),
                                 tec_span_copy(study->arena, rows.cells[column].text)));
  }
  if (tec_report_problem(study->reader.diagnostics, &problem)) add_list(study, list);
}

void tec_design_seeds(TecStudy *study, const TecNode *seeds) {
  int64_t first = 0;
  int64_t last = 0;
  const char *dots = seeds ? strstr(seeds->text, "..") : NULL;
  if (!seeds) {
    TEC_APPEND(study->arena, study->seeds, 0);
  } else if (seeds->kind == TEC_NODE_LIST) {
    add_list(study, seeds);
  } else if (seeds->text[0] == '@') {
    add_file(study, part_of(study, seeds, 1, strlen(seeds->text)));
  } else if (g_regex_match_simple("^[0-9]+-[0-9]+$", seeds->text, 0, 0)) {
    tec_error(study->reader.diagnostics, seeds->place, "a range of seeds is written A..B");
  } else if (!dots) {
    if (read_seed(study, seeds, &last)) add_range(study, seeds->place, 0, last - 1);
  } else {
    size_t split = (size_t)(dots - seeds->text);
    if (read_seed(study, part_of(study, seeds, 0, split), &first) &&
        read_seed(study, part_of(study, seeds, split + 2, strlen(dots)), &last)) {
      add_range(study, seeds->place, first, last);
    }
  }
}
