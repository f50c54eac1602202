/* The part of a kernel that computes with intervals, for reckoned nodes. */
#ifndef EPCA_ENGINE_RECKONER_H
#define EPCA_ENGINE_RECKONER_H

#include "domain/scales.h"
#include "engine/bits.h"

/* A block of lanes is reckoned at once. No instruction set has a vector wider than a bundle. */
enum {
    EPCA_RECKONED_LANES = 256,
    EPCA_RECKONED_WORDS = EPCA_RECKONED_LANES / 64,
    EPCA_BUNDLE_LANES = 16
};

/* The depths of some ranges, then their heights. */
typedef struct {
    float ends[2][EPCA_RECKONED_LANES];
} epca_intervals;

static inline void epca_intervals_fill(epca_intervals *self, size_t first, size_t count,
                                       epca_span range) {
    for (size_t i = first; i < first + count; i++)
        self->ends[0][i] = range.depth, self->ends[1][i] = range.height;
}

/* A negated operand swaps its ends. */
static inline const float *epca_end_of(const epca_intervals *all, epca_operand operand,
                                       bool is_height) {
    return all[operand / 2].ends[is_height ^ (operand & 1)];
}

/* A board's planes of states: one for each state of a bound, or each digit of a trajectory. */
typedef struct {
    const uint8_t *first;
    size_t count, stride;
    bool is_trajectory;
} epca_state_planes;

/* Gives the 64 lanes from a byte on that may have the state, and those that may have another. */
static inline uint64_t epca_read_state(epca_state_planes planes, size_t byte, uint32_t state,
                                       uint64_t *others) {
    const uint8_t *bits = planes.first + byte;
    if (planes.is_trajectory) {
        *others = 0;
        for (size_t digit = 0; digit < planes.count; digit++)
            *others |=
                epca_load_word(bits + digit * planes.stride) ^ -(uint64_t)(state >> digit & 1);
        return ~*others;
    }
    *others = 0;
    for (size_t i = 0; i + 1 < planes.count; i++)
        *others |= epca_load_word(bits + (i + (i >= state)) * planes.stride);
    return epca_load_word(bits + state * planes.stride);
}

/* The lanes of a block: the same ones of each of some nodes. */
typedef struct {
    const uint32_t *nodes;
    size_t count;
    size_t lanes; /* of each: 1, or a power of two from 8 on */
    size_t byte;  /* the first, within a node's */
} epca_node_lanes;

/* A sum over the neighbours in a state or, for EPCA_NONE, over all. */
typedef struct {
    const epca_graph *graph;
    const epca_scales *scales; /* NULL if each neighbour counts 1 */
    uint32_t state;
    epca_state_planes planes;
    const uint32_t *places; /* of the nodes in the planes */
    size_t node_bytes;
    epca_node_lanes block;
} epca_tally_spec;

/* A float's bits rise with its size, so its leading bits name a bin, 1/128 of an octave wide. The
 * bins rise from minus infinity. The two next to zero, and the outermost, take whatever is left. */
enum {
    EPCA_UNBINNED_BITS = 16,
    EPCA_LEAST_BINNED_BITS = (127 - 26) << 23,      /* 2^-26 */
    EPCA_BINS = 2 * 32 << (23 - EPCA_UNBINNED_BITS) /* 32 octaves of each sign */
};

/* From the first to before the end. */
typedef struct {
    size_t first, end;
} epca_extent;

/* These need the processor to round upward. */
typedef struct {
    /* Also raises the bit of each lane that cannot tell whether some neighbour counts. */
    void (*tally)(const epca_tally_spec *spec, epca_intervals *into, uint64_t *unknown);
    /* From 32 random bits a lane, of which it takes the highest 24. */
    void (*spread)(const uint32_t *words, epca_intervals *into);
    /* Computes those of the chosen steps that are not given, in whole bundles of lanes. */
    void (*run)(const epca_step *steps, epca_extent chosen, epca_extent lanes,
                epca_intervals *intervals);
    /* Gives each lane the entry for the bin that holds one end of its interval. */
    void (*pick_bins)(const float *entries, const epca_intervals *at, bool is_upper_end,
                      float *into);
    /* Gives a bit for each lane whose end, times the sign, is positive. */
    void (*test)(const float *ends, int sign, uint64_t *bits);
} epca_reckoner;

extern const epca_reckoner epca_reckoner_portable, epca_reckoner_avx2, epca_reckoner_avx512;

#endif
