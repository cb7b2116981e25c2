// One experiment's part of the report.
#pragma once

#include "report/markup.h"
#include "report/plot.h"
#include "study/compare.h"

typedef struct {
  GString *out;
  const TecSubject *subject;
  size_t byte_limit;   // of `out`, past which nothing more is added that can be left out
  size_t values_left;  // to read from traces
  size_t omitted;      // figures and tables
  TecResults results;
  TecComparison comparison;  // of those
} TecChapter;

// Whether there is room for one more figure or table; counts it as omitted if not.
bool tec_chapter_has_room(TecChapter *chapter);
// A figure with its caption and the command that draws it, or else why there is none. `title`
// may be NULL.
void tec_chapter_figure(TecChapter *chapter, const TecSubject *subject, TecPlot plot,
                        const char *title);

// tables.c
void tec_chapter_comparison(TecChapter *chapter, TecNames metrics);
void tec_chapter_failures(TecChapter *chapter);
void tec_chapter_parameters(TecChapter *chapter);
bool tec_chapter_provenance(TecChapter *chapter, GError **error);

// gallery.c: each writes a heading only if it has something to put under it.
void tec_chapter_metrics(TecChapter *chapter);
bool tec_chapter_recordings(TecChapter *chapter, GError **error);
void tec_chapter_diagrams(TecChapter *chapter);
