// The values of the parameters that phases set.
#include "engine/engine.h"

void tec_prepare_lives(TecRun *run) {
  static const uint64_t SAME_DRAWS = 0;
  size_t count = run->plan->reader.lives.count;
  run->lives = TEC_NEW_ARRAY(run->arena, double *, count);
  run->live_defaults = TEC_NEW_ARRAY(run->arena, TecMachine *, count);
  run->live_setters =
      tec_run_state(run, NULL, "setters", count * sizeof(uint64_t), TEC_LASTING, false);
  TecStream params = tec_stream_named(tec_stream_from_seed(run->options.seed), "params:");
  for (size_t slot = 0; slot < count; slot++) {
    const TecLive *live = &run->plan->reader.lives.items[slot];
    run->lives[slot] = tec_run_state(
        run, NULL, live->path, tec_shape_size(live->shape) * sizeof(double), TEC_LASTING, false);
    TecMachineSetup setup = {.result = run->lives[slot],
                             .stream = tec_stream_named(params, live->path),
                             .counter = &SAME_DRAWS};
    run->live_defaults[slot] = tec_run_machine(run, NULL, live->initial, 0, setup);
    tec_machine_run(run->live_defaults[slot]);
  }
}

void tec_update_following_lives(const TecRun *run) {
  for (size_t slot = 0; slot < run->plan->reader.lives.count; slot++) {
    if (run->plan->reader.lives.items[slot].follows && run->live_setters[slot] == 0)
      tec_machine_run(run->live_defaults[slot]);
  }
}
