#include "tectum/registry.h"

const TecFamily tec_spiking_family = {.name = "spiking"};
