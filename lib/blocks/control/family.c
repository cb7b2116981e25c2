#include "tectum/registry.h"

const TecFamily tec_control_family = {.name = "control"};
