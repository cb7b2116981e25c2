// Every block that makes spikes also offers them as a signal, for rules that learn from rates.
#pragma once

#include "blocks/signal/ports.h"

#define TEC_SPIKING_OUTPUTS(help)                                              \
  TEC_PORTS({"spikes", TEC_SPIKES, TEC_STATE, help},                           \
            {"activity", TEC_SIGNAL, TEC_STATE | TEC_ACTIVITY | TEC_UNWATCHED, \
             "1/dt for each cell that fired in the last step, else 0"})

// Gives both outputs `count` cells.
void tec_declare_spiking(TecBlock *block, size_t count);
// Among how many threads work on `count` cells is worth sharing.
size_t tec_cell_tasks(const TecInstance *instance, size_t count);
void tec_build_activity(TecInstance *instance);
// Has the signal `activity` show `spikes` from the next step on.
void tec_show_spikes(TecInstance *instance, const TecSpikes *spikes, size_t activity);
