// Conditions on parameters: the `if` of blocks and connections, and what a module refuses.
#include "graph/planner.h"

typedef struct {
  const TecNode *condition;
  const char *because;
} Refusal;

static const TecParam REFUSAL_KEYS[] = {
    {"if", offsetof(Refusal, condition), TEC_NODE, .required = true,
     .help = "a condition on the parameters"},
    TEC_PARAM(Refusal, because, TEC_TEXT, .required = true, .help = "the error's message"),
    {0},
};

static bool is_among(TecArena *arena, const char *word, const TecNode *words) {
  TEC_EACH(item, tec_node_as_list(arena, words)->children) {
    if (g_ascii_strcasecmp(item->value->text, word) == 0) return true;
  }
  return false;
}

bool tec_condition_holds(TecReader *reader, const TecNode *condition) {
  TEC_EACH(item, condition->children) {
    if (!(item->key ? is_among(reader->arena, item->key->text, item->value)
                    : tec_condition_holds(reader, item->value)))
      return false;
  }
  double holds = 1;
  if (condition->kind != TEC_NODE_MAP && condition->kind != TEC_NODE_LIST)
    tec_load_value(reader, condition, (TecParam){"if", .kind = TEC_NUMBER}, &holds);
  return holds != 0;
}

static bool check_choice(TecReader *reader, const TecScope *scope, const TecItem *choice) {
  const TecNode *value = tec_scope_value(scope, choice->key->text);
  if (!value)
    return tec_error(reader->diagnostics, choice->key->place, "the module has no parameter `%s`",
                     choice->key->text);
  TecNames words = {0};
  TEC_EACH(word, tec_node_as_list(reader->arena, choice->value)->children)
    TEC_APPEND(reader->arena, words, word->value->text);
  TEC_APPEND(reader->arena, words, NULL);
  int position = 0;
  return tec_load_value(reader, value,
                        (TecParam){choice->key->text, .kind = TEC_CHOICE, .choices = words.items},
                        &position);
}

bool tec_module_accepts(TecReader *reader, const TecScope *scope, const TecNode *choices,
                        const TecNode *refusals, TecPlace use) {
  bool ok = !choices || tec_node_expect(reader->diagnostics, choices, TEC_NODE_MAP, "`choices`");
  for (size_t i = 0; choices && choices->kind == TEC_NODE_MAP && i < choices->children.count; i++)
    ok &= check_choice(reader, scope, &choices->children.items[i]);
  TEC_EACH(item, tec_node_as_list(reader->arena, ok ? refusals : NULL)->children) {
    Refusal refusal = {0};
    if (!tec_load_params(reader, item->value, REFUSAL_KEYS, &refusal,
                         (TecLoading){"a refusal", .place = item->value->place})) {
      ok = false;
    } else if (tec_condition_holds(reader, tec_bind(reader, refusal.condition, scope))) {
      ok = tec_error(reader->diagnostics, use, "%s", refusal.because);
    }
  }
  return ok;
}
