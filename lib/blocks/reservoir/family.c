#include "tectum/registry.h"

const TecFamily tec_reservoir_family = {.name = "reservoir"};
