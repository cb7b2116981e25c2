// Nodes as expressions, statements, names and files.
#include <string.h>

#include "data/table.h"
#include "expr/lexer.h"
#include "spec/params.h"

TecCompilation tec_reader_compilation(const TecReader *reader, unsigned allow) {
  return (TecCompilation){reader->arena, reader->diagnostics, .allow = allow};
}

static const TecExpr *read_list(TecReader *reader, const TecNode *list) {
  if (list->children.count == 0) {
    tec_error(reader->diagnostics, list->place, "this list is empty");
    return NULL;
  }
  TecExprs items = {0};
  bool ok = true;
  TEC_EACH(item, list->children) {
    TEC_APPEND(reader->arena, items, tec_read_expression(reader, item->value));
    ok &= items.items[items.count - 1] != NULL;
  }
  if (!ok) return NULL;
  TecExpr node = {TEC_EXPR_LIST, list->place, .args = items.items, .count = items.count};
  return tec_expr_within_limits(reader->diagnostics, tec_expr_finish(reader->arena, node));
}

static const TecExpr *copy_columns(TecArena *arena, TecPlace place, const TecTable *table,
                                   TecColumns columns) {
  double *values = TEC_NEW_ARRAY(arena, double, table->rows *columns.count);
  double *next = values;
  for (size_t row = 0; row < table->rows; row++) {
    TEC_EACH(column, columns) *next++ = table->values[row * table->columns + *column];
  }
  return tec_expr_array(
      arena, place,
      columns.count == 1 ? TEC_VECTOR(table->rows) : TEC_MATRIX(table->rows, columns.count),
      values);
}

// `{file: PATH}`, or with `columns` only those.
static const TecExpr *read_array(TecReader *reader, const TecNode *map) {
  typedef struct {
    const TecSource *file;
    TecNames columns;
  } Keys;
  static const TecParam KEYS[] = {
      TEC_PARAM(Keys, file, TEC_FILE, .required = true, .help = "a table of numbers"),
      TEC_PARAM(Keys, columns, TEC_WORDS),
      {0},
  };
  Keys keys = {0};
  if (!tec_load_params(reader, map, KEYS, &keys, (TecLoading){"an array", .place = map->place}))
    return NULL;
  const TecTable *table = tec_read_table(keys.file, reader->diagnostics);
  if (!table) return NULL;
  TecColumns columns = {0};
  TecDataProblem problem = {0};
  if (!tec_pick_columns(reader->arena, table, keys.columns, &columns, &problem)) {
    tec_error(reader->diagnostics, tec_node_get(map, "columns")->place, "%s", problem.message);
    return NULL;
  }
  bool takes_all = columns.count == 0;
  if (takes_all) columns = tec_other_columns(reader->arena, table, columns);
  if (!tec_check_columns(table, columns, reader->diagnostics)) return NULL;
  return takes_all ? tec_expr_array(reader->arena, map->place, table->shape, table->values)
                   : copy_columns(reader->arena, map->place, table, columns);
}

const TecExpr *tec_read_expression(TecReader *reader, const TecNode *node) {
  if (tec_node_item(node, "file")) return read_array(reader, node);
  if (node->kind == TEC_NODE_LIST) return read_list(reader, node);
  if (!tec_node_expect(reader->diagnostics, node, TEC_NODE_SCALAR, "a number or expression")) {
    return NULL;
  }
  TecText text = tec_node_text(reader, node);
  return tec_parse_expression(&text);
}

// One scalar may hold several statements, on separate lines or between semicolons.
static bool read_lines(TecReader *reader, const TecNode *scalar, TecStatements *statements) {
  TecText text = tec_node_text(reader, scalar);
  bool ok = true;
  for (const char *at = scalar->text; *at;) {
    size_t length = strcspn(at, "\n;#");
    text.text = memcpy(tec_alloc(reader->arena, length + 1), at, length);
    TecStatement statement;
    if (strspn(at, " \t") < length) {
      bool parsed = tec_parse_statement(&text, &statement);
      if (parsed) TEC_APPEND(reader->arena, *statements, statement);
      ok &= parsed;
    }
    at += at[length] == '#' ? strcspn(at, "\n") : length;
    text.place.line += *at == '\n';
    text.place.column =
        *at == '\n' ? scalar->place.column : text.place.column + (uint32_t)length + 1;
    at += *at != '\0';
  }
  return ok;
}

bool tec_read_statements(TecReader *reader, const TecNode *node, TecStatements *statements) {
  if (node->kind != TEC_NODE_LIST) {
    return tec_node_expect(reader->diagnostics, node, TEC_NODE_SCALAR, "`x = ...`") &&
           read_lines(reader, node, statements);
  }
  bool ok = true;
  TEC_EACH(item, node->children) ok &= tec_read_statements(reader, item->value, statements);
  return ok;
}

bool tec_read_name(TecReader *reader, const TecNode *node, const char *what) {
  const char *subject = tec_format(reader->arena, "the name of %s", what);
  if (!tec_node_expect(reader->diagnostics, node, TEC_NODE_SCALAR, subject)) return false;
  if (*node->text && node->text[tec_name_length(node->text)] == '\0') return true;
  return tec_error(reader->diagnostics, node->place,
                   "`%s` cannot be %s: use letters, digits and `_`, and start with a letter",
                   node->text, subject);
}

const char *tec_node_path(TecArena *arena, const TecNode *scalar) {
  const char *holder = scalar->place.source ? scalar->place.source->path : "";
  const char *slash = strrchr(holder, '/');
  if (!slash || g_path_is_absolute(scalar->text)) return scalar->text;
  return tec_format(arena, "%.*s/%s", (int)(slash - holder), holder, scalar->text);
}

const TecFile *tec_read_file(TecReader *reader, const TecNode *node) {
  if (!tec_node_expect(reader->diagnostics, node, TEC_NODE_SCALAR, "a file's path")) return NULL;
  const TecFile *file = tec_files_read(reader->files, tec_node_path(reader->arena, node),
                                       reader->diagnostics, node->place);
  TEC_EACH(input, reader->inputs) {
    if (*input == file) return file;
  }
  if (file) TEC_APPEND(reader->arena, reader->inputs, file);
  return file;
}
