/* The kernel's sums over the neighbours of reckoned nodes, in whole units and several lanes at
 * once. */
#ifndef EPCA_ENGINE_KERNEL_TALLY_H
#define EPCA_ENGINE_KERNEL_TALLY_H

#include "engine/kernel_vector.h"
#include "engine/reckoner.h"

/* A vector of sums has the lanes of one byte at most. */
enum {
    SUM_BYTES = VECTOR_BYTES < 32 ? VECTOR_BYTES : 32,
    SUM_LANES = SUM_BYTES / 4,
    MOST_SUMS = 4
};

typedef int32_t sums __attribute__((vector_size(SUM_BYTES)));
typedef float real_sums __attribute__((vector_size(SUM_BYTES)));

#define MASK(bits)                                                                                 \
    {                                                                                              \
        -((bits)&1), -((bits) >> 1 & 1), -((bits) >> 2 & 1), -((bits) >> 3 & 1),                   \
            -((bits) >> 4 & 1), -((bits) >> 5 & 1), -((bits) >> 6 & 1), -((bits) >> 7 & 1)         \
    }
#define MASKS_4(first) MASK(first), MASK((first) + 1), MASK((first) + 2), MASK((first) + 3)
#define MASKS_16(first)                                                                            \
    MASKS_4(first), MASKS_4((first) + 4), MASKS_4((first) + 8), MASKS_4((first) + 12)
#define MASKS_64(first)                                                                            \
    MASKS_16(first), MASKS_16((first) + 16), MASKS_16((first) + 32), MASKS_16((first) + 48)

_Alignas(32) static const int32_t MASKS[256][8] = {MASKS_64(0), MASKS_64(64), MASKS_64(128),
                                                   MASKS_64(192)};

INLINE void add_in_lanes(sums *totals, size_t lanes, uint64_t bits, int32_t weight) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; lane += SUM_LANES) {
        sums mask;
        memcpy(&mask, &MASKS[bits >> lane / 8 * 8 & 0xff][lane % 8], sizeof mask);
        totals[lane / SUM_LANES] += mask & weight;
    }
}

INLINE void store_ends(float *ends, size_t lanes, const sums *totals, int sign, epca_scale scale) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; lane += SUM_LANES) {
        sums total = totals[lane / SUM_LANES];
        real_sums end =
            __builtin_convertvector((sign < 0 ? -total : total) + scale.slack, real_sums) *
            scale.unit;
        memcpy(ends + lane, &end, EPCA_MIN(lanes, SUM_LANES) * sizeof *ends);
    }
}

/* An unknown neighbour counts towards the least sum if its weight is negative, and otherwise
 * towards the greatest. Returns the lanes that have one. */
INLINE uint64_t tally_lanes(const epca_tally_spec *spec, uint32_t node, size_t byte, size_t lanes,
                            float *depths, float *heights) {
    const epca_graph *graph = spec->graph;
    epca_scale scale = spec->scales ? spec->scales->by_node[node]
                                    : (epca_scale){1, (int32_t)epca_graph_degree(graph, node), 0};
    int32_t base = spec->state == EPCA_NONE ? scale.total : 0;
    sums lows[MOST_SUMS], highs[MOST_SUMS];
    for (size_t i = 0; i < MOST_SUMS; i++) lows[i] = highs[i] = (sums){0} + base;
    uint64_t unknown = 0;
    for (size_t edge = graph->starts[node];
         spec->state != EPCA_NONE && edge < graph->starts[node + 1]; edge++) {
        int32_t weight = spec->scales ? spec->scales->weights[edge] : 1;
        size_t place = spec->places[graph->neighbors[edge]];
        uint64_t others, may = epca_read_state(spec->planes, place * spec->node_bytes + byte,
                                               spec->state, &others);
        uint64_t both = may & others, low = may ^ (both & (weight < 0 ? 0 : UINT64_MAX));
        add_in_lanes(lows, lanes, low, weight);
        if (!spec->planes.is_trajectory) add_in_lanes(highs, lanes, low ^ both, weight);
        unknown |= both;
    }
    store_ends(depths, lanes, lows, -1, scale);
    store_ends(heights, lanes, spec->planes.is_trajectory ? lows : highs, 1, scale);
    return unknown & epca_low_bits(lanes);
}

INLINE void tally_block(const epca_tally_spec *spec, size_t lanes_at_once, epca_intervals *into,
                        uint64_t *unknown) {
    for (size_t i = 0, lane = 0; i < spec->block.count; i++) {
        for (size_t done = 0; done < spec->block.lanes;
             done += lanes_at_once, lane += lanes_at_once) {
            uint64_t found = tally_lanes(spec, spec->block.nodes[i], spec->block.byte + done / 8,
                                         lanes_at_once, into->ends[0] + lane, into->ends[1] + lane);
            if (!spec->planes.is_trajectory) unknown[lane / 64] |= found << lane % 64;
        }
    }
}

/* The planes' kind and number are repeated, so that they can be constants. */
INLINE void tally_planes(epca_tally_spec spec, bool is_trajectory, size_t plane_count,
                         epca_intervals *into, uint64_t *unknown) {
    spec.planes.is_trajectory = is_trajectory, spec.planes.count = plane_count;
    if (spec.block.lanes == 1)
        tally_block(&spec, 1, into, unknown);
    else if (spec.block.lanes < MOST_SUMS * SUM_LANES)
        tally_block(&spec, 8, into, unknown);
    else
        tally_block(&spec, MOST_SUMS * SUM_LANES, into, unknown);
}

static void tally(const epca_tally_spec *spec, epca_intervals *into, uint64_t *unknown) {
    epca_state_planes planes = spec->planes;
    if (planes.is_trajectory && planes.count == 1)
        tally_planes(*spec, true, 1, into, unknown);
    else if (!planes.is_trajectory && planes.count == 2)
        tally_planes(*spec, false, 2, into, unknown);
    else
        tally_planes(*spec, planes.is_trajectory, planes.count, into, unknown);
}

#endif
