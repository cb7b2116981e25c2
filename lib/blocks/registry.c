#include "tectum/registry.h"

extern const TecFamily tec_signal_family, tec_nef_family, tec_reservoir_family, tec_spiking_family,
    tec_learning_family, tec_field_family, tec_optim_family, tec_control_family, tec_metric_family;
extern const TecBlockType tec_function_block;
extern const TecLibraryModule tec_library_modules[];

static const TecFamily *const FAMILIES[] = {
    &tec_signal_family,    &tec_nef_family,
    &tec_reservoir_family, &tec_spiking_family,
    &tec_learning_family,  &tec_field_family,
    &tec_optim_family,     &tec_control_family,
    &tec_metric_family,    NULL,
};

const TecRegistry *tec_builtin_registry(void) {
  static const TecRegistry REGISTRY = {FAMILIES, tec_library_modules, &tec_function_block};
  return &REGISTRY;
}
