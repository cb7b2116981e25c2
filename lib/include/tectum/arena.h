// Arenas: memory that is handed out piecewise and released all at once.
#pragma once

#include <stddef.h>

#define TEC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define TEC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct TecArena TecArena;

TecArena *tec_arena_new(void);
// Runs the deferred clean-ups, newest first, then frees the memory. Accepts NULL.
void tec_arena_free(TecArena *arena);
// Ties a resource that lives elsewhere to the arena's lifetime.
void tec_arena_defer(TecArena *arena, void (*release)(void *), void *resource);
// How much has been asked of it.
size_t tec_arena_bytes(const TecArena *arena);

// Zeroed memory, for sizes that the input's own length bounds.
void *tec_alloc(TecArena *arena, size_t bytes) __attribute__((returns_nonnull));
// Zeroed memory, aligned and padded to a cache line. NULL if the system has too little.
void *tec_try_alloc_lines(TecArena *arena, size_t bytes);
void *tec_copy(TecArena *arena, const void *data, size_t bytes);
char *tec_format(TecArena *arena, const char *format, ...) TEC_PRINTF(2, 3);

#define TEC_NEW(arena, Type) ((Type *)tec_alloc(arena, sizeof(Type)))
#define TEC_NEW_ARRAY(arena, Type, count) ((Type *)tec_alloc(arena, sizeof(Type) * (count)))

// A growing array in an arena. Appending may move the items.
#define TEC_LIST(Type) \
  struct {             \
    Type *items;       \
    size_t count;      \
  }
#define TEC_APPEND(arena, list, ...)                                                  \
  ((list).items = tec_grow(arena, (list).items, (list).count, sizeof(*(list).items)), \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
// Loops with `item` pointing at each element of a list, which is evaluated once.
// clang-format off
#define TEC_EACH(item, list)                                                                  \
  for (__typeof__((list).items + 0) item##_end = NULL, item = ({                              \
         __auto_type item##_in = (list);                                                      \
         item##_end = item##_in.count ? item##_in.items + item##_in.count : item##_in.items;  \
         item##_in.items;                                                                     \
       }); item != item##_end; item++)
// clang-format on

// Makes room for one more item; the capacity is the count rounded up to a power of two.
void *tec_grow(TecArena *arena, const void *items, size_t count, size_t item_size);
