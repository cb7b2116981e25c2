// Text that scripts/embed compiles into the library.
#pragma once

// schemas/results.sql
extern const char tec_results_schema[];
// SHA-256 over the sources of the library and the standard modules.
extern const char tec_source_digest[];
