// Filters pick variants, for `exclude`, `where` and `against`. A filter is a variant's name, a
// condition on `$names`, or a mapping of parameters (and `variant`) to a value or a list of them.
#pragma once

#include "study/study.h"

// False after reporting what is wrong with it.
bool tec_check_filter(TecStudy *study, const TecNode *filter);
// No filter matches every variant.
bool tec_filter_matches(const TecStudy *study, const TecNode *filter, const TecVariant *variant);
// The part of a filter that picks by name, or NULL.
const TecNode *tec_filter_names(const TecStudy *study, const TecNode *filter);
// The variant's parameters, in an arena that `reader` is set up with.
const TecScope *tec_variant_scope(const TecStudy *study, const TecVariant *variant, TecArena *arena,
                                  TecReader *reader);
