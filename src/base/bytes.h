/* Values as bytes, for messages and checkpoints. A failure is kept, so it needs one check at the
 * end. Numbers take eight bytes, the lowest first. */
#ifndef EPCA_BASE_BYTES_H
#define EPCA_BASE_BYTES_H

#include "base/array.h"

/* Zeroed, it is empty. Free its `items`. */
typedef struct {
    uint8_t *items;
    size_t count, capacity;
    bool has_failed; /* for want of memory */
} epca_writer;

/* Appends bytes for the caller to fill, or returns NULL. A word past them may be written too. */
uint8_t *epca_put_room(epca_writer *self, size_t size);

void epca_put_bytes(epca_writer *self, const void *bytes, size_t size);
void epca_put_word(epca_writer *self, uint64_t word);
void epca_put_real(epca_writer *self, double real);

/* These two record their lengths. NULL is the empty text. */
void epca_put_block(epca_writer *self, const void *bytes, size_t size);
void epca_put_text(epca_writer *self, const char *text);

typedef struct {
    const uint8_t *at;
    size_t left;
    bool has_failed; /* by reading past the end, which gives NULL, zeros and empty things */
} epca_reader;

static inline epca_reader epca_reader_of(const epca_writer *written) {
    return (epca_reader){written->items, written->count, false};
}

const uint8_t *epca_get_bytes(epca_reader *self, size_t size);
uint64_t epca_get_word(epca_reader *self);
double epca_get_real(epca_reader *self);
epca_reader epca_get_block(epca_reader *self);
const char *epca_get_text(epca_reader *self);

/* Adds bytes to a hash. Checkpoints and random streams depend on it, so it must never change. */
uint64_t epca_hash(uint64_t hash, const void *bytes, size_t size);

#define EPCA_HASH_ARRAY(hash, array)                                                               \
    epca_hash(hash, (array).items, (array).count * sizeof *(array).items)

#endif
