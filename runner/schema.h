#pragma once

#include "catalogue.h"

// The JSON Schema of specs, in the catalogue's arena.
const char *schema_text(const Catalogue *catalogue);
