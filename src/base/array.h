/* Growable arrays of any type. A zeroed one is empty; free its `items` when done. */
#ifndef EPCA_BASE_ARRAY_H
#define EPCA_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define EPCA_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef EPCA_ARRAY(uint32_t) epca_words;

/* Returns the moved items, or else the same ones with `capacity` unchanged. */
void *epca_array_grow(void *items, size_t item_size, size_t needed, size_t *capacity);

/* NOLINTNEXTLINE(bugprone-sizeof-expression): items may be pointers. */
#define EPCA_ITEM_SIZE(items) (sizeof *(items))

/* Both are false when memory runs out. */
#define EPCA_RESERVE(array, needed)                                                                \
    ((needed) <= (array)->capacity ||                                                              \
     ((array)->items = epca_array_grow((array)->items, EPCA_ITEM_SIZE((array)->items), needed,     \
                                       &(array)->capacity),                                        \
      (needed) <= (array)->capacity))
#define EPCA_PUSH(array, ...)                                                                      \
    (EPCA_RESERVE(array, (array)->count + 1) &&                                                    \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/* Zeroed items; NULL means failure even when there are none. */
#define EPCA_NEW(type, count) ((type *)calloc((count) > 0 ? (count) : 1, sizeof(type)))

/* The same, on large pages where the system has them; for long arrays that will be used whole. */
void *epca_array_new_large(size_t count, size_t item_size);

/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
#define EPCA_LENGTH(array) (sizeof(array) / sizeof *(array))

#endif
