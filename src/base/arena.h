/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef EPCA_BASE_ARENA_H
#define EPCA_BASE_ARENA_H

#include <stddef.h>

typedef struct {
    struct epca_arena_block *newest;
    size_t used, size;
} epca_arena;

/* Zeroed memory, or NULL. */
void *epca_arena_allocate(epca_arena *self, size_t size);
#define EPCA_ARENA_NEW(arena, type, count)                                                         \
    ((type *)epca_arena_allocate(arena, sizeof(type) * (count)))

/* A terminated copy, or NULL. */
char *epca_arena_copy_text(epca_arena *self, const char *text, size_t length);

void epca_arena_free(epca_arena *self);

#endif
