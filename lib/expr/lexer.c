#include "expr/lexer.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "expr/functions.h"

static const char DIGITS[] = "0123456789";

size_t tec_name_length(const char *text) {
  size_t length = g_str_has_prefix(text, "µ") ? strlen("µ") : 0;
  if (g_ascii_isdigit(*text)) return 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_') length++;
  return length;
}

static TecToken make(TecArena *arena, TecTokenKind kind, const char *start, size_t length) {
  char *text = memcpy(tec_alloc(arena, length + 1), start, length);
  return (TecToken){kind, start, start + length, .text = text};
}

static TecToken bad(TecToken token, const char *problem) {
  token.kind = TEC_TOKEN_BAD;
  token.problem = problem;
  return token;
}

// A unit joins the decimal exponent, so that the number is rounded only once.
static TecToken read_number(TecArena *arena, const char *start) {
  const char *at = start + strspn(start, DIGITS);
  if (*at == '.') at += 1 + strspn(at + 1, DIGITS);
  int mantissa_length = (int)(at - start);
  gint64 exponent = 0;
  if ((*at == 'e' || *at == 'E') && g_ascii_isdigit(at[at[1] == '-' || at[1] == '+' ? 2 : 1])) {
    char *end = NULL;
    exponent = g_ascii_strtoll(at + 1, &end, 10);
    exponent = CLAMP(exponent, -99999, 99999);
    at = end;
  }
  const char *word = at + strspn(at, " \t");
  size_t word_length = tec_name_length(word);
  const TecUnitName *unit = word[word_length] == '(' ? NULL : tec_find_unit(word, word_length);
  if (unit) at = word + word_length;
  if (!unit && (*at == '.' || (word == at && word_length > 0))) {
    TecToken token = make(arena, TEC_TOKEN_BAD, start,
                          (size_t)(at - start) + MAX(word_length, strspn(at, ".0123456789")));
    return bad(token, tec_format(arena,
                                 "`%s` is not a number; the units are s, ms, us, min, Hz and kHz, "
                                 "and a product needs `*`",
                                 token.text));
  }
  TecToken token = make(arena, TEC_TOKEN_NUMBER, start, (size_t)(at - start));
  g_autofree char *decimal = g_strdup_printf("%.*se%d", mantissa_length, start,
                                             (int)exponent + (unit ? unit->exponent : 0));
  token.number = g_ascii_strtod(decimal, NULL) * (unit ? unit->factor : 1);
  token.time_power = unit ? unit->time_power : 0;
  return isinf(token.number) ? bad(token, "this number is too large") : token;
}

static TecToken read_parameter(TecArena *arena, const char *start) {
  bool braced = start[1] == '{';
  const char *name = start + 1 + braced;
  size_t length = tec_name_length(name);
  TecToken token = make(arena, TEC_TOKEN_PARAMETER, name, length);
  token.start = start;
  if (length == 0 || (braced && name[length] != '}')) {
    return bad(token, "a parameter is written `$name`");
  }
  token.end += braced;
  return token;
}

TecToken tec_next_token(TecArena *arena, const char *at) {
  static const char *const PAIRS[] = {"**", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/="};
  at += strspn(at, " \t\r\n");
  if (*at == '\0') return make(arena, TEC_TOKEN_END, at, 0);
  if (g_ascii_isdigit(at[*at == '.'])) return read_number(arena, at);
  if (*at == '$') return read_parameter(arena, at);
  size_t length = tec_name_length(at);
  if (length > 0) {
    while (at[length] == '.' && tec_name_length(at + length + 1) > 0) {
      length += 1 + tec_name_length(at + length + 1);
    }
    return make(arena, TEC_TOKEN_NAME, at, length);
  }
  for (size_t i = 0; i < TEC_COUNT(PAIRS); i++) {
    if (strncmp(at, PAIRS[i], 2) == 0) return make(arena, TEC_TOKEN_SYMBOL, at, 2);
  }
  if (strchr("+-*/^%@<>=()[],:.", *at)) return make(arena, TEC_TOKEN_SYMBOL, at, 1);
  TecToken token = make(arena, TEC_TOKEN_BAD, at, strnlen(at, (size_t)(g_utf8_next_char(at) - at)));
  const char *hint = strchr("&|!", *at) ? "; logic is written `and`, `or` and `not`" : "";
  return bad(token, tec_format(arena, "`%s` cannot be part of an expression%s", token.text, hint));
}
