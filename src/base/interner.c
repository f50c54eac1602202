#include "base/interner.h"

#include "base/bytes.h"

#include <string.h>

static uint32_t hash_of(const void *key, size_t size) {
    return (uint32_t)(epca_hash(0, key, size) >> 32);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const epca_interner *self, const void *key, size_t size, uint32_t hash) {
    for (size_t i = hash;; i++) {
        uint32_t *slot = &self->slots[i & (self->slot_count - 1)];
        if (!*slot) return slot;
        const epca_key *held = &self->keys.items[*slot - 1];
        if (held->hash == hash && held->size == size && !memcmp(held->bytes, key, size))
            return slot;
    }
}

static bool grow(epca_interner *self) {
    size_t slot_count = self->slot_count ? 4 * self->slot_count : 64;
    uint32_t *slots = EPCA_NEW(uint32_t, slot_count);
    if (!slots) return false;
    for (uint32_t number = 0; number < self->keys.count; number++) {
        size_t i = self->keys.items[number].hash;
        while (slots[i & (slot_count - 1)]) i++;
        slots[i & (slot_count - 1)] = number + 1;
    }
    free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    return true;
}

uint32_t epca_interner_find(const epca_interner *self, const void *key, size_t size) {
    return self->slot_count ? *slot_of(self, key, size, hash_of(key, size)) - 1 : EPCA_NONE;
}

uint32_t epca_interner_add(epca_interner *self, const void *key, size_t size) {
    if (2 * self->keys.count >= self->slot_count && !grow(self)) return EPCA_NONE;
    uint32_t hash = hash_of(key, size), *slot = slot_of(self, key, size, hash);
    if (!*slot) {
        const char *copy = epca_arena_copy_text(&self->arena, key, size);
        if (!copy || !EPCA_PUSH(&self->keys, (epca_key){copy, (uint32_t)size, hash, EPCA_NONE}))
            return EPCA_NONE;
        *slot = (uint32_t)self->keys.count;
    }
    return *slot - 1;
}

void epca_interner_free(epca_interner *self) {
    free(self->keys.items);
    free(self->slots);
    epca_arena_free(&self->arena);
    *self = (epca_interner){0};
}
