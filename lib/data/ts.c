// The .ts format of the UCR and UEA archives: `@` headers up to `@data`, then one case a line, as
// `v,v,...:v,v,...:label` with one list of values for each channel.
#include <glib.h>
#include <string.h>

#include "data/cases.h"

typedef struct {
  TecArena *arena;
  TecLines lines;
  TecCases *set;
  bool has_equal_lengths;
  size_t stated_length, stated_channels;  // 0 if the header gives none
} Reader;

// Older files comment with `%`. No case stands above `@data`, so there any `#` starts a comment.
static bool next_line(TecLines *lines) {
  while (tec_lines_next(lines)) {
    char first = *lines->line.start;
    if (first != '%' && (first != '#' || lines->is_in_data)) return true;
  }
  return false;
}

bool tec_is_ts(TecLines lines) {
  return next_line(&lines) && *tec_span_trim(lines.line).start == '@';
}

static bool refuse(Reader *reader, const char *at, const char *message) {
  return tec_note_problem(reader->arena, &reader->set->problem, tec_lines_place(&reader->lines, at),
                          "%s", message);
}

static bool read_header(Reader *reader) {
  while (next_line(&reader->lines)) {
    TecTextSpan rest = tec_span_trim(reader->lines.line);
    TecTextSpan key = tec_span_cut(&rest, ' ');
    if (tec_span_is(key, "@data")) return true;
    if (*key.start != '@') return refuse(reader, key.start, "`@data` must come before the cases");
    if (!rest.start) continue;
    rest = tec_span_trim(rest);
    TecDatum value = tec_read_cell(tec_span_cut(&rest, ' '));
    bool is_true = tec_span_is(value.text, "true");
    size_t count = value.kind == TEC_DATUM_NUMBER ? (size_t)CLAMP(value.value, 0, 1e15) : 0;
    if (tec_span_is(key, "@attribute"))
      return refuse(reader, key.start, "this is an ARFF file; use the archive's .ts or .tsv file");
    if (tec_span_is(key, "@timestamps") && is_true)
      return refuse(reader, key.start, "series with time stamps cannot be read; resample them");
    if (tec_span_is(key, is_true ? "@targetlabel" : "@classlabel"))
      return refuse(reader, key.start, "these cases have no class labels");
    if (tec_span_is(key, "@equallength")) reader->has_equal_lengths = is_true;
    if (tec_span_is(key, "@serieslength")) reader->stated_length = count;
    if (tec_span_is(key, "@dimensions")) reader->stated_channels = count;
  }
  return false;
}

static size_t count_pieces(TecTextSpan span, char separator) {
  size_t count = 1;
  for (const char *at = span.start; at < span.end; at++) count += *at == separator;
  return count;
}

// Writes the values `stride` apart, and gives their number without the NaN that pads them.
static bool read_channel(Reader *reader, TecTextSpan rest, double *values, size_t stride,
                         size_t *length) {
  TecDatum gap = {.kind = TEC_DATUM_NUMBER};
  for (*length = 0; rest.start;) {
    TecDatum cell;
    tec_cut_cell(&rest, ',', &cell);
    if (cell.kind == TEC_DATUM_MISSING && *length > 0) {
      if (gap.kind == TEC_DATUM_NUMBER) gap = cell;
      continue;
    }
    const TecDatum *fault = gap.kind == TEC_DATUM_NUMBER ? &cell : &gap;
    if (fault->kind != TEC_DATUM_NUMBER)
      return refuse(reader, fault->text.start, tec_cell_objection(reader->arena, fault));
    values[(*length)++ * stride] = cell.value;
  }
  return true;
}

static bool expect_count(Reader *reader, const char *at, size_t count, size_t wanted,
                         const char *format) {
  return count == wanted || refuse(reader, at, tec_format(reader->arena, format, count, wanted));
}

static bool read_case(Reader *reader) {
  TecCases *set = reader->set;
  TecTextSpan rest = reader->lines.line;
  size_t channels = count_pieces(rest, ':') - 1;
  if (channels == 0) return refuse(reader, rest.end, "a case ends with `:` and its label");
  if (set->cases.count == 0)
    set->channels = reader->stated_channels ? reader->stated_channels : channels;
  if (!expect_count(reader, rest.start, channels, set->channels,
                    "this case has %zu channel(s) before its label, not %zu"))
    return false;
  size_t width = count_pieces(tec_span_cut(&(TecTextSpan){rest.start, rest.end}, ':'), ',');
  if (reader->stated_length == 0) reader->stated_length = width;
  if (reader->has_equal_lengths &&
      !expect_count(reader, rest.start, width, reader->stated_length,
                    "this case has %zu values, but `@equalLength true` asks for %zu"))
    return false;
  static const char UNEQUAL[] = "this channel has %zu values, but the case's first has %zu";
  for (TecTextSpan ahead = rest, channel; channel = tec_span_cut(&ahead, ':'), ahead.start;) {
    if (!expect_count(reader, channel.start, count_pieces(channel, ','), width, UNEQUAL))
      return false;
  }
  double *values = TEC_NEW_ARRAY(reader->arena, double, width *channels);
  size_t length = 0;
  for (size_t i = 0; i < channels; i++) {
    TecTextSpan channel = tec_span_cut(&rest, ':');
    size_t found = 0;
    if (!read_channel(reader, channel, values + i, channels, &found)) return false;
    if (i == 0) length = found;
    if (!expect_count(reader, channel.start, found, length, UNEQUAL)) return false;
  }
  TecDatum label = tec_read_cell(rest);
  if (label.kind == TEC_DATUM_EMPTY || count_pieces(rest, ',') > 1)
    return refuse(reader, rest.start, "a case ends with `:` and its label");
  if (!tec_check_label(reader->arena, &label, tec_lines_place(&reader->lines, rest.start),
                       &set->problem))
    return false;
  TEC_APPEND(reader->arena, set->cases,
             (TecCase){values, length, tec_label_of(reader->arena, &label)});
  return true;
}

void tec_parse_ts(TecArena *arena, TecLines lines, TecCases *set) {
  Reader reader = {arena, lines, .set = set};
  bool ok = read_header(&reader);
  reader.lines.is_in_data = true;
  while (ok && next_line(&reader.lines)) ok = read_case(&reader);
}
