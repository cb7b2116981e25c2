#include "report/markup.h"

#include <stdbool.h>
#include <string.h>

void tec_markup(GString *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  // XML allows neither broken UTF-8 nor most control characters, even as references.
  g_autofree char *valid = g_utf8_make_valid(escaped, -1);
  for (const char *next = valid; *next;) {
    bool is_control = g_str_has_prefix(next, "&#x") && !g_str_has_prefix(next, "&#x27;");
    const char *end = is_control ? next + strcspn(next, ";") + 1 : g_utf8_next_char(next);
    if (is_control || (g_utf8_get_char(next) | 1) == 0xffff) {
      g_string_append(out, "\ufffd");
    } else {
      g_string_append_len(out, next, end - next);
    }
    next = end;
  }
}

void tec_svg_open(GString *out, double width, double height, const char *description) {
  tec_markup(out,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" "
             "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%.4gmm\" height=\"%.4gmm\" "
             "viewBox=\"0 0 %.1f %.1f\" role=\"img\" aria-label=\"%s\" "
             "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" font-size=\"%d\">\n"
             "<rect width=\"%.1f\" height=\"%.1f\" fill=\"#fff\"/>\n",
             width * 25.4 / 96, height * 25.4 / 96, width, height, description, TEC_FONT_SIZE,
             width, height);
}

void tec_svg_text(GString *out, double x, double y, const char *attributes, const char *text) {
  g_string_append_printf(out, "<text x=\"%.1f\" y=\"%.1f\"%s%s>", x, y + 0.35 * TEC_FONT_SIZE,
                         *attributes ? " " : "", attributes);
  tec_markup(out, "%s</text>\n", text);
}

static double character_width(gunichar character) {
  // In hundredths of the font's size, from the space to the tilde.
  static const unsigned char ASCII[] = {
      28, 28, 36, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33,  28, 28, 56, 56, 56,
      56, 56, 56, 56, 56, 56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67,
      61, 78, 72, 28, 50, 67, 56, 83, 72, 78, 67, 78, 72, 67,  61, 72, 67, 94, 67,
      67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28,  56, 56, 22, 22, 50,
      22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50,  50, 33, 26, 33, 58};
  if (character >= ' ' && character <= '~') return ASCII[character - ' '] * 0.01 * TEC_FONT_SIZE;
  return (character == 0x2212 || character == 0xd7 ? 0.59 : 1.0) * TEC_FONT_SIZE;
}

double tec_text_width(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  double width = 0;
  for (const char *next = valid; *next; next = g_utf8_next_char(next))
    width += character_width(g_utf8_get_char(next));
  return width;
}

const char *tec_text_fit(TecArena *arena, const char *text, double width) {
  char *line = g_strstrip(g_strdelimit(g_utf8_make_valid(text, -1), "\n\r\t", ' '));
  tec_arena_defer(arena, g_free, line);
  if (tec_text_width(line) <= width) return line;
  // Labels of variants differ at either end, so both ends stay.
  const char *head = line;
  const char *tail = line + strlen(line);
  double room = width - TEC_FONT_SIZE;
  for (bool at_head = true;; at_head = !at_head) {
    const char *next = at_head ? head : g_utf8_prev_char(tail);
    room -= character_width(g_utf8_get_char(next));
    if (room < 0) break;
    if (at_head) {
      head = g_utf8_next_char(head);
    } else {
      tail = next;
    }
  }
  return tec_format(arena, "%.*s…%s", (int)(head - line), line, tail);
}
