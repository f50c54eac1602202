/* The kernel's counting of bits. Carry-save adders turn eight vectors into one that is worth eight
 * (Harley and Seal's method), so that few are left to count. */
#ifndef EPCA_ENGINE_KERNEL_COUNT_H
#define EPCA_ENGINE_KERNEL_COUNT_H

#include "engine/kernel.h"
#include "engine/kernel_vector.h"

/* Returns the carry. */
INLINE vector add_bits(vector *sum, vector a, vector b) {
#ifdef __AVX512F__
    vector carry = (vector)_mm512_ternarylogic_epi64((__m512i)*sum, (__m512i)a, (__m512i)b, 0xe8);
#else
    vector carry = (a & b) | ((a ^ b) & *sum);
#endif
    *sum ^= a ^ b;
    return carry;
}

INLINE vector add_four(vector *digits, const uint8_t *from, size_t stride) {
    vector first = add_bits(&digits[0], load(from), load(from + stride));
    vector second = add_bits(&digits[0], load(from + 2 * stride), load(from + 3 * stride));
    return add_bits(&digits[1], first, second);
}

/* For one lane, the first counter has a count in each word. For more, each byte of counter b counts
 * bit b of that byte. */
INLINE void add_to_counters(vector *counters, vector bits, int digit, bool has_one_lane) {
    if (has_one_lane)
        counters[0] += count_bits(bits) << digit;
    else
        for (int bit = 0; bit < 8; bit++)
            counters[bit] += (bits >> bit & 0x0101010101010101) << digit;
}

INLINE void count_column(epca_planes lines, vector *counters, bool has_one_lane) {
    vector digits[3] = {{0}};
    const uint8_t *from = lines.first;
    size_t left = lines.line_count;
    for (; left >= 8; left -= 8, from += 8 * lines.stride) {
        vector first = add_four(digits, from, lines.stride);
        vector second = add_four(digits, from + 4 * lines.stride, lines.stride);
        add_to_counters(counters, add_bits(&digits[2], first, second), 3, has_one_lane);
    }
    for (int digit = 0; digit < 3 && lines.line_count >= 8; digit++)
        add_to_counters(counters, digits[digit], digit, has_one_lane);
    for (; left > 0; left--, from += lines.stride)
        add_to_counters(counters, load(from), 0, has_one_lane);
}

static uint64_t count_all(epca_planes lines) {
    vector counter = {0};
    for (size_t at = 0; at < EPCA_LINE_BYTES; at += VECTOR_BYTES, lines.first += VECTOR_BYTES)
        count_column(lines, &counter, true);
    uint64_t total = 0;
    for (size_t word = 0; word < VECTOR_BYTES / 8; word++) total += counter[word];
    return total;
}

static void count(epca_planes lines, size_t lanes, uint64_t weight, uint64_t *totals) {
    if (lanes == 1) {
        *totals += weight * count_all(lines);
        return;
    }
    uint8_t counts[8][EPCA_LINE_BYTES];
    for (size_t at = 0; at < EPCA_LINE_BYTES; at += VECTOR_BYTES, lines.first += VECTOR_BYTES) {
        vector counters[8] = {{0}};
        count_column(lines, counters, false);
        for (int bit = 0; bit < 8; bit++) store(&counts[bit][at], counters[bit]);
    }
    uint16_t by_place[EPCA_LINE_BITS];
    for (size_t byte = 0; byte < EPCA_LINE_BYTES; byte++)
        for (size_t bit = 0; bit < 8; bit++) by_place[8 * byte + bit] = counts[bit][byte];
    for (size_t half = EPCA_LINE_BITS / 2; half >= lanes; half /= 2)
        for (size_t i = 0; i < half; i++) by_place[i] += by_place[half + i];
    for (size_t lane = 0; lane < lanes; lane++) totals[lane] += weight * by_place[lane];
}

#endif
