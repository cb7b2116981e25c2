// The report's tables.
#include <inttypes.h>
#include <string.h>

#include "report/chapter.h"

enum { MOST_ROWS = 200, LONG_TABLE = 50 };

static void open_table(GString *out, const char *const *names, size_t count) {
  g_string_append(out, "<div class=\"table\"><table>\n<thead><tr>");
  for (size_t i = 0; i < count; i++) tec_markup(out, "<th>%s", names[i]);
  g_string_append(out, "\n<tbody>\n");
}

static void close_table(GString *out, size_t rows, const char *where_to_look) {
  if (rows > MOST_ROWS)
    tec_markup(out, "<caption>The first %d of %zu rows; <code>%s</code> shows all.</caption>",
               MOST_ROWS, rows, where_to_look);
  if (rows > LONG_TABLE && rows <= MOST_ROWS)
    tec_markup(out, "<caption>%zu rows; the table scrolls.</caption>", rows);
  g_string_append(out, "</table></div>\n");
}

// Writes rows as a table, without the column named `hidden`.
typedef struct {
  GString *out;
  const char *hidden;
  size_t hidden_column, rows;
} Listing;

static void list_header(void *context, const char *const *names, size_t count) {
  Listing *listing = context;
  g_autofree const char **shown = g_new(const char *, count);
  size_t kept = 0;
  listing->hidden_column = count;
  for (size_t i = 0; i < count; i++) {
    if (g_strcmp0(names[i], listing->hidden) == 0) {
      listing->hidden_column = i;
    } else {
      shown[kept++] = names[i];
    }
  }
  open_table(listing->out, shown, kept);
}

static void list_row(void *context, const TecCell *cells, size_t count) {
  Listing *listing = context;
  if (listing->rows++ >= MOST_ROWS) return;
  g_string_append(listing->out, "<tr>");
  for (size_t i = 0; i < count; i++) {
    const TecCell *cell = &cells[i];
    const char *text = cell->kind == TEC_CELL_TEXT ? cell->text : "";
    if (i == listing->hidden_column) continue;
    if (cell->kind == TEC_CELL_INTEGER) {
      tec_markup(listing->out, "<td>%" PRId64, cell->integer);
    } else if (cell->kind == TEC_CELL_REAL) {
      tec_markup(listing->out, "<td>%.6g", cell->real);
    } else {
      tec_markup(listing->out, strlen(text) > 32 ? "<td class=\"text\">%.300s" : "<td>%s", text);
    }
  }
  g_string_append_c(listing->out, '\n');
}

void tec_chapter_comparison(TecChapter *chapter, TecNames metrics) {
  bool is_alone = chapter->results.variants.count == 1;
  Listing listing = {chapter->out, is_alone ? "variant" : metrics.count == 1 ? "metric" : NULL};
  TecComparison comparison = chapter->comparison;
  comparison.metrics = metrics;
  // Holm's correction counts every variant, but nothing else needs the rows past the table's end.
  TecResults shown = chapter->results;
  if (!comparison.baseline) {
    shown.variants.count = MIN(shown.variants.count, MOST_ROWS);
    comparison.results = &shown;
  }
  comparison.metrics.count = MIN(metrics.count, MOST_ROWS / chapter->results.variants.count + 1);
  tec_comparison_rows(&comparison, (TecRows){list_header, list_row, &listing});
  close_table(chapter->out, metrics.count * chapter->results.variants.count, "tectum compare");
}

typedef struct {
  const TecCase *which;
  const TecStoredRun *first;
  TEC_LIST(int64_t) seeds;
} Failure;

// One row for the runs of a variant that failed for the same reason.
void tec_chapter_failures(TecChapter *chapter) {
  enum { MOST_SEEDS = 12 };
  g_autoptr(TecArena) arena = tec_arena_new();
  TEC_LIST(Failure *) failures = {0};
  TEC_EACH(which, chapter->subject->cases) {
    g_autoptr(GHashTable) reasons = g_hash_table_new(g_str_hash, g_str_equal);
    TEC_EACH(run, (*which)->stored.runs) {
      if (!run->error) continue;
      Failure *failure = g_hash_table_lookup(reasons, run->error);
      if (!failure) {
        failure = tec_copy(arena, &(Failure){*which, run}, sizeof *failure);
        g_hash_table_insert(reasons, (void *)run->error, failure);
        TEC_APPEND(arena, failures, failure);
      }
      TEC_APPEND(arena, failure->seeds, run->seed);
    }
  }
  if (failures.count == 0) return;
  GString *out = chapter->out;
  g_string_append(out, "<h2>Failed runs</h2>\n");
  open_table(out, (const char *[]){"variant", "runs", "seeds", "reason"}, 4);
  for (size_t i = 0; i < MIN(failures.count, MOST_ROWS); i++) {
    const Failure *failure = failures.items[i];
    tec_markup(out, "<tr><td class=\"text\">%.300s<td>%zu<td class=\"text\">",
               failure->which->stored.label, failure->seeds.count);
    for (size_t k = 0; k < MIN(failure->seeds.count, MOST_SEEDS); k++)
      tec_markup(out, "%s%" PRId64, k ? ", " : "", failure->seeds.items[k]);
    tec_markup(out, "%s<td class=\"text\">%.1000s\n",
               failure->seeds.count > MOST_SEEDS ? ", …" : "", failure->first->error);
  }
  close_table(out, failures.count, "tectum list");
}

void tec_chapter_parameters(TecChapter *chapter) {
  enum { MOST_LEVELS = 12 };
  const TecSubject *subject = chapter->subject;
  GString *out = chapter->out;
  if (subject->factors.count == 0) return;
  g_string_append(out, "<h3>Parameters as run</h3>\n");
  open_table(out, (const char *[]){"parameter", "values"}, 2);
  for (size_t i = 0; i < MIN(subject->factors.count, MOST_ROWS); i++) {
    const TecFactor *factor = &subject->factors.items[i];
    size_t count = factor->levels.count;
    tec_markup(out, "<tr><td class=\"text\">%s<td class=\"text\">", factor->name);
    for (size_t k = 0; k < (count > MOST_LEVELS ? 2 : count); k++)
      tec_markup(out, "%s%.300s", k ? ", " : "", factor->levels.items[k].text);
    if (count > MOST_LEVELS)
      tec_markup(out, ", … %.300s (%zu values)", factor->levels.items[count - 1].text, count);
    g_string_append_c(out, '\n');
  }
  close_table(out, subject->factors.count, "tectum show");
}

bool tec_chapter_provenance(TecChapter *chapter, GError **error) {
  g_string_append(chapter->out, "<h2>Provenance</h2>\n");
  for (int part = 0; part < 2; part++) {
    Listing listing = {chapter->out};
    if (!(part ? tec_store_revision_files : tec_store_platforms)(
            chapter->subject->store, chapter->subject->revision.id,
            (TecRows){list_header, list_row, &listing}, error)) {
      return false;
    }
    close_table(chapter->out, listing.rows, "tectum query");
  }
  return true;
}
