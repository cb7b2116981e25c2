// What is pictured: some variants of one revision, and the parameters that tell them apart.
#pragma once

#include "graph/plan.h"
#include "report/figure.h"
#include "store/figures.h"

// A variant, with what has been worked out about it.
typedef struct {
  TecStoredVariant stored;
  TecNames parts;  // of its label, such as "neurons=100"
  json_t *params;
  bool was_planned;
  const TecPlan *plan;
  const char *plan_error;
} TecCase;

typedef struct {
  const char *text;
  double number;
} TecLevel;

// A parameter and the values that it takes: numbers rising, anything else in order of appearance.
typedef struct {
  const char *name, *unit;
  bool is_numeric, is_whole;
  bool is_named;  // in labels, so the study sets it and it does not merely follow another
  TEC_LIST(TecLevel) levels;
  size_t *level_of;  // by case
} TecFactor;

typedef struct {
  TecArena *arena;
  TecStore *store;
  const TecRegistry *registry;
  TecStoredRevision revision;
  int64_t asked_revision;  // 0 for the present one
  TecNames metrics;
  TEC_LIST(TecCase *) cases;
  TEC_LIST(TecFactor) factors;
  TecNames filters;       // all that were applied
  TecNames shared_parts;  // of every label
} TecSubject;

// Every variant. `experiment` and `revision` are as for tec_store_revision.
bool tec_subject_load(TecSubject *subject, TecArena *arena, TecStore *store,
                      const TecRegistry *registry, const char *experiment, int64_t revision,
                      GError **error);
// Keeps the runs that match: each filter is NAME=VALUE for a parameter, `variant`, `seed` or `run`.
// Those of one name are alternatives. A copy of the subject from before stays as it was.
bool tec_subject_filter(TecSubject *subject, TecNames filters, GError **error);
// NULL if there is none of that name.
const TecFactor *tec_subject_factor(const TecSubject *subject, const char *name, GError **error);
// The parts of a case's label that not all cases share, less the one that sets `without`.
TecNames tec_case_parts(const TecSubject *subject, const TecCase *which, const TecFactor *without);
// Those parts in one text; "default" if there are none.
const char *tec_case_name(const TecSubject *subject, const TecCase *which,
                          const TecFactor *without);
// NULL if every run failed.
const TecStoredRun *tec_first_finished(const TecCase *which);
// Rebuilt from the database on first use. NULL if this build cannot, and then `plan_error` is set.
const TecPlan *tec_case_plan(const TecSubject *subject, TecCase *which);

// Lasts as long as `arena`. NULL if the text is no JSON.
json_t *tec_parse_json(TecArena *arena, const char *text);
// A value as it would stand in `params`: "5 ms" is 0.005.
const json_t *tec_typed_value(TecArena *arena, const char *text);

// Cases sorted into named groups.
typedef struct {
  TecNames names;
  size_t *group_of;  // by case
} TecGrouping;

TecGrouping tec_group_by_level(const TecSubject *subject, const TecFactor *factor);
// Groups the cases that differ in nothing but `factor`, which may be NULL.
TecGrouping tec_group_by_rest(const TecSubject *subject, const TecFactor *factor);
