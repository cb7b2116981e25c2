// Files as people save them give the clean file's numbers, or an error that names the place.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "data/cases.h"
#include "data/table.h"
#include "support/harness.h"

typedef struct {
  TecFiles *files;
  const TecSource *source;
  TecDiagnostics *diagnostics;
} File;

static File file_of(const char *bytes, size_t length) {
  TecFiles *files = tec_files_new();
  return (File){files, &tec_files_add(files, "data", bytes, length)->source, tec_diagnostics_new()};
}

static void file_clear(File *file) {
  tec_diagnostics_free(file->diagnostics);
  tec_files_free(file->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(File, file_clear)

static void append_values(GString *text, const double *values, size_t count) {
  for (size_t i = 0; i < count; i++) g_string_append_printf(text, "%s%g", i ? " " : "", values[i]);
}

// Its rows, each ending in `;`, or else the errors.
static char *as_table(const char *bytes, size_t length) {
  g_auto(File) file = file_of(bytes, length);
  const TecTable *table = tec_read_table(file.source, file.diagnostics);
  for (size_t i = 0; table && i < table->columns; i++)
    tec_check_columns(table, (TecColumns){&i, 1}, file.diagnostics);
  if (tec_diagnostics_count(file.diagnostics)) return tec_diagnostics_render(file.diagnostics);
  GString *text = g_string_new("");
  for (size_t row = 0; row < table->rows; row++) {
    append_values(text, table->values + row * table->columns, table->columns);
    g_string_append_c(text, ';');
  }
  return g_string_free(text, FALSE);
}

// Each case as `label:values;`, or else the errors.
static char *as_cases(const char *bytes, size_t length) {
  g_auto(File) file = file_of(bytes, length);
  const TecCases *set = tec_read_cases(file.source, NULL, file.diagnostics);
  if (!set) return tec_diagnostics_render(file.diagnostics);
  GString *text = g_string_new("");
  TEC_EACH(each, set->cases) {
    g_string_append_printf(text, "%s:", each->label);
    append_values(text, each->values, each->length * set->channels);
    g_string_append_c(text, ';');
  }
  return g_string_free(text, FALSE);
}

typedef char *Reader(const char *bytes, size_t length);

static void assert_reads(Reader *reader, const char *text, const char *expected) {
  g_autofree char *found = reader(text, strlen(text));
  if (strcmp(found, expected) != 0) g_error("%s\ngave\n%s\nnot\n%s", text, found, expected);
}

static void assert_objects(Reader *reader, const char *text, const char *place,
                           const char *message) {
  g_autofree char *found = reader(text, strlen(text));
  g_autofree char *start = g_strconcat("data:", place, NULL);
  assert_contains(found, start);
  assert_contains(found, message);
}

static void a_table_reads_the_same_however_it_is_saved(void) {
  static const char *const FORMS[] = {
      "1.5,-2\n0.25,4000\n3,6\n",
      "1.5\t-2\r\n0.25\t4e3\r\n3\t6",
      "1.5,-2\r0.25,4000\r3,6\r",
      "\xEF\xBB\xBFx;y\n1,5;-2\n0,25;4000\n3;6\n",
      "1,5\t-2\n0,25\t4000\n3\t6\n",
      "  1.5   -2\n  .25 4000.\n +3 6\n",
      "1.5, −2\n0.25, 4000\n3, 6\n",
      "Recording 7 of 12\n\nx,y\n1.5,-2\n\n,\n0.25,4000\n3,6\n\n\n",
      "Trial;\n;\nx;y\n1,5;-2\n;\n0,25;4000\n3;6\n",
      "\"x, in m\",\"y\"\n\"1,5\",\"-2\"\n\"0,25\",\"4000\"\n\"3\",\"6\"\n",
      "# x y\n1.5 -2\n# a pause\n0.25 4000\n3 6\n",
      ",0,1\n0,1.5,-2\n1,0.25,4000\n2,3,6\n",
      "\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",0.25,4000\n\"3\",3,6\n",
      "x,y,\n1.5,-2,\n0.25,4000,\n3,6,\n",
      "#,x,y\n1,1.5,-2\n2,0.25,4000\n3,3,6\n",
      "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 0.25 4000\n\"3\" 3 6\n",
      "#######\n#Why not?\n#######\n1.5,-2\n#7,8\n0.25,4000\n#\n3,6\n",
      "sep=;\n1.5;-2\n0.25;4000\n3;6\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++)
    assert_reads(as_table, FORMS[i], "1.5 -2;0.25 4000;3 6;");
}

static void one_number_a_line_may_have_a_title_or_decimal_commas(void) {
  assert_reads(as_table, "1.5\n2\n\n-3\n", "1.5;2;-3;");
  assert_reads(as_table, "Laser, run 2\nintensity\n1.5\n2\n-3\n", "1.5;2;-3;");
  assert_reads(as_table, "intensity\n1,5\n2,25\n", "1.5;2.25;");
  assert_reads(as_table, "1,5\n2,05\n", "1.5;2.05;");
  assert_reads(as_table, "1,5\n2\n-0,25\n", "1.5;2;-0.25;");
  assert_reads(as_table, "from,to\n1,5\n2,25\n", "1 5;2 25;");
}

static void faults_are_named_with_their_line(void) {
  assert_objects(as_table, "x,y\n1.5,2\n3\n5,6\n", "3:", "has 1 value, but the others have 2");
  assert_objects(as_table, "1.5,2\n3,4\n\n5,6,7\n", "4:", "has 3 values");
  assert_objects(as_table, "1.5\n2,3.5\n4,5\n6,7\n", "1:", "has 1 value");
  assert_objects(as_table, "1.5,2\n3,four\n", "2:3", "`four` is not a number");
  assert_objects(as_table, "1.5,oops\n3,4\n5,6\n", "1:5", "`oops` is not a number");
  assert_objects(as_table, "1.5,2,3\n4,,6\n", "2:3", "a number is missing");
  assert_objects(as_table, "x,y\n1.5,\n3,4\n5,6\n", "2:5", "a number is missing");
  assert_objects(as_table, "1\nNaN\n3\n", "2:1", "a number is missing");
  assert_objects(as_table, "1\n#DIV/0!\n3\n", "2:1", "not a number");
  assert_objects(as_table, "1\n1e999\n", "2:1", "not a finite number");
  assert_objects(as_table, "day,x\nMon,1\nTue,2\nTotal,3\n", "4:1", "sums up the others");
  assert_objects(as_table, "day,x\nMon,1\nTue,2\n", "2:1", "to leave this column out");
  assert_objects(as_table, "x,y\n", "", "holds no numbers");
}

static void no_row_vanishes_for_a_spreadsheets_error(void) {
  static const char *const ERRORS[] = {"#DIV/0!", "#N/A",     "#n/a",   "#NAME?", "#NV",
                                       "#WERT!",  "#¡VALOR!", "#ЗНАЧ!", "Err:502"};
  static const struct {
    Reader *reader;
    const char *format, *line;
  } FILES[] = {
      {as_table, "%s\n1\n2\n", "1:"},
      {as_table, "x\n%s\n1\n2\n", "2:"},
      {as_table, "1\n%s\n2\n", "2:"},
      {as_table, "1 2.5\n%s 3\n4 5\n", "2:"},
      {as_table, "x;y\n%1$s;%1$s\n1;2\n", "2:"},
      {as_cases, "label,x\na,%s\nb,2\n", "2:"},
      {as_cases, "a,1,2\n%s,3,4\n", "2:"},
      {as_cases, "a,1,2\nb,3,%s\n", "2:"},
      {as_cases, "#WHY?\n@data\n1,2:a\n%s,4:b\n", "4:"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
    for (size_t k = 0; k < G_N_ELEMENTS(ERRORS); k++) {
      g_autofree char *text = g_strdup_printf(FILES[i].format, ERRORS[k]);
      assert_objects(FILES[i].reader, text, FILES[i].line, "error");
    }
  }
  assert_objects(as_table, "1\n#####\n2\n", "2:1", "a spreadsheet's error");
  assert_objects(as_table, "#####,1\n2.5,3\n", "1:1", "a spreadsheet's error");
}

static void no_row_vanishes_for_a_gap(void) {
  assert_objects(as_table, "x\n1.5\n\"\"\n2\n", "3:", "a number is missing");
  assert_objects(as_table, "x\n\"\"\n1.5\n2\n", "2:", "a number is missing");
  assert_objects(as_table, "x,y\nNone,None\n1.5,2\n", "2:1", "a number is missing");
  assert_objects(as_cases, "label,x,y\na,NaN,NaN\nb,1.5,2\n", "2:", "no values");
  assert_objects(as_cases, "label,x,y\na,,\nb,1.5,2\n", "2:", "a number is missing");
  assert_objects(as_cases, "a,1,2\nNaN,3,4\n", "2:1", "the label is missing");
  assert_objects(as_cases, "@data\n1,2:a\n3,4:?\n", "3:5", "the label is missing");
  assert_reads(as_cases, "1,2,none\n3,4,-\n", "none:1 2;-:3 4;");
}

#define EIGHT(row) row row row row row row row row

static void numbered_columns_and_cases_are_not_taken_for_data(void) {
  assert_reads(as_table, "0,1,2,3,4\n" EIGHT(".5,1,1,1,1\n"), EIGHT("0.5 1 1 1 1;"));
  assert_reads(as_table, "0,1\n0.5,2\n", "0 1;0.5 2;");
  assert_objects(as_table, "0,1,2\n" EIGHT("0.5,1.0,1.5\n"), "1:1", "the columns' numbers");
  assert_objects(as_table, "1,2,3,4,5\n0.5,1,1,1,1\n", "1:1", "the columns' numbers");
  assert_objects(
      as_cases,
      "id,x,y\n1,.5,0\n2,.5,1\n3,.5,0\n4,.5,1\n5,.5,0\n6,.5,1\n7,.5,0\n8,.5,1\n9,.5,0\n10,.5,1\n",
      "", "no two cases share a label in column 0");
}

static void ambiguous_numbers_are_refused(void) {
  assert_objects(as_table, "x,y\n\"1,250\",\"2,500\"\n", "2:1", "decimals or thousands");
  assert_objects(as_table, "1.250;300\n2.500;12\n", "1:1", "decimals or thousands");
  assert_reads(as_table, "1,250;2,500\n", "1.25 2.5;");
  assert_reads(as_table, "1.250,300\n", "1.25 300;");
  assert_objects(as_table, "1,5;2\n3.5;4\n", "2:1", "earlier ones mark decimals with `,`");
  assert_objects(as_table, "1,250;300\n2,500;12\n", "1:1", "decimals or thousands");
  assert_objects(as_table, "1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n7,5\n8,5\n", "1:1", "two whole numbers");
}

static void every_double_survives_being_written_and_read(void) {
  GRand *random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < 100000; i++) {
    double value = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -30, 30));
    char text[64];
    int length = g_snprintf(text, sizeof text, "%.*e", g_rand_int_range(random, 0, 21), value);
    g_assert_cmpfloat(tec_read_cell((TecTextSpan){text, text + length}).value, ==,
                      strtod(text, NULL));
  }
  g_rand_free(random);
}

static GString *npy(const char *type, const char *order, const char *shape, const void *data,
                    size_t bytes) {
  GString *file = g_string_new_len("\x93NUMPY\1\0\0\0", 10);
  g_string_append_printf(file, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", type,
                         order, shape);
  file->str[8] = (char)(file->len - 10);
  return g_string_append_len(file, data, (gssize)bytes);
}

static void assert_npy(Reader *reader, GString *file, const char *expected) {
  g_autofree char *found = reader(file->str, file->len);
  assert_contains(found, expected);
  g_string_free(file, TRUE);
}

static void npy_files_of_every_number_type_and_order(void) {
  const double wide[] = {1, 2.5, 3, 2, 5, NAN};
  const float narrow[] = {1, 2.5F, 3, 4};
  assert_npy(as_table, npy("<f8", "False", "2, 2", wide, 32), "1 2.5;3 2;");
  assert_npy(as_table, npy("<f4", "True", "2, 2", narrow, 16), "1 3;2.5 4;");
  assert_npy(as_table, npy(">i2", "False", "2,", "\xFF\xFE\x01\x00", 4), "-2;256;");
  assert_npy(as_table, npy("|u1", "False", "2,", "\xFF\x01", 2), "255;1;");
  assert_npy(as_cases, npy("<f8", "False", "2, 3", wide, 48), "1:2.5 3;2:5;");
  assert_npy(as_table, npy("<f8", "False", "2, 3", wide, 48), "[1, 2] is not a finite number");
  assert_npy(as_table, npy("<f8", "False", "99999999999, 99999999999", wide, 48), "cut short");
  assert_npy(as_table, npy("|O", "False", "1,", wide, 8), "no plain real numbers");
}

static void cases_may_differ_in_length(void) {
  assert_reads(as_cases,
               "#about\n@problemName p\n@equalLength false\n@classLabel true up down\n@data\n"
               "1,2,3:4,5,6:up\r\n\r\n7:8:down\r\n1,?:2,NaN:up\n",
               "up:1 4 2 5 3 6;down:7 8;up:1 2;");
  assert_reads(as_cases, "1\t0.5\t2\tNaN\n-1\t3\t4\t5\n", "1:0.5 2;-1:3 4 5;");
  assert_reads(as_cases, "1\t0.5\n2\t3\t4\t5\n1.0\t6\t7\n", "1:0.5;2:3 4 5;1:6 7;");
}

static void the_labels_are_found(void) {
  assert_reads(as_cases, "  1.0000000e+00  0.5  2\n  2.0000000e+00  3  4\n", "1:0.5 2;2:3 4;");
  assert_reads(as_cases, "up,0.5,2\ndown,3,4\n", "up:0.5 2;down:3 4;");
  assert_reads(as_cases, "1,2,up\n3,4,down\n", "up:1 2;down:3 4;");
  assert_reads(as_cases, "Study\n\na;Class;b\n0,5;1;2\n3;2;4\n", "1:0.5 2;2:3 4;");
  assert_reads(as_cases, "a,1,2\nA,3,4\n", "a:1 2;A:3 4;");
  assert_reads(as_cases, "1 May 2024,0.5,2\n2 May 2024,3,4\n", "1 May 2024:0.5 2;2 May 2024:3 4;");
}

static void faults_in_cases_are_named_with_their_line(void) {
  assert_objects(as_cases, "@data\n1,2:3,4:a\n1,2:b\n", "3:", "1 channel(s)");
  assert_objects(as_cases, "@data\n1,2:3:a\n", "2:5", "the case's first has 2");
  assert_objects(as_cases, "@data\n1,?,3:a\n", "2:3", "a number is missing");
  assert_objects(as_cases, "@data\n1,x,3:a\n", "2:3", "`x` is not a number");
  assert_objects(as_cases, "@equalLength true\n@data\n1,2:a\n1:b\n", "4:", "asks for 2");
  assert_objects(as_cases, "@timeStamps true\n@data\n(0,1):a\n", "1:", "time stamps");
  assert_objects(as_cases, "1\t1\t2\n2\t1\t2\n1\t1\n2\t1\t2\n", "3:", "but most have 3");
  assert_objects(as_cases, "1,1.5,2\n2,1\n1,3,4\n", "2:", "has 2 values");
  assert_objects(as_cases, "1\t1\tNaN\t2\n", "1:5", "a number is missing");
  assert_objects(as_cases, "0.5,2,1\n0.25,4,2\n", "1:1", "name the right one with `label`");
  assert_objects(as_cases, "walk,1,2\nWalk,3,4\n", "", "`Walk` and `walk` are nearly the same");
}

static void arrays_in_a_spec_come_from_files_beside_it(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "model/w.csv", "name;a;b\nfirst;1,5;2\nsecond;3;4\n");
  folder_write(folder, "model/x.txt", "10\n100\n");
  folder_write(folder, "model/spec.yaml",
               "params: {w: {file: w.csv, columns: [B, 1]}}\nrun: {duration: 1}\n"
               "blocks: {x: {type: source, value: {file: x.txt}}}\n"
               "probes: {y: {from: x, transform: $w}}\n"
               "metrics: {first: {type: final, of: \"y[0]\"}}\nexpect: [first == 170]\n");
  g_assert_cmpint(shell(folder, "tectum test model/spec.yaml"), ==, 0);
  folder_write(folder, "model/x.txt", "10\nten\n");
  g_assert_cmpint(shell(folder, "tectum test model/spec.yaml"), ==, 2);
  assert_contains(folder->err, "model/x.txt:2:1: error: `ten` is not a number");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(a_table_reads_the_same_however_it_is_saved);
  ADD_TEST(one_number_a_line_may_have_a_title_or_decimal_commas);
  ADD_TEST(faults_are_named_with_their_line);
  ADD_TEST(no_row_vanishes_for_a_spreadsheets_error);
  ADD_TEST(no_row_vanishes_for_a_gap);
  ADD_TEST(numbered_columns_and_cases_are_not_taken_for_data);
  ADD_TEST(ambiguous_numbers_are_refused);
  ADD_TEST(every_double_survives_being_written_and_read);
  ADD_TEST(npy_files_of_every_number_type_and_order);
  ADD_TEST(cases_may_differ_in_length);
  ADD_TEST(the_labels_are_found);
  ADD_TEST(faults_in_cases_are_named_with_their_line);
  ADD_TEST(arrays_in_a_spec_come_from_files_beside_it);
  return g_test_run();
}
