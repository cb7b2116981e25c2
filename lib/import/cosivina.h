// Turns a model that cosivina saved as JSON into the text of a spec.
#pragma once

#include "base/error.h"
#include "tectum/diagnostics.h"

// Free the text with g_free. NULL after setting `error`, which has one line for each problem.
char *tec_import_cosivina(const TecSource *source, GError **error);
