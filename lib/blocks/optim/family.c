#include "tectum/registry.h"

const TecFamily tec_optim_family = {.name = "optim"};
