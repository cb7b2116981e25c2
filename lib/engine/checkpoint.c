// A checkpoint is the size and bytes of each state array, in the order they were declared.
#include "base/error.h"
#include "engine/engine.h"

bool tec_run_save(TecRun *run, FILE *file) {
  tec_observer_flush(run->observer);
  TEC_EACH(each, run->states) {
    uint64_t bytes = (*each)->bytes;
    if (fwrite(&bytes, sizeof bytes, 1, file) != 1 ||
        fwrite((*each)->data, 1, bytes, file) != bytes)
      return false;
  }
  return true;
}

bool tec_run_restore(TecRun *run, FILE *file, GError **error) {
  if (run->error) return tec_set_error(error, "%s", run->error);
  TEC_EACH(each, run->states) {
    uint64_t bytes = 0;
    if (fread(&bytes, sizeof bytes, 1, file) != 1 || bytes != (*each)->bytes ||
        fread((*each)->data, 1, bytes, file) != bytes) {
      tec_run_fail(run, "the checkpoint is cut short, or is of another model");
      return tec_set_error(error, "%s", run->error);
    }
  }
  tec_protocol_resume(run);
  return true;
}
