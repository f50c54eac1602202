/* The part of a kernel that looks lanes up in a rule's tables. */
#ifndef EPCA_ENGINE_LOOKER_H
#define EPCA_ENGINE_LOOKER_H

#include "circuit/lookup.h"
#include "engine/bits.h"

/* Once eight strips are turned, lane 8 j + r has a bit from each in byte j of strip r. */
static inline size_t epca_lane_of_byte(size_t byte) {
    return byte % EPCA_STRIP_BYTES * 8 + byte / EPCA_STRIP_BYTES;
}

/* Words and answers are turned. */
typedef struct {
    const epca_lookup *tables;
    const uint16_t *bytes, *places; /* of some lanes, from `list` */
    size_t count;
    const uint8_t *words, *unknowns; /* the last is NULL unless two states are bounded */
    uint8_t *answers;
    uint16_t *doubts; /* the positions among the lanes of those left unsettled */
} epca_lookup_spec;

typedef struct {
    /* Turns eight strips in place, or turns them back. */
    void (*turn)(uint8_t *strips, size_t line_count);
    /* Lists the turned bytes of the high lanes, then 64 spare ones, and returns the first number.
     * `rows` has those of the first eight lanes, for each value of their bits. */
    size_t (*list)(const uint8_t *plane, size_t line_count, const uint16_t (*rows)[8],
                   uint16_t *bytes);
    /* Returns the number of doubts. */
    size_t (*look_up)(const epca_lookup_spec *spec);
} epca_looker;

extern const epca_looker epca_looker_portable, epca_looker_avx2, epca_looker_avx512;

#endif
