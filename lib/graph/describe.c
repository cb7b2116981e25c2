// Plans as text.
#include <string.h>

#include "graph/plan.h"

static bool is_listener(const TecBlock *block) {
  return block->is_metric || !block->type->build;
}

void tec_plan_describe(GString *out, const TecPlan *plan) {
  int width = 0;
  TEC_EACH(block, plan->order) width = MAX(width, (int)strlen((*block)->path));
  TEC_EACH(each, plan->order) {
    const TecBlock *block = *each;
    g_string_append_printf(out, "  %-*s  %s", MIN(width, 40), block->path, block->type->name);
    TecSockets shown = is_listener(block) ? block->inputs : block->outputs;
    const char *separator = ": ";
    TEC_EACH(socket, shown) {
      if ((*socket)->links.count == 0) continue;
      g_string_append_printf(out, "%s%s (%s, %s)", separator, (*socket)->port.name,
                             tec_kind_name((*socket)->port.kind),
                             tec_shape_text(plan->arena, (*socket)->shape));
      separator = ", ";
    }
    g_string_append_c(out, '\n');
  }
}

static void append_escaped(GString *out, const char *text) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') g_string_append_c(out, '\\');
    g_string_append_c(out, g_ascii_iscntrl(*text) ? ' ' : *text);
  }
}

static void write_group(GString *out, const TecPlan *plan, const TecGroup *group) {
  TEC_EACH(each, plan->blocks) {
    const TecBlock *block = *each;
    if (block->group != group) continue;
    g_string_append_printf(out, "  b%zu [label=\"", block->index);
    if (!block->far_link) {
      append_escaped(out, block->path);
      g_string_append(out, "\\n");
    }
    g_string_append_printf(out, "%s\", shape=%s];\n", block->type->name,
                           block->far_link      ? "plain"
                           : is_listener(block) ? "note"
                                                : "box");
  }
  TEC_EACH(inner, plan->groups) {
    if ((*inner)->parent != group) continue;
    g_string_append_printf(out, "  subgraph cluster_%zu {\n  label=\"", (*inner)->index);
    append_escaped(out, (*inner)->path);
    g_string_append(out, "\";\n");
    write_group(out, plan, *inner);
    g_string_append(out, "  }\n");
  }
}

void tec_plan_write_dot(GString *out, const TecPlan *plan, const char *name) {
  g_string_append(out, "digraph \"");
  append_escaped(out, name);
  g_string_append(out, "\" {\n  rankdir=LR;\n");
  write_group(out, plan, plan->groups.items[0]);
  TEC_EACH(link, plan->links) {
    const TecSocket *from = (*link)->from.socket;
    const TecSocket *to = (*link)->to.socket;
    g_string_append_printf(out, "  b%zu -> b%zu [taillabel=\"%s\", headlabel=\"%s\"%s];\n",
                           from->block->index, to->block->index, from->index ? from->port.name : "",
                           to->index ? to->port.name : "",
                           from->port.kind == TEC_SPIKES ? ", style=dashed" : "");
  }
  g_string_append(out, "}\n");
}
