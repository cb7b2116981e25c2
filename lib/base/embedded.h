// Text that scripts/embed compiles into the library.
#pragma once

// schemas/results.sql
extern const char tec_results_schema[];
// lib/report/style.css and player.js
extern const char tec_page_style[], tec_page_player[];
// SHA-256 over the sources of the library, less its pictures, and the standard modules.
extern const char tec_source_digest[];
