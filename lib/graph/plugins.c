#include "graph/plugins.h"

#include <stdlib.h>
#include <string.h>

#include "base/plugins.h"
#include "tectum/plugin.h"

const TecObjective *tec_find_objective(TecBlock *block, const char *key, const char *name) {
  TecPlan *plan = block->plan;
  const TecFamily *owner = NULL;
  const TecObjective *objective = tec_registry_objective(plan->registry, name, &owner);
  if (objective) {
    TEC_APPEND(plan->arena, plan->objective_families, owner);
    return objective;
  }
  TecNames known = {0};
  for (const TecFamily *const *family = plan->registry->families; *family; family++) {
    for (const TecObjective *each = (*family)->objectives; each && each->name; each++)
      TEC_APPEND(plan->arena, known, each->name);
  }
  tec_block_error(block, key, "no plugin has the objective `%s`%s", name,
                  known.count ? tec_suggest(plan->arena, name, known)
                              : "; name its library with `--plugin FILE`");
  return NULL;
}

static bool uses_any(const TecPlan *plan, const TecBlockType *const *types) {
  for (; types && *types; types++) {
    TEC_EACH(block, plan->blocks) {
      if ((*block)->type == *types) return true;
    }
  }
  return false;
}

static bool uses_family(const TecPlan *plan, const TecFamily *family) {
  TEC_EACH(owner, plan->objective_families) {
    if (*owner == family) return true;
  }
  return uses_any(plan, family->blocks) || uses_any(plan, family->metrics);
}

static int compare_digests(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

TecNames tec_plan_plugins(const TecPlan *plan) {
  TecNames digests = {0};
  for (const TecFamily *const *family = plan->registry->families; *family; family++) {
    if ((*family)->sha256 && uses_family(plan, *family))
      TEC_APPEND(plan->arena, digests, (*family)->sha256);
  }
  if (digests.count > 1) qsort(digests.items, digests.count, sizeof(char *), compare_digests);
  return digests;
}
