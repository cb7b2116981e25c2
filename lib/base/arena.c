#include "tectum/arena.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
enum { PAGE_BYTES = 0 };  // every allocation stands alone, so that overruns are seen
#else
enum { PAGE_BYTES = 16384 };
#endif
enum { LINE_BYTES = 64, WORD_BYTES = 16 };

typedef struct {
  void (*release)(void *);
  void *resource;
} Cleanup;

struct TecArena {
  GArray *cleanups;
  char *next;
  size_t left, bytes;
};

TecArena *tec_arena_new(void) {
  TecArena *arena = g_new0(TecArena, 1);
  arena->cleanups = g_array_new(FALSE, FALSE, sizeof(Cleanup));
  return arena;
}

void tec_arena_free(TecArena *arena) {
  if (!arena) return;
  for (guint i = arena->cleanups->len; i-- > 0;) {
    Cleanup cleanup = g_array_index(arena->cleanups, Cleanup, i);
    cleanup.release(cleanup.resource);
  }
  g_array_free(arena->cleanups, TRUE);
  g_free(arena);
}

void tec_arena_defer(TecArena *arena, void (*release)(void *), void *resource) {
  Cleanup cleanup = {release, resource};
  g_array_append_val(arena->cleanups, cleanup);
}

size_t tec_arena_bytes(const TecArena *arena) {
  return arena->bytes;
}

static size_t gap_to_multiple(uintptr_t value, size_t alignment) {
  return (alignment - value % alignment) % alignment;
}

static void *take(TecArena *arena, size_t bytes, size_t alignment, void *(*allocate)(gsize)) {
  arena->bytes += bytes;
  if (bytes >= PAGE_BYTES / 4 + 1 || PAGE_BYTES == 0) {
    char *block = allocate(MAX(bytes, 1) + (alignment > WORD_BYTES ? alignment : 0));
    if (!block) return NULL;
    tec_arena_defer(arena, g_free, block);
    return block + gap_to_multiple((uintptr_t)block, alignment);
  }
  if (arena->left < bytes + alignment) {
    arena->next = g_malloc0(PAGE_BYTES);
    arena->left = PAGE_BYTES;
    tec_arena_defer(arena, g_free, arena->next);
  }
  size_t gap = gap_to_multiple((uintptr_t)arena->next, alignment);
  char *start = arena->next + gap;
  arena->next = start + bytes;
  arena->left -= gap + bytes;
  return start;
}

void *tec_alloc(TecArena *arena, size_t bytes) {
  void *memory = take(arena, bytes, WORD_BYTES, g_malloc0);
  g_assert(memory);
  return memory;
}

void *tec_try_alloc_lines(TecArena *arena, size_t bytes) {
  if (bytes > SIZE_MAX / 2) return NULL;
  return take(arena, bytes + gap_to_multiple(bytes, LINE_BYTES), LINE_BYTES, g_try_malloc0);
}

void *tec_copy(TecArena *arena, const void *data, size_t bytes) {
  void *copy = tec_alloc(arena, bytes);
  return bytes ? memcpy(copy, data, bytes) : copy;
}

char *tec_format(TecArena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return tec_copy(arena, text, strlen(text) + 1);
}

void *tec_grow(TecArena *arena, const void *items, size_t count, size_t item_size) {
  if ((count & (count - 1)) != 0) return (void *)items;
  void *grown = tec_alloc(arena, MAX(2 * count, 1) * item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}
