#include "blocks/reservoir/phase_names.h"

bool tec_check_phase_names(const TecBlock *block, const char *key, TecNames names) {
  bool ok = true;
  TEC_EACH(name, names) {
    if (tec_has_phase(block, *name)) continue;
    ok = tec_block_error(block, key, "there is no phase `%s`; add it, or name another in `%s`",
                         *name, key);
  }
  return ok;
}

bool tec_in_any_phase(const TecInstance *instance, TecNames names) {
  TEC_EACH(name, names) {
    if (tec_in_phase(instance, *name)) return true;
  }
  return false;
}
