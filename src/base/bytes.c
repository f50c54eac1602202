#include "base/bytes.h"

#include <string.h>

uint8_t *epca_put_room(epca_writer *self, size_t size) {
    self->has_failed = self->has_failed || !EPCA_RESERVE(self, self->count + size + 8);
    if (self->has_failed) return NULL;
    self->count += size;
    return self->items + self->count - size;
}

void epca_put_bytes(epca_writer *self, const void *bytes, size_t size) {
    uint8_t *room = epca_put_room(self, size);
    if (room && size > 0) memcpy(room, bytes, size);
}

void epca_put_word(epca_writer *self, uint64_t word) {
    epca_put_bytes(self, &word, sizeof word);
}

void epca_put_real(epca_writer *self, double real) {
    epca_put_bytes(self, &real, sizeof real);
}

void epca_put_block(epca_writer *self, const void *bytes, size_t size) {
    epca_put_word(self, size);
    epca_put_bytes(self, bytes, size);
}

void epca_put_text(epca_writer *self, const char *text) {
    epca_put_block(self, text ? text : "", text ? strlen(text) + 1 : 1);
}

const uint8_t *epca_get_bytes(epca_reader *self, size_t size) {
    self->has_failed |= size > self->left;
    if (self->has_failed || !self->at) return NULL;
    self->at += size;
    self->left -= size;
    return self->at - size;
}

uint64_t epca_get_word(epca_reader *self) {
    uint64_t word = 0;
    const uint8_t *bytes = epca_get_bytes(self, sizeof word);
    if (bytes) memcpy(&word, bytes, sizeof word);
    return word;
}

double epca_get_real(epca_reader *self) {
    uint64_t word = epca_get_word(self);
    double real;
    memcpy(&real, &word, sizeof real);
    return real;
}

epca_reader epca_get_block(epca_reader *self) {
    size_t size = epca_get_word(self);
    const uint8_t *bytes = epca_get_bytes(self, size);
    return (epca_reader){bytes, bytes ? size : 0, self->has_failed};
}

const char *epca_get_text(epca_reader *self) {
    epca_reader block = epca_get_block(self);
    self->has_failed |= block.left == 0 || block.at[block.left - 1] != '\0';
    return self->has_failed ? "" : (const char *)block.at;
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

uint64_t epca_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    uint64_t word;
    for (hash = stir(hash, size); size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = stir(hash, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | at[size - 1];
    return stir(stir(hash, word), 0);
}
