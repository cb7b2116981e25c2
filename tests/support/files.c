// Reference cases, and the real command in temporary folders.
#include <sys/wait.h>

#include "support/harness.h"

char *project_path(const char *relative) {
  return g_build_filename(PROJECT_FOLDER, relative, NULL);
}

char *shared_path(const char *relative) {
  g_autofree char *path = g_build_filename(PROJECT_FOLDER, "..", "shared", relative, NULL);
  if (g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
  g_test_skip("the third-party data is not beside the project");
  return NULL;
}

json_t *load_reference(const char *name) {
  g_autofree char *path = g_strdup_printf("%s/tests/reference/%s.json", PROJECT_FOLDER, name);
  json_error_t error;
  json_t *root = json_load_file(path, 0, &error);
  if (!root) g_error("%s: %s", path, error.text);
  return root;
}

// JSON is YAML. The text is kept in the object, under a key of its own.
const char *yaml_of(json_t *object, const char *key) {
  g_autofree char *text_key = g_strconcat("yaml of ", key, NULL);
  if (!json_object_get(object, text_key)) {
    char *text =
        json_dumps(json_object_get(object, key), JSON_ENCODE_ANY | JSON_REAL_PRECISION(17));
    if (!text) g_error("the case has no `%s`", key);
    json_object_set_new(object, text_key, json_string(text));
    free(text);
  }
  return json_string_value(json_object_get(object, text_key));
}

double number_of(const json_t *object, const char *key) {
  g_assert_true(json_is_number(json_object_get(object, key)));
  return json_number_value(json_object_get(object, key));
}

Folder *folder_new(void) {
  Folder *folder = g_new0(Folder, 1);
  folder->path = g_dir_make_tmp("tectum-test-XXXXXX", NULL);
  g_assert_nonnull(folder->path);
  return folder;
}

void folder_free(Folder *folder) {
  g_assert_cmpint(shell(folder, "chmod -R u+w . && rm -rf \"$PWD\""), ==, 0);
  g_free(folder->path);
  g_free(folder->out);
  g_free(folder->err);
  g_free(folder);
}

void folder_write(const Folder *folder, const char *name, const char *text) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  g_autofree char *parent = g_path_get_dirname(path);
  g_mkdir_with_parents(parent, 0777);
  g_assert_true(
      g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

bool folder_has(const Folder *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder->path, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

int shell(Folder *folder, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *search_path = g_strconcat(BUILD_FOLDER ":", g_getenv("PATH"), NULL);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", search_path, TRUE);
  environment = g_environ_setenv(environment, "PROJECT", PROJECT_FOLDER, TRUE);
  g_clear_pointer(&folder->out, g_free);
  g_clear_pointer(&folder->err, g_free);
  int status = 0;
  g_assert_true(g_spawn_sync(folder->path, (char *[]){"bash", "-o", "pipefail", "-c", line, NULL},
                             environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &folder->out,
                             &folder->err, &status, NULL));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
