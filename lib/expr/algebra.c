#include "expr/algebra.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "expr/functions.h"
#include "expr/parts.h"

typedef struct {
  TecMarks mark;
  TecLine line;
} Split;

struct TecAlgebra {
  TecArena *arena;
  TecPlace place;
  GHashTable *terms;     // by a text that describes them
  GHashTable *bindings;  // by name
  size_t count;
  TEC_LIST(Split) splits;  // by term: the last one, since shared terms are met many times
};

static void free_table(void *table) {
  g_hash_table_destroy(table);
}

TecAlgebra *tec_algebra_new(TecArena *arena, TecPlace place) {
  TecAlgebra *algebra = TEC_NEW(arena, TecAlgebra);
  *algebra = (TecAlgebra){arena, place, g_hash_table_new(g_str_hash, g_str_equal),
                          .bindings = g_hash_table_new(g_str_hash, g_str_equal)};
  tec_arena_defer(arena, free_table, algebra->terms);
  tec_arena_defer(arena, free_table, algebra->bindings);
  return algebra;
}

void tec_algebra_bind(TecAlgebra *algebra, const char *name, const TecTerm *term) {
  g_hash_table_insert(algebra->bindings, (void *)name, (void *)term);
}

// The one object for `term`, whose arrays it copies. No two draws are equal.
static const TecTerm *intern(TecAlgebra *algebra, TecTerm term) {
  const TecExpr *node = term.node;
  g_autoptr(GString) key = g_string_new(NULL);
  if (!node) {
    g_string_printf(key, "%a", term.constant);
  } else if (node->kind == TEC_EXPR_CALL && tec_function_draws(node->name)) {
    g_string_printf(key, "draw %zu", algebra->count);
  } else {
    g_string_printf(key, "%d %s %p", node->kind, node->name ? node->name : "",
                    (const void *)node->values);
  }
  for (size_t i = 0; i < term.count; i++) {
    if (term.parts[i]) term.marks |= term.parts[i]->marks;
    if (term.parts[i]) term.depth = MAX(term.depth, term.parts[i]->depth + 1);
    g_string_append_printf(key, " %a*%zu", node ? 1 : term.factors[i],
                           term.parts[i] ? term.parts[i]->id : SIZE_MAX);
  }
  const TecTerm *known = g_hash_table_lookup(algebra->terms, key->str);
  if (known) return known;
  TecArena *arena = algebra->arena;
  if (node && !tec_expr_acts_on_each(node)) term.marks |= TEC_MARK_MIXING;
  term.id = algebra->count++;
  TEC_APPEND(arena, algebra->splits, (Split){0});
  term.parts = tec_copy(arena, term.parts, term.count * sizeof(TecTerm *));
  if (!node) term.factors = tec_copy(arena, term.factors, term.count * sizeof(double));
  TecTerm *kept = tec_copy(arena, &term, sizeof term);
  g_hash_table_insert(algebra->terms, tec_copy(arena, key->str, key->len + 1), kept);
  return kept;
}

const TecTerm *tec_term_number(TecAlgebra *algebra, double number) {
  return intern(algebra, (TecTerm){.constant = number});
}

const TecTerm *tec_term_variable(TecAlgebra *algebra, const char *name, TecMarks marks) {
  return intern(algebra,
                (TecTerm){tec_expr_name(algebra->arena, algebra->place, name), .marks = marks});
}

static TecTerm as_sum(const TecTerm **term) {
  static const double ONE = 1;
  return (*term)->node ? (TecTerm){.count = 1, .parts = term, .factors = &ONE} : **term;
}

// The parts of a sum stand in the order of their ids.
const TecTerm *tec_term_add(TecAlgebra *algebra, const TecTerm *a, double factor,
                            const TecTerm *b) {
  TecTerm left = as_sum(&a);
  TecTerm right = as_sum(&b);
  g_autofree const TecTerm **parts = g_new0(const TecTerm *, left.count + right.count + 1);
  g_autofree double *factors = g_new0(double, left.count + right.count + 1);
  TecTerm sum = {.constant = left.constant, .parts = parts, .factors = factors};
  if (right.constant != 0) sum.constant += factor * right.constant;
  for (size_t i = 0, k = 0; i < left.count || k < right.count;) {
    size_t next_left = i < left.count ? left.parts[i]->id : SIZE_MAX;
    size_t next_right = k < right.count ? right.parts[k]->id : SIZE_MAX;
    parts[sum.count] = next_left <= next_right ? left.parts[i] : right.parts[k];
    factors[sum.count] = next_left <= next_right ? left.factors[i++] : 0;
    if (next_right <= next_left) factors[sum.count] += factor * right.factors[k++];
    sum.count += factors[sum.count] != 0;
  }
  return sum.count == 1 && factors[0] == 1 && sum.constant == 0 ? parts[0] : intern(algebra, sum);
}

static const TecTerm *scale(TecAlgebra *algebra, double factor, const TecTerm *term) {
  return tec_term_add(algebra, tec_term_number(algebra, 0), factor, term);
}

// The operation as written, or its value if it is a function of numbers.
static const TecTerm *apply(TecAlgebra *algebra, const TecExpr *node, const TecTerm *const *args,
                            size_t count) {
  const TecFunction *function =
      node->kind == TEC_EXPR_CALL ? tec_find_function(node->name, count) : NULL;
  double numbers[3] = {0};
  for (size_t i = 0; function && i < count; i++) {
    numbers[i] = args[i]->constant;
    if (!tec_term_is_number(args[i])) function = NULL;
  }
  if (function)
    return tec_term_number(algebra, function->scalar(numbers[0], numbers[1], numbers[2], NULL));
  return intern(algebra, (TecTerm){node, .count = count, .parts = (const TecTerm **)args});
}

const TecTerm *tec_term_call(TecAlgebra *algebra, const char *name, const TecTerm *const *args,
                             size_t count) {
  TecExpr node = {TEC_EXPR_CALL, algebra->place, name, .count = count};
  return apply(algebra, tec_copy(algebra->arena, &node, sizeof node), args, count);
}

// Takes the factor out of a sum of one part, so that it can join the sum around it.
static double take_factor(const TecTerm **term) {
  const TecTerm *sum = *term;
  if (sum->node || sum->count != 1 || sum->constant != 0) return 1;
  *term = sum->parts[0];
  return sum->factors[0];
}

const TecTerm *tec_term_multiply(TecAlgebra *algebra, const TecTerm *a, const TecTerm *b) {
  if (tec_term_is_number(a)) return scale(algebra, a->constant, b);
  if (tec_term_is_number(b)) return scale(algebra, b->constant, a);
  double factor = take_factor(&a) * take_factor(&b);
  const TecTerm *args[] = {a->id < b->id ? a : b, a->id < b->id ? b : a};
  return scale(algebra, factor, tec_term_call(algebra, "*", args, 2));
}

static const TecTerm *divide(TecAlgebra *algebra, const TecTerm *a, const TecTerm *b) {
  if (tec_term_is_number(b) && !tec_term_is_number(a)) return scale(algebra, 1 / b->constant, a);
  if (tec_term_is_zero(a) && !tec_term_is_zero(b)) return a;
  double factor = take_factor(&a) / take_factor(&b);
  return scale(algebra, factor, tec_term_call(algebra, "/", (const TecTerm *[]){a, b}, 2));
}

// Whether a last digit of an argument can change the result by more than a last digit.
static bool jumps(const char *name) {
  static const char *const STEPPED[] = {"%", "floor", "ceil", "round", NULL};
  return g_strv_contains(STEPPED, name) || tec_function_drops_unit(name);
}

// With `literal`, the arithmetic stays as written.
static const TecTerm *read_term(TecAlgebra *algebra, const TecExpr *expr, bool literal) {
  if (!expr) return NULL;
  if (expr->kind == TEC_EXPR_NUMBER) return tec_term_number(algebra, expr->number);
  if (expr->kind == TEC_EXPR_LIVE) return intern(algebra, (TecTerm){.node = expr});
  if (expr->kind == TEC_EXPR_NAME) {
    const TecTerm *bound = g_hash_table_lookup(algebra->bindings, expr->name);
    double number = 0;
    if (bound) return bound;
    if (tec_find_constant(expr->name, &number)) return tec_term_number(algebra, number);
    return intern(algebra, (TecTerm){expr, .marks = TEC_MARK_CLOCK});
  }
  bool is_call = expr->kind == TEC_EXPR_CALL;
  literal |= !is_call || jumps(expr->name);
  g_autofree const TecTerm **args = g_new0(const TecTerm *, expr->count + 2);
  for (size_t i = 0; i < expr->count; i++) args[i] = read_term(algebra, expr->args[i], literal);
  switch (literal ? 0 : expr->name[0]) {
    case '+':
      return expr->count == 1 ? args[0] : tec_term_add(algebra, args[0], 1, args[1]);
    case '-':
      return expr->count == 1 ? scale(algebra, -1, args[0])
                              : tec_term_add(algebra, args[0], -1, args[1]);
    case '*':
      return tec_term_multiply(algebra, args[0], args[1]);
    case '/':
      return divide(algebra, args[0], args[1]);
    default:
      return apply(algebra, expr, args, expr->count);
  }
}

const TecTerm *tec_term_read(TecAlgebra *algebra, const TecExpr *expr) {
  return read_term(algebra, expr, false);
}

static bool is_operation(const TecTerm *term, const char *name) {
  return term->node->kind == TEC_EXPR_CALL && strcmp(term->node->name, name) == 0;
}

static TecLine split_sum(TecAlgebra *algebra, const TecTerm *sum, TecMarks mark) {
  TecLine line = {tec_term_number(algebra, 0), tec_term_number(algebra, sum->constant)};
  for (size_t i = 0; i < sum->count; i++) {
    TecLine part = tec_term_split(algebra, sum->parts[i], mark);
    if (!part.slope) return part;
    line.slope = tec_term_add(algebra, line.slope, sum->factors[i], part.slope);
    line.rest = tec_term_add(algebra, line.rest, sum->factors[i], part.rest);
  }
  return line;
}

static TecLine split_afresh(TecAlgebra *algebra, const TecTerm *term, TecMarks mark) {
  if (!term->node) return split_sum(algebra, term, mark);
  if (term->count == 0) return (TecLine){tec_term_number(algebra, 1), tec_term_number(algebra, 0)};
  bool is_product = is_operation(term, "*");
  if (!is_product && !is_operation(term, "/")) return (TecLine){0};
  size_t moving = is_product && term->parts[1]->marks & mark;
  const TecTerm *fixed = term->parts[1 - moving];
  if (fixed->marks & mark) return (TecLine){0};
  TecLine line = tec_term_split(algebra, term->parts[moving], mark);
  if (!line.slope) return line;
  __auto_type combine = is_product ? tec_term_multiply : divide;
  return (TecLine){combine(algebra, line.slope, fixed), combine(algebra, line.rest, fixed)};
}

TecLine tec_term_split(TecAlgebra *algebra, const TecTerm *term, TecMarks mark) {
  if (!(term->marks & mark)) return (TecLine){tec_term_number(algebra, 0), term};
  if (algebra->splits.items[term->id].mark != mark) {
    Split split = {mark, split_afresh(algebra, term, mark)};
    algebra->splits.items[term->id] = split;
  }
  return algebra->splits.items[term->id].line;
}

// Terms being written as statements. The arrays go by term.
typedef struct {
  TecAlgebra *algebra;
  size_t *uses;  // that are still to be written
  const TecExpr **written;
  TecStatements statements;
} Writer;

static void count_uses(Writer *writer, const TecTerm *term) {
  if (!term || writer->uses[term->id]++ > 0) return;
  for (size_t i = 0; i < term->count; i++) count_uses(writer, term->parts[i]);
}

static void assign(Writer *writer, const char *target, const TecExpr *value) {
  TEC_APPEND(writer->algebra->arena, writer->statements,
             (TecStatement){target, .value = value, .place = value->place});
}

static const TecExpr *keep_in_local(Writer *writer, const TecExpr *value) {
  const char *name = tec_format(writer->algebra->arena, "#%zu", writer->statements.count);
  assign(writer, name, value);
  return tec_expr_name(writer->algebra->arena, value->place, name);
}

// Three parts at a time, with the sum so far as the first of the next three.
static const TecExpr *write_sum(const TecAlgebra *algebra, const TecTerm *sum,
                                const TecExpr *const *parts) {
  TecArena *arena = algebra->arena;
  const TecExpr *total = sum->count ? NULL : tec_expr_number(arena, algebra->place, sum->constant);
  for (size_t i = 0; i < sum->count;) {
    double *factors = TEC_NEW_ARRAY(arena, double, 4);
    const TecExpr *args[4] = {tec_expr_array(arena, algebra->place, TEC_VECTOR(4), factors), total};
    size_t count = total ? 2 : 1;
    factors[count - 1] = total ? 1 : sum->constant;
    for (; count < 4 && i < sum->count; count++, i++) {
      args[count] = parts[i];
      factors[count] = sum->factors[i];
    }
    total = tec_expr_call(arena, algebra->place, TEC_WEIGHTED_SUM, args, count);
  }
  return total;
}

static const TecExpr *write_term(Writer *writer, const TecTerm *term) {
  if (!term) return NULL;
  TecArena *arena = writer->algebra->arena;
  writer->uses[term->id]--;
  if (writer->written[term->id]) return writer->written[term->id];
  const TecExpr **args = TEC_NEW_ARRAY(arena, const TecExpr *, term->count);
  for (size_t i = 0; i < term->count; i++) args[i] = write_term(writer, term->parts[i]);
  const TecExpr *expr = term->node ? term->node : write_sum(writer->algebra, term, args);
  if (term->node && term->count > 0) {
    TecExpr node = *term->node;
    node.args = args;
    expr = tec_expr_finish(arena, node);
  }
  bool is_work = expr->kind == TEC_EXPR_CALL || expr->kind == TEC_EXPR_INDEX;
  if (is_work && writer->uses[term->id] > 0) expr = keep_in_local(writer, expr);
  return writer->written[term->id] = expr;
}

// A value goes straight into its variable if no later one reads that, else by way of a local.
TecStatements tec_algebra_statements(TecAlgebra *algebra, TecAssignments assignments) {
  TecArena *arena = algebra->arena;
  const TecTerm **targets = TEC_NEW_ARRAY(arena, const TecTerm *, assignments.count);
  for (size_t i = 0; i < assignments.count; i++)
    targets[i] = tec_term_variable(algebra, assignments.items[i].target, 0);
  Writer writer = {algebra, TEC_NEW_ARRAY(arena, size_t, algebra->count),
                   .written = TEC_NEW_ARRAY(arena, const TecExpr *, algebra->count)};
  TEC_EACH(assignment, assignments) count_uses(&writer, assignment->value);
  TecStatements postponed = {0};
  for (size_t i = 0; i < assignments.count; i++) {
    const TecAssignment *assignment = &assignments.items[i];
    const TecExpr *value = write_term(&writer, assignment->value);
    if (assignment->value == targets[i]) continue;
    if (writer.uses[targets[i]->id] == 0) {
      assign(&writer, assignment->target, value);
    } else {
      TEC_APPEND(arena, postponed,
                 (TecStatement){assignment->target, .value = keep_in_local(&writer, value)});
    }
  }
  TEC_EACH(statement, postponed) assign(&writer, statement->target, statement->value);
  return writer.statements;
}
