/* The build defines KERNEL as portable, avx2 or avx512, with the matching compiler flags. */
#include "engine/kernel.h"

#include "engine/kernel_count.h"
#include "engine/kernel_vector.h"

/* ---- Random lines ---- */

typedef struct {
    vector a, b, c, d;
} xoshiro;

INLINE vector rotate(vector value, int by) {
    return value << by | value >> (64 - by);
}

INLINE vector next(xoshiro *self) {
    xoshiro old = *self;
    *self = (xoshiro){old.a ^ old.b ^ old.d, old.a ^ old.b ^ old.c, old.a ^ old.c ^ old.b << 17,
                      rotate(old.b ^ old.d, 45)};
    return rotate(old.a + old.d, 23) + old.a;
}

INLINE xoshiro load_state(const epca_generator *from, size_t i) {
    return (xoshiro){load(&from->state[0][i]), load(&from->state[1][i]), load(&from->state[2][i]),
                     load(&from->state[3][i])};
}

INLINE void store_state(epca_generator *to, size_t i, xoshiro state) {
    store(&to->state[0][i], state.a), store(&to->state[1][i], state.b);
    store(&to->state[2][i], state.c), store(&to->state[3][i], state.d);
}

/* Two generators at a time hide each other's latency, and still fit in the registers. */
static void generate(epca_generator *generator, uint8_t *lines, size_t line_count) {
    for (size_t word = 0; word < EPCA_LINE_WORDS; word += VECTOR_WORDS) {
        xoshiro even = load_state(generator, word),
                odd = load_state(generator, word + EPCA_LINE_WORDS);
        for (size_t line = 0; line < line_count; line += 2) {
            store(lines + line * EPCA_LINE_BYTES + word * 8, next(&even));
            store(lines + (line + 1) * EPCA_LINE_BYTES + word * 8, next(&odd));
        }
        store_state(generator, word, even);
        store_state(generator, word + EPCA_LINE_WORDS, odd);
    }
}

/* ---- Moving bits ---- */

static void shift(uint8_t *to, const uint8_t *from, unsigned by, size_t line_count) {
    for (size_t i = 0; i < line_count * EPCA_LINE_BYTES; i += VECTOR_BYTES)
        store(to + i, load(from + i) >> by | load(from + i + 1) << (8 - by));
}

INLINE uint32_t regroup(uint32_t bits, uint32_t mask, bool packs) {
#ifdef __AVX2__
    return packs ? _pext_u32(bits, mask) : _pdep_u32(bits, mask);
#else
    uint32_t moved = 0;
    for (uint32_t rank = 1; mask; mask &= mask - 1, rank *= 2)
        moved |= bits & (packs ? mask & -mask : rank) ? (packs ? rank : mask & -mask) : 0;
    return moved;
#endif
}

static void pack_lanes(const epca_regrouping *lanes) {
    const epca_regrouping own = *lanes;
    for (size_t i = 0, count = (size_t)__builtin_popcount(own.mask); i < own.cell_count; i++)
        epca_poke(own.packed, own.packed_at + i * own.packed_stride,
                  regroup((uint32_t)epca_peek(own.spread, own.spread_at + i * own.spread_stride),
                          own.mask, true),
                  count);
}

static void spread_lanes(const epca_regrouping *lanes) {
    const epca_regrouping own = *lanes;
    for (size_t i = 0, at = own.spread_at; i < own.cell_count; i++, at += own.spread_stride) {
        uint64_t bits =
            regroup((uint32_t)epca_peek(own.packed, own.packed_at + i * own.packed_stride),
                    own.mask, false);
        epca_store_word(own.spread + at / 8,
                        (epca_load_word(own.spread + at / 8) & ~((uint64_t)own.mask << at % 8)) |
                            bits << at % 8);
    }
}

/* Each word's ties take the next bits of the pool, in order. One peek serves 57 ties or more. A
 * word has more with chance below 2^-140, which is far finer than the weights themselves. */
#ifdef __AVX2__
INLINE size_t deposit_line(epca_planes to, const uint8_t *ties, epca_planes pool, size_t at,
                           unsigned digits) {
#pragma GCC unroll 8
    for (int byte = 0; byte < EPCA_LINE_BYTES; byte += 8) {
        uint64_t tied = epca_load_word(ties + byte);
        for (unsigned digit = 0; digit < digits; digit++) {
            uint8_t *target = to.first + digit * to.stride + byte;
            uint64_t settled = _pdep_u64(epca_peek(pool.first + digit * pool.stride, at), tied);
            epca_store_word(target, epca_load_word(target) | settled);
        }
        at += (size_t)__builtin_popcountll(tied);
    }
    return at;
}
#else

/* Spreads the low bits of each word over its ties. The vectors go in step, to hide their latency.
 */
INLINE void spread(uint8_t *target, const uint8_t *ties, vector *bits) {
    vector masks[LINE_VECTORS], results[LINE_VECTORS], left;
    for (size_t i = 0; i < LINE_VECTORS; i++)
        masks[i] = load(ties + i * VECTOR_BYTES), results[i] = load(target + i * VECTOR_BYTES);
    int rounds = 13; /* few words have more ties, so the outer branch is predictable */
    do {
#pragma GCC unroll 1
        for (; rounds > 0; rounds--) {
            for (size_t i = 0; i < LINE_VECTORS; i++) {
                results[i] |= masks[i] & ~(masks[i] - (bits[i] & 1));
                masks[i] &= masks[i] - 1;
                bits[i] >>= 1;
            }
        }
        rounds = 3;
        left = masks[0] | masks[1] | masks[2] | masks[3];
    } while (left[0] | left[1]);
    memcpy(target, results, sizeof results);
}

INLINE size_t deposit_line(epca_planes to, const uint8_t *ties, epca_planes pool, size_t at,
                           unsigned digits) {
    size_t starts[EPCA_LINE_WORDS];
    for (size_t i = 0; i < LINE_VECTORS; i++) {
        vector counts = count_bits(load(ties + i * VECTOR_BYTES));
        starts[2 * i] = at;
        starts[2 * i + 1] = at + counts[0];
        at += counts[0] + counts[1];
    }
    for (unsigned digit = 0; digit < digits; digit++) {
        const uint8_t *from = pool.first + digit * pool.stride;
        vector bits[LINE_VECTORS];
        for (size_t i = 0; i < LINE_VECTORS; i++)
            bits[i] = (vector){epca_peek(from, starts[2 * i]), epca_peek(from, starts[2 * i + 1])};
        spread(to.first + digit * to.stride, ties, bits);
    }
    return at;
}
#endif

INLINE size_t deposit_digits(epca_planes to, const uint8_t *ties, epca_planes pool, size_t *cursor,
                             unsigned digits) {
    size_t at = *cursor, last_cursor = (pool.line_count - 1) * EPCA_LINE_BITS, line = 0;
    for (; line < to.line_count && at <= last_cursor; line++, to.first += EPCA_LINE_BYTES)
        at = deposit_line(to, ties + line * EPCA_LINE_BYTES, pool, at, digits);
    *cursor = at;
    return line;
}

static size_t deposit(epca_planes to, const uint8_t *ties, epca_planes pool, size_t *cursor,
                      unsigned digits) {
    switch (digits) { /* constant counts unroll */
    case 1: return deposit_digits(to, ties, pool, cursor, 1);
    case 2: return deposit_digits(to, ties, pool, cursor, 2);
    case 3: return deposit_digits(to, ties, pool, cursor, 3);
    case 4: return deposit_digits(to, ties, pool, cursor, 4);
    default: return deposit_digits(to, ties, pool, cursor, digits);
    }
}

/* ---- Comparing ---- */

static size_t strike(const uint64_t *lines, size_t strand_count, const uint64_t *rows,
                     size_t row_count, uint64_t *live) {
    vector left[LINE_VECTORS];
    for (size_t i = 0; i < LINE_VECTORS; i++) left[i] = load(live + i * VECTOR_WORDS);
    size_t row = 0;
    for (uint64_t any = 1; any && row < row_count; row++, rows += strand_count) {
        vector differing[LINE_VECTORS] = {{0}}, some = {0};
#pragma GCC unroll 4
        for (size_t strand = 0; strand < strand_count; strand++)
            for (size_t i = 0; i < LINE_VECTORS; i++)
                differing[i] |=
                    load(lines + strand * EPCA_LINE_WORDS + i * VECTOR_WORDS) ^ rows[strand];
        for (size_t i = 0; i < LINE_VECTORS; i++) some |= left[i] &= differing[i];
        any = 0;
        for (size_t i = 0; i < VECTOR_WORDS; i++) any |= some[i];
    }
    for (size_t i = 0; i < LINE_VECTORS; i++) store(live + i * VECTOR_WORDS, left[i]);
    return row;
}

const epca_kernel OF_THIS_KERNEL(epca_kernel) = {KERNEL_NAME,
                                                 generate,
                                                 OF_THIS_KERNEL(epca_run_gates),
                                                 shift,
                                                 deposit,
                                                 count,
                                                 pack_lanes,
                                                 spread_lanes,
                                                 strike,
                                                 &OF_THIS_KERNEL(epca_reckoner),
                                                 &OF_THIS_KERNEL(epca_looker)};
