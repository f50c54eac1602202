/* The interpreter of circuits. Each truth table is a constant in its own loop.
 *
 * Under a sanitizer, these 256 loops would take minutes to compile and run hundreds of times
 * slower. So the build leaves them bare, and each gate shows the sanitizer the ends of its slots.
 */
#include "engine/kernel.h"
#include "engine/kernel_vector.h"

#ifdef __AVX512F__
#define GATE(table, a, b, c)                                                                       \
    ((vector)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), table))
#else
#define GATE(table, a, b, c) three_input_gate(table, a, b, c)

INLINE vector two_input_gate(unsigned table, vector b, vector c) {
    vector zero = {0};
    const vector by_table[] = {zero,  ~(b | c), ~b & c, ~b,     b & ~c, ~c,     b ^ c, ~(b & c),
                               b & c, ~(b ^ c), c,      ~b | c, b,      b | ~c, b | c, ~zero};
    return by_table[table];
}

/* The cost of splitting on the first input: nothing extra where one case is constant or the two
 * are alike or opposite. */
INLINE bool splits_well(unsigned table) {
    unsigned low = table & 15, high = table >> 4;
    return low == 0 || low == 15 || high == 0 || high == 15 || low == high || (low ^ high) == 15;
}

INLINE vector split_gate(unsigned table, vector a, vector b, vector c) {
    unsigned low = table & 15, high = table >> 4;
    vector if_low = two_input_gate(low, b, c), if_high = two_input_gate(high, b, c);
    if (low == 15) return ~a | if_high;
    if (high == 15) return a | if_low;
    if (high == 0) return ~a & if_low;
    return if_low ^ (a & two_input_gate(low ^ high, b, c));
}

INLINE vector three_input_gate(unsigned table, vector a, vector b, vector c) {
    unsigned b_first = (table & 0xc3) | (table & 0x30) >> 2 | (table & 0x0c) << 2;
    unsigned c_first = (table & 0xa5) | (table & 0x50) >> 3 | (table & 0x0a) << 3;
    if (splits_well(b_first)) return split_gate(b_first, b, a, c);
    return splits_well(c_first) ? split_gate(c_first, c, b, a) : split_gate(table, a, b, c);
}
#endif

#define CASE(table)                                                                                \
    case table:                                                                                    \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < size; i += VECTOR_BYTES)                    \
            store(out + i, GATE(table, load(a + i), load(b + i), load(c + i)));                    \
        break;
#define CASES_4(first) CASE(first) CASE((first) + 1) CASE((first) + 2) CASE((first) + 3)
#define CASES_16(first)                                                                            \
    CASES_4(first) CASES_4((first) + 4) CASES_4((first) + 8) CASES_4((first) + 12)
#define CASES_64(first)                                                                            \
    CASES_16(first) CASES_16((first) + 16) CASES_16((first) + 32) CASES_16((first) + 48)

void OF_THIS_KERNEL(epca_run_gates)(const epca_program *program, uint8_t *const *slots,
                                    size_t line_count) {
    size_t size = line_count * EPCA_LINE_BYTES;
    const epca_gate *gate = program->gates.items;
    for (size_t left = program->gates.count; left > 0; left--, gate++) {
        const uint8_t *a = slots[gate->inputs[0]], *b = slots[gate->inputs[1]],
                      *c = slots[gate->inputs[2]];
        uint8_t *out = slots[gate->output];
#ifdef EPCA_SANITIZED
        epca_show_gate_to_sanitizer(slots, gate, size);
#endif
        switch ((uint8_t)gate->table) { CASES_64(0) CASES_64(64) CASES_64(128) CASES_64(192) }
    }
}
