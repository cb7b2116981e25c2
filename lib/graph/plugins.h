// What a plan takes from plugins.
#pragma once

#include "graph/plan.h"

// The SHA-256 of each plugin whose types or objectives the plan uses, sorted. The plan owns them.
TecNames tec_plan_plugins(const TecPlan *plan);
