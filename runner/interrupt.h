// Ctrl-C and the like, turned into a request to stop.
#pragma once

#include <stdatomic.h>

// From now on those signals set the flag that this returns. One more, a second later, ends the
// process at once.
const atomic_bool *catch_interrupts(void);
// If one came, ends the process by that signal, as shells and schedulers expect.
void exit_if_interrupted(void);
