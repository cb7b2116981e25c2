#include "tectum/registry.h"

const TecFamily tec_field_family = {.name = "field"};
