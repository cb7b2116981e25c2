#include "study/identity.h"

#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/number.h"

static void write_array(GString *out, const double **next, TecShape shape, size_t axis) {
  if (axis >= MIN(shape.rank, TEC_MAX_RANK)) {
    double value = *(*next)++;
    g_string_append_printf(out, isfinite(value) ? "%s" : "\"%s\"", tec_number_text(value).text);
    return;
  }
  for (size_t i = 0; i < shape.axes[axis]; i++) {
    g_string_append_c(out, i ? ',' : '[');
    write_array(out, next, shape, axis + 1);
  }
  g_string_append_c(out, ']');
}

// False if the scalar is no constant expression. Trying leaves no errors behind.
static bool write_constant(GString *out, TecReader *reader, const TecNode *scalar) {
  TecDiagnostics *usual = reader->diagnostics;
  reader->diagnostics = tec_diagnostics_new();
  const TecExpr *expr = tec_read_expression(reader, scalar);
  TecCompilation compilation = tec_reader_compilation(reader, TEC_FREEZE_LIVES);
  const TecProgram *program = expr ? tec_compile(&compilation, expr) : NULL;
  tec_diagnostics_free(reader->diagnostics);
  reader->diagnostics = usual;
  const double *values = program ? tec_program_constant(program) : NULL;
  if (values) write_array(out, &values, tec_program_shape(program), 0);
  return values != NULL;
}

void tec_write_value_json(GString *out, TecReader *reader, const TecNode *node) {
  if (node->kind < TEC_NODE_LIST) {
    bool is_true = g_ascii_strcasecmp(node->text, "true") == 0;
    if (is_true || g_ascii_strcasecmp(node->text, "false") == 0) {
      g_string_append(out, is_true ? "true" : "false");
    } else if (node->kind != TEC_NODE_SCALAR || !write_constant(out, reader, node)) {
      tec_node_write(out, node);
    }
    return;
  }
  g_string_append_c(out, node->kind == TEC_NODE_MAP ? '{' : '[');
  TEC_EACH(item, node->children) {
    if (item != node->children.items) g_string_append_c(out, ',');
    if (item->key) {
      tec_node_write(out, item->key);
      g_string_append_c(out, ':');
    }
    tec_write_value_json(out, reader, item->value);
  }
  g_string_append_c(out, node->kind == TEC_NODE_MAP ? '}' : ']');
}

static const char *params_json(TecStudy *study, TecReader *reader, const TecScope *scope) {
  TecNode *values = tec_node_new(reader->arena, TEC_NODE_MAP, (TecPlace){0});
  TecNames names = tec_node_keys(reader->arena, study->spec->params);
  TEC_EACH(name, names) tec_node_put(reader->arena, values, *name, tec_scope_value(scope, *name));
  g_autoptr(GString) json = g_string_new("");
  tec_write_value_json(json, reader, values);
  return tec_format(study->arena, "%s", json->str);
}

static void hash_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static GChecksum *hash_model(const char *model_text, const char *params) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  hash_text(checksum, tec_source_digest);
  hash_text(checksum, model_text);
  hash_text(checksum, params);
  return checksum;
}

void tec_identify_variant(TecStudy *study, const char *model_text, TecPlan *plan,
                          TecVariant *variant) {
  variant->params = params_json(study, &plan->reader, plan->scope);
  g_autoptr(GChecksum) checksum = hash_model(model_text, variant->params);
  // `dt: 1 ms` and `dt: 0.001` have the same value, but need not mean the same.
  hash_text(checksum, plan->groups.items[0]->in_seconds ? "seconds" : "");
  TEC_EACH(input, plan->reader.inputs) hash_text(checksum, (*input)->sha256);
  variant->digest = tec_format(study->arena, "%s", g_checksum_get_string(checksum));
}

const char *tec_identify_revision(TecStudy *study, const char *model_text) {
  g_autoptr(GChecksum) checksum =
      hash_model(model_text, params_json(study, &study->reader, study->scope));
  return tec_format(study->arena, "%s", g_checksum_get_string(checksum));
}
