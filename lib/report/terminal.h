// Pictures one line high, for a terminal. Each text lives in the arena.
#pragma once

#include "numeric/statistics.h"
#include "store/read.h"

enum { TEC_TERMINAL_CELLS = 24 };

// An estimate and its interval on an axis from `low` to `high`, such as "··├──●──┤·".
const char *tec_interval_bar(TecArena *arena, TecEstimate estimate, double low, double high);

// Rows of a name, a sparkline and its range, for each curve and probe of a run. A probe of several
// values shows their mean, and one of spikes their number.
bool tec_run_sparklines(TecStore *store, int64_t run_id, TecRows rows, GError **error);
