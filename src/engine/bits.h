/* Strings of bits, from the lowest bit of the first byte. Leave 8 bytes readable after each. */
#ifndef EPCA_ENGINE_BITS_H
#define EPCA_ENGINE_BITS_H

#include "base/integer.h"

#include <stdbool.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bit planes are read as bytes and words");

/* A line is the unit of work and of the random stream, whatever the processor's vectors. */
enum { EPCA_LINE_BYTES = 64, EPCA_LINE_WORDS = 8, EPCA_LINE_BITS = 512 };

/* Work goes by slices: a few lines that stay in the fastest cache. A strip holds one plane of a
 * slice. It is a line longer, which leaves room to round up and staggers the cache. */
enum { EPCA_SLICE_LINES = 36, EPCA_STRIP_BYTES = (EPCA_SLICE_LINES + 1) * EPCA_LINE_BYTES };

/* Planes that lie `stride` bytes apart. */
typedef struct {
    uint8_t *first;
    size_t stride, line_count;
} epca_planes;

/* One unaligned load reaches this many bits from any position. */
enum { EPCA_PEEK_BITS = 56 };

static inline uint64_t epca_load_word(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void epca_store_word(uint8_t *bytes, uint64_t word) {
    memcpy(bytes, &word, sizeof word);
}

static inline uint64_t epca_low_bits(size_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline unsigned epca_bit(const uint8_t *bits, size_t position) {
    return bits[position / 8] >> position % 8 & 1;
}

static inline void epca_put_bit(uint8_t *bits, size_t position, unsigned value) {
    bits[position / 8] =
        (uint8_t)((bits[position / 8] & ~(1U << position % 8)) | value << position % 8);
}

/* Eight bytes that are each 0 or 1, and back from the lowest bits of eight bytes. */
static inline uint64_t epca_bits_to_bytes(uint8_t bits) {
    uint64_t spread = bits * UINT64_C(0x0101010101010101) & 0x8040201008040201;
    return (spread + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
}

static inline uint64_t epca_bytes_to_bits(uint64_t bytes) {
    return (bytes & 0x0101010101010101) * 0x0102040810204080 >> 56;
}

static inline uint64_t epca_peek(const uint8_t *bits, size_t position) {
    return epca_load_word(bits + position / 8) >> position % 8;
}

static inline void epca_poke(uint8_t *bits, size_t position, uint64_t value, size_t count) {
    uint64_t mask = epca_low_bits(count) << position % 8,
             word = epca_load_word(bits + position / 8);
    epca_store_word(bits + position / 8, (word & ~mask) | (value << position % 8 & mask));
}

/* The two ranges must not overlap. */
static inline void epca_copy_bits(uint8_t *to, size_t at, const uint8_t *from, size_t start,
                                  size_t count) {
    if (count > EPCA_PEEK_BITS && (at | start | count) % 8 == 0) {
        memcpy(to + at / 8, from + start / 8, count / 8);
        return;
    }
    for (size_t done = 0; done < count; done += EPCA_PEEK_BITS)
        epca_poke(to, at + done, epca_peek(from, start + done),
                  EPCA_MIN(count - done, (size_t)EPCA_PEEK_BITS));
}

void epca_fill_bits(uint8_t *bits, size_t start, size_t count, bool value);

/* Copies `count` bits within a string, `times` times, each `stride` bits further on. */
void epca_copy_strided(uint8_t *bits, size_t at, size_t start, size_t count, size_t stride,
                       size_t times);

/* Lines aligned to the cache and not cleared, to be freed; or NULL. */
uint8_t *epca_allocate_lines(size_t count);

#endif
