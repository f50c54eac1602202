/* Numbers distinct byte strings 0, 1, 2... in order of first appearance. Zeroed, it is empty. */
#ifndef EPCA_BASE_INTERNER_H
#define EPCA_BASE_INTERNER_H

#include "base/arena.h"
#include "base/array.h"

#define EPCA_NONE UINT32_MAX

typedef struct {
    const void *bytes; /* a lasting copy, aligned for any type and followed by a zero byte */
    uint32_t size, hash;
    uint32_t value; /* the caller's own; EPCA_NONE at first */
} epca_key;

typedef struct {
    EPCA_ARRAY(epca_key) keys;
    uint32_t *slots; /* open addressing; each holds a key's number plus one */
    size_t slot_count;
    epca_arena arena;
} epca_interner;

/* The key's number, or EPCA_NONE if it is absent. */
uint32_t epca_interner_find(const epca_interner *self, const void *key, size_t size);

/* The key's number, or EPCA_NONE if memory runs out. */
uint32_t epca_interner_add(epca_interner *self, const void *key, size_t size);

/* Leaves it empty and fit for use. */
void epca_interner_free(epca_interner *self);

#endif
