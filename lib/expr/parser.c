// Recursive descent. From loosest to tightest: or, and, not, comparisons, + -, * / % @, signs, ^.
#include "expr/parser.h"

#include <glib.h>
#include <string.h>

#include "expr/functions.h"
#include "expr/lexer.h"

typedef struct {
  const TecText *text;
  TecArena *arena;
  TecToken token;
  size_t depth;
} Parser;

enum { OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN };

static const TecExpr *parse_level(Parser *parser, int level);

static TecPlace here(const Parser *parser) {
  TecPlace place = parser->text->place;
  place.column += (uint32_t)(parser->token.start - parser->text->text);
  return place;
}

static void advance(Parser *parser) {
  parser->token = tec_next_token(parser->arena, parser->token.end);
}

static bool at(const Parser *parser, const char *text) {
  TecTokenKind kind = parser->token.kind;
  return (kind == TEC_TOKEN_SYMBOL || kind == TEC_TOKEN_NAME) && !strcmp(parser->token.text, text);
}

static bool accept(Parser *parser, const char *text) {
  bool found = at(parser, text);
  if (found) advance(parser);
  return found;
}

static bool unexpected(const Parser *parser, const char *wanted) {
  TecDiagnostics *diagnostics = parser->text->diagnostics;
  const TecToken *token = &parser->token;
  if (token->kind == TEC_TOKEN_BAD)
    return tec_error(diagnostics, here(parser), "%s", token->problem);
  if (token->kind == TEC_TOKEN_END) {
    return tec_error(diagnostics, here(parser), "expected %s, but the text ends", wanted);
  }
  const char *hint = "";
  if (at(parser, ",")) hint = "; decimals take a point, and lists take [brackets]";
  if (at(parser, "=")) hint = "; equality is tested with `==`";
  return tec_error(diagnostics, here(parser), "expected %s, not `%.*s`%s", wanted,
                   (int)(token->end - token->start), token->start, hint);
}

static bool expect(Parser *parser, const char *text) {
  return accept(parser, text) || unexpected(parser, tec_format(parser->arena, "`%s`", text));
}

const TecExpr *tec_expr_within_limits(TecDiagnostics *diagnostics, const TecExpr *expr) {
  if (expr->depth <= TEC_MOST_EXPR_DEPTH && expr->nodes <= TEC_MOST_EXPR_NODES) return expr;
  tec_error(diagnostics, expr->place, "this expression is past the limit of %d levels or %d terms",
            TEC_MOST_EXPR_DEPTH, TEC_MOST_EXPR_NODES);
  return NULL;
}

static const TecExpr *join(Parser *parser, TecExprKind kind, TecPlace place, const char *name,
                           TecExprs args) {
  TecExpr node = {kind, place, .name = name, .args = args.items, .count = args.count};
  return tec_expr_within_limits(parser->text->diagnostics, tec_expr_finish(parser->arena, node));
}

static const TecExpr *operation(Parser *parser, TecPlace place, const char *name,
                                const TecExpr *left, const TecExpr *right, size_t count) {
  if (!left || (count == 2 && !right)) return NULL;
  const TecExpr *args[] = {left, right};
  return tec_expr_within_limits(parser->text->diagnostics,
                                tec_expr_call(parser->arena, place, name, args, count));
}

static const TecExpr *parse_any(Parser *parser) {
  return parse_level(parser, OR);
}

// An index, or start:stop:step.
static const TecExpr *parse_subscript(Parser *parser) {
  TecPlace place = here(parser);
  TecExprs bounds = {0};
  do {
    bool omitted = at(parser, ":") || (bounds.count > 0 && (at(parser, ",") || at(parser, "]")));
    const TecExpr *bound = omitted ? NULL : parse_any(parser);
    if (!omitted && !bound) return NULL;
    TEC_APPEND(parser->arena, bounds, bound);
  } while (bounds.count < 3 && accept(parser, ":"));
  if (bounds.count == 1) return bounds.items[0];
  if (bounds.count == 2) TEC_APPEND(parser->arena, bounds, NULL);
  return join(parser, TEC_EXPR_SLICE, place, NULL, bounds);
}

static bool parse_items(Parser *parser, const TecExpr *(*parse_item)(Parser *), const char *closer,
                        TecExprs *items) {
  do {
    const TecExpr *item = parse_item(parser);
    if (!item) return false;
    TEC_APPEND(parser->arena, *items, item);
  } while (accept(parser, ",") && !at(parser, closer));
  return expect(parser, closer);
}

// `base[...]`, at the opening bracket.
static const TecExpr *parse_index(Parser *parser, const TecExpr *base) {
  TecPlace place = here(parser);
  advance(parser);
  TecExprs args = {0};
  TEC_APPEND(parser->arena, args, base);
  if (!parse_items(parser, parse_subscript, "]", &args)) return NULL;
  return join(parser, TEC_EXPR_INDEX, place, NULL, args);
}

static const TecExpr *parse_primary(Parser *parser) {
  TecPlace place = here(parser);
  TecToken token = parser->token;
  TecExprs items = {0};
  if (accept(parser, "(")) {
    const TecExpr *inner = parse_any(parser);
    return inner && expect(parser, ")") ? inner : NULL;
  }
  if (accept(parser, "[")) {
    if (!parse_items(parser, parse_any, "]", &items)) return NULL;
    return join(parser, TEC_EXPR_LIST, place, NULL, items);
  }
  if (token.kind != TEC_TOKEN_NUMBER && token.kind != TEC_TOKEN_PARAMETER &&
      token.kind != TEC_TOKEN_NAME) {
    unexpected(parser, "a number, a name or a bracket");
    return NULL;
  }
  advance(parser);
  if (token.kind == TEC_TOKEN_NUMBER) {
    return tec_expr_finish(parser->arena, (TecExpr){TEC_EXPR_NUMBER, place, .number = token.number,
                                                    .time_power = token.time_power});
  }
  if (token.kind == TEC_TOKEN_PARAMETER) {
    return parser->text->parameter(parser->text->context, token.text, place);
  }
  if (!accept(parser, "(")) return tec_expr_name(parser->arena, place, token.text);
  if (!accept(parser, ")") && !parse_items(parser, parse_any, ")", &items)) return NULL;
  return join(parser, TEC_EXPR_CALL, place, token.text, items);
}

// `$tau ms`: a unit after anything but a literal. Dividing by 1000 keeps whole values exact.
static const TecExpr *parse_unit(Parser *parser, const TecExpr *value) {
  const TecToken *token = &parser->token;
  const TecUnitName *unit =
      token->kind == TEC_TOKEN_NAME ? tec_find_unit(token->text, strlen(token->text)) : NULL;
  if (!value || !unit) return value;
  if (value->time_power != 0) {
    tec_error(parser->text->diagnostics, here(parser), "this value has a unit already");
    return NULL;
  }
  advance(parser);
  bool divides = unit->exponent < 0;
  TecExpr factor = {TEC_EXPR_NUMBER, value->place, .number = unit->factor,
                    .time_power = divides ? -unit->time_power : unit->time_power};
  for (int i = 0; i < ABS(unit->exponent); i++) factor.number *= 10;
  return operation(parser, value->place, divides ? "/" : "*", value,
                   tec_expr_finish(parser->arena, factor), 2);
}

static const TecExpr *parse_power(Parser *parser) {
  const TecExpr *base = parse_primary(parser);
  while (base && at(parser, "[")) base = parse_index(parser, base);
  base = parse_unit(parser, base);
  TecPlace place = here(parser);
  if (!base || !(accept(parser, "^") || accept(parser, "**"))) return base;
  return operation(parser, place, "^", base, parse_level(parser, SIGN), 2);
}

// The operator of this level at the cursor, consumed; or NULL.
static const char *take_operator(Parser *parser, int level) {
  static const char *const OPERATORS[][7] = {
      [OR] = {"or"},       [AND] = {"and"},
      [NOT] = {"not"},     [COMPARISON] = {"<", "<=", ">", ">=", "==", "!="},
      [SUM] = {"+", "-"},  [PRODUCT] = {"*", "/", "%", "@"},
      [SIGN] = {"-", "+"},
  };
  for (const char *const *name = OPERATORS[level]; *name; name++) {
    if (accept(parser, *name)) return *name;
  }
  return NULL;
}

static const TecExpr *parse_prefix(Parser *parser, int level) {
  TecPlace place = here(parser);
  const char *name = take_operator(parser, level);
  if (!name) return level == SIGN ? parse_power(parser) : parse_level(parser, level + 1);
  const TecExpr *operand = parse_level(parser, level);
  if (operand && operand->kind == TEC_EXPR_NUMBER && *name == '-') {
    TecExpr negative = *operand;
    negative.number = -operand->number;
    negative.place = place;
    return tec_expr_finish(parser->arena, negative);
  }
  return operation(parser, place, name, operand, NULL, 1);
}

// Left to right. Comparisons chain: a < b < c is a < b and b < c.
static const TecExpr *parse_infix(Parser *parser, int level) {
  const TecExpr *left = parse_level(parser, level + 1);
  const TecExpr *compared = NULL;
  while (left) {
    TecPlace place = here(parser);
    const char *name = take_operator(parser, level);
    if (!name) break;
    const TecExpr *right = parse_level(parser, level + 1);
    const TecExpr *joined = operation(parser, place, name, compared ? compared : left, right, 2);
    left = compared ? operation(parser, place, "and", left, joined, 2) : joined;
    if (level == COMPARISON) compared = right;
  }
  return left;
}

static const TecExpr *parse_level(Parser *parser, int level) {
  if (parser->depth > (size_t)TEC_MOST_EXPR_DEPTH * 2) {
    tec_error(parser->text->diagnostics, here(parser), "this expression is nested too deeply");
    return NULL;
  }
  parser->depth++;
  const TecExpr *expr =
      level == NOT || level == SIGN ? parse_prefix(parser, level) : parse_infix(parser, level);
  parser->depth--;
  return expr;
}

static Parser begin(const TecText *text) {
  return (Parser){text, text->arena, .token = tec_next_token(text->arena, text->text)};
}

static const TecExpr *parse_to_end(Parser *parser) {
  const TecExpr *expr = parse_any(parser);
  return expr && (parser->token.kind == TEC_TOKEN_END || unexpected(parser, "an operator")) ? expr
                                                                                            : NULL;
}

const TecExpr *tec_parse_expression(const TecText *text) {
  Parser parser = begin(text);
  return parse_to_end(&parser);
}

bool tec_parse_statement(const TecText *text, TecStatement *statement) {
  static const char *const UPDATES[][2] = {{"+=", "+"}, {"-=", "-"}, {"*=", "*"}, {"/=", "/"}};
  Parser parser = begin(text);
  *statement = (TecStatement){.target = parser.token.text, .place = here(&parser)};
  if (parser.token.kind != TEC_TOKEN_NAME) return unexpected(&parser, "`x = ...` or `dx/dt = ...`");
  advance(&parser);
  const TecExpr *left = tec_expr_name(parser.arena, statement->place, statement->target);
  if (statement->target[0] == 'd' && statement->target[1] != '\0' && accept(&parser, "/")) {
    if (!expect(&parser, "dt")) return false;
    statement->derived = statement->target + 1;
    statement->target = tec_format(parser.arena, "%s/dt", statement->target);
  } else if (at(&parser, "[")) {
    left = statement->indexed = parse_index(&parser, left);
    if (!left) return false;
  }
  TecPlace place = here(&parser);
  for (size_t i = 0; i < TEC_COUNT(UPDATES) && !statement->derived; i++) {
    if (!accept(&parser, UPDATES[i][0])) continue;
    statement->value = operation(&parser, place, UPDATES[i][1], left, parse_to_end(&parser), 2);
    return statement->value != NULL;
  }
  if (!expect(&parser, "=")) return false;
  statement->value = parse_to_end(&parser);
  return statement->value != NULL;
}

bool tec_parse_address(const TecText *text, TecAddress *address) {
  Parser parser = begin(text);
  *address = (TecAddress){0};
  do {
    if (parser.token.kind != TEC_TOKEN_NAME) return unexpected(&parser, "a block's name");
    TecPlace place = here(&parser);
    g_auto(GStrv) names = g_strsplit(parser.token.text, ".", -1);
    for (char **name = names; *name; name++) {
      TEC_APPEND(parser.arena, *address,
                 (TecAddressPart){tec_format(parser.arena, "%s", *name), .place = place});
      place.column += (uint32_t)strlen(*name) + 1;
    }
    advance(&parser);
    while (at(&parser, "[")) {
      const TecExpr *subscript = parse_index(&parser, NULL);
      if (!subscript) return false;
      TEC_APPEND(parser.arena, address->items[address->count - 1].subscripts, subscript);
    }
  } while (accept(&parser, "."));
  return parser.token.kind == TEC_TOKEN_END || unexpected(&parser, "`.port` or `[slice]`");
}
