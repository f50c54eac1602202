#include "base/arena.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 8192 };

struct epca_arena_block {
    struct epca_arena_block *older;
    max_align_t bytes[];
};

void *epca_arena_allocate(epca_arena *self, size_t size) {
    size = epca_round_up(size, _Alignof(max_align_t));
    if (!self->newest || size > self->size - self->used) {
        size_t block_size = EPCA_MAX(size, (size_t)BLOCK_SIZE);
        struct epca_arena_block *block = calloc(1, sizeof *block + block_size);
        if (!block) return NULL;
        block->older = self->newest;
        *self = (epca_arena){.newest = block, .size = block_size};
    }
    self->used += size;
    return (char *)self->newest->bytes + (self->used - size);
}

char *epca_arena_copy_text(epca_arena *self, const char *text, size_t length) {
    char *copy = epca_arena_allocate(self, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void epca_arena_free(epca_arena *self) {
    while (self->newest) {
        struct epca_arena_block *older = self->newest->older;
        free(self->newest);
        self->newest = older;
    }
}
