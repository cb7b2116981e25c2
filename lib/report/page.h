// The report: one HTML page that needs no other file.
#pragma once

#include "report/subject.h"

typedef struct {
  const char *baseline;  // the variant that the others are tested against; may be NULL
  bool higher_is_better;
} TecReportOptions;

// Appends a page with a chapter on each subject.
bool tec_write_report(GString *out, const TecSubject *subjects, size_t count,
                      TecReportOptions options, GError **error);
