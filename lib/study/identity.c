#include "study/identity.h"

#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/number.h"
#include "graph/plugins.h"
#include "study/design.h"
#include "study/revision.h"

enum { MOST_WRITTEN_VALUES = 1000 };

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

const TecProgram *tec_try_constant(TecReader *reader, const TecNode *scalar, int *time_power) {
  if (scalar->kind != TEC_NODE_SCALAR) return NULL;
  TecDiagnostics *usual = reader->diagnostics;
  reader->diagnostics = tec_diagnostics_new();
  const TecExpr *expr = tec_read_expression(reader, scalar);
  TecCompilation compilation = tec_reader_compilation(reader, TEC_FREEZE_LIVES);
  const TecProgram *program = expr ? tec_compile(&compilation, expr) : NULL;
  tec_diagnostics_free(reader->diagnostics);
  reader->diagnostics = usual;
  if (!program || !tec_program_constant(program)) return NULL;
  *time_power = expr->time_power;
  return program;
}

// A large array stays its expression.
static bool write_constant(GString *out, TecReader *reader, const TecNode *scalar) {
  const TecProgram *program = tec_try_constant(reader, scalar, &(int){0});
  if (!program || tec_shape_size(tec_program_shape(program)) > MOST_WRITTEN_VALUES) return false;
  const double *values = tec_program_constant(program);
  write_array(out, &values, tec_program_shape(program), 0);
  return true;
}

void tec_write_value_json(GString *out, TecReader *reader, const TecNode *node) {
  if (node->kind < TEC_NODE_LIST) {
    bool is_true = g_ascii_strcasecmp(node->text, "true") == 0;
    if (is_true || g_ascii_strcasecmp(node->text, "false") == 0) {
      g_string_append(out, is_true ? "true" : "false");
    } else if (!write_constant(out, reader, node)) {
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

bool tec_same_value(TecReader *reader, const TecNode *a, const TecNode *b) {
  g_autoptr(GString) left = g_string_new("");
  g_autoptr(GString) right = g_string_new("");
  tec_write_value_json(left, reader, a);
  tec_write_value_json(right, reader, b);
  return g_string_equal(left, right);
}

static void hash_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void hash_file(GChecksum *checksum, const char *path) {
  if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) return;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  if (!file) return;
  g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file),
                    (gssize)g_mapped_file_get_length(file));
}

// A word may also name a file as `--option=FILE` or `<FILE`. One that the shell writes to is left
// out, or a log would make every run new.
static void hash_named_files(GChecksum *checksum, char *const *words) {
  g_autofree char *executable = g_find_program_in_path(words[0]);
  hash_file(checksum, executable);
  for (char *const *word = words + 1; *word; word++) {
    if (g_str_has_suffix(word[-1], ">")) continue;
    hash_file(checksum, *word);
    const char *sign = strpbrk(*word, "=<");
    if (sign) hash_file(checksum, sign + 1);
  }
}

const char *tec_program_digest(TecArena *arena, const char *pair) {
  size_t length = strcspn(pair, "=");
  g_auto(GStrv) words = NULL;
  if (length == 0 || !pair[length] || !g_shell_parse_argv(pair + length + 1, NULL, &words, NULL))
    return NULL;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  hash_text(checksum, pair);
  hash_named_files(checksum, words);
  return tec_format(arena, "%s", g_checksum_get_string(checksum));
}

static void identify_program(TecStudy *study, const char *pair) {
  const char *digest = tec_program_digest(study->arena, pair);
  if (digest) {
    TEC_APPEND(study->arena, study->programs, (TecInput){pair, digest});
  } else {
    tec_error(study->reader.diagnostics, tec_option_node(study, "--objective", pair, 0)->place,
              "expected NAME=COMMAND, with its quotes closed");
  }
}

void tec_identify_study(TecStudy *study) {
  g_autoptr(GString) text = g_string_new("");
  tec_spec_write_model(text, study->spec);
  study->model_text = tec_format(study->arena, "%s", text->str);
  for (const char *const *pair = study->options.programs; pair && *pair; pair++)
    identify_program(study, *pair);

  study->revision = tec_describe_revision(study);
}

static const TecInput *find_program(const TecStudy *study, const char *name) {
  TEC_EACH(program, study->programs) {
    if (g_str_has_prefix(program->name, name) && program->name[strlen(name)] == '=') return program;
  }
  return NULL;
}

bool tec_check_programs(const TecStudy *study, const TecPlan *plan, TecDiagnostics *diagnostics) {
  bool ok = true;
  TEC_EACH(name, plan->programs) {
    if (find_program(study, *name)) continue;
    ok = tec_error(diagnostics, (TecPlace){.source = &study->spec->sources.items[0]->source},
                   "this needs a program, which only the command line can name: "
                   "`--objective %s=COMMAND`",
                   *name);
  }
  return ok;
}

// A file beside the spec has the same name from any working directory.
static const char *input_name(const TecSpec *spec, const TecFile *file) {
  const char *holder = spec->sources.items[0]->source.path;
  const char *slash = strrchr(holder, '/');
  size_t folder = slash ? (size_t)(slash - holder) + 1 : 0;
  return file->source.path + (strncmp(file->source.path, holder, folder) == 0 ? folder : 0);
}

static TecRecipe *make_recipe(TecStudy *study, const TecPlan *plan, const char *digest) {
  TecArena *arena = study->arena;
  const TecSpec *spec = study->spec;
  TecRecipe *recipe = TEC_NEW(arena, TecRecipe);
  *recipe = (TecRecipe){tec_format(arena, "%s", digest), spec->sources.items[0]->source.path,
                        .model = study->model_text};
  g_autoptr(GString) programs = g_string_new("");
  TEC_EACH(file, spec->sources) TEC_APPEND(arena, recipe->files, *file);
  TEC_EACH(file, plan->reader.inputs) {
    TEC_APPEND(arena, recipe->files, *file);
    TEC_APPEND(arena, recipe->inputs, (TecInput){input_name(spec, *file), (*file)->sha256});
  }
  TEC_EACH(name, plan->programs) {
    const TecInput *program = find_program(study, *name);
    TEC_APPEND(arena, recipe->inputs,
               (TecInput){tec_format(arena, TEC_PROGRAM_INPUT, *name), program->sha256});
    g_autofree char *quoted = g_shell_quote(program->name);
    g_string_append_printf(programs, " --objective %s", quoted);
  }
  TEC_EACH(sha256, tec_plan_plugins(plan)) {
    g_string_append_printf(programs, " --plugin <sha256 %s>", *sha256);
    for (const TecFamily *const *family = study->registry->families; *family; family++) {
      if (g_strcmp0((*family)->sha256, *sha256) != 0) continue;
      TEC_APPEND(arena, recipe->inputs,
                 (TecInput){tec_format(arena, "--plugin %s", (*family)->name), *sha256});
    }
  }
  recipe->programs = tec_format(arena, "%s", g_strchug(programs->str));
  g_hash_table_insert(study->recipes, (void *)recipe->digest, recipe);
  return recipe;
}

static GChecksum *hash_inputs(const TecStudy *study, const TecPlan *plan) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  TEC_EACH(file, plan->reader.inputs) hash_text(checksum, (*file)->sha256);
  TEC_EACH(name, plan->programs) hash_text(checksum, find_program(study, *name)->sha256);
  TEC_EACH(sha256, tec_plan_plugins(plan)) hash_text(checksum, *sha256);
  return checksum;
}

static GChecksum *hash_recipe(const TecStudy *study, const TecPlan *plan) {
  GChecksum *checksum = hash_inputs(study, plan);
  TEC_EACH(file, plan->reader.inputs) hash_text(checksum, (*file)->source.path);
  TEC_EACH(file, study->spec->sources) {
    hash_text(checksum, (*file)->source.path);
    hash_text(checksum, (*file)->sha256);
  }
  return checksum;
}

typedef struct {
  GString *params, *settings, *options;
} Texts;

static void write_params(const TecSpec *spec, TecPlan *plan, const TecNode *overrides, Texts out) {
  TecArena *arena = plan->arena;
  TecNode *bound = tec_node_new(arena, TEC_NODE_MAP, (TecPlace){0});
  TecNode *written = tec_node_new(arena, TEC_NODE_MAP, (TecPlace){0});
  TecNode *options = tec_node_new(arena, TEC_NODE_LIST, (TecPlace){0});
  for (size_t i = 0; spec->params && i < spec->params->children.count; i++) {
    const TecItem *item = &spec->params->children.items[i];
    const TecItem *override = tec_node_item(overrides, item->key->text);
    tec_node_add(arena, bound, item->key, tec_scope_value(plan->scope, item->key->text));
    tec_node_add(arena, written, item->key, (override ? override : item)->value);
    if (override && override->value->place.source != item->key->place.source)
      tec_node_add(arena, options, NULL, item->key);
  }
  tec_write_value_json(out.params, &plan->reader, bound);
  tec_node_write(out.settings, written);
  tec_node_write(out.options, options);
}

static const char *keep(TecArena *arena, const char *text) {
  return tec_copy(arena, text, strlen(text) + 1);
}

void tec_identify_variant(TecStudy *study, TecPlan *plan, TecVariant *variant) {
  g_autoptr(GString) params = g_string_new("");
  g_autoptr(GString) settings = g_string_new("");
  g_autoptr(GString) options = g_string_new("");
  write_params(study->spec, plan, variant->overrides, (Texts){params, settings, options});
  g_autoptr(GChecksum) model = hash_inputs(study, plan);
  hash_text(model, tec_source_digest);
  hash_text(model, study->model_text);
  hash_text(model, params->str);
  // `dt: 1 ms` and `dt: 0.001` have the same value, but need not mean the same.
  hash_text(model, plan->groups.items[0]->in_seconds ? "seconds" : "");
  // `2*$a` follows `a` when a phase sets that, which its value alone does not show.
  if (plan->reader.lives.count > 0 && strchr(settings->str, '$')) hash_text(model, settings->str);
  g_autoptr(GChecksum) files = hash_recipe(study, plan);
  const char *model_digest = g_checksum_get_string(model);
  const char *recipe_digest = g_checksum_get_string(files);
#pragma omp critical(study_arena)
  {
    const TecRecipe *recipe = g_hash_table_lookup(study->recipes, recipe_digest);
    variant->model =
        (TecResolvedModel){keep(study->arena, model_digest), keep(study->arena, params->str),
                           keep(study->arena, settings->str), keep(study->arena, options->str),
                           recipe ? recipe : make_recipe(study, plan, recipe_digest)};
  }
}
