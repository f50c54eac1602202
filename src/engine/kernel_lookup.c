/* Look-ups in tables, lane by lane. */
#include "engine/kernel_vector.h"
#include "engine/looker.h"

INLINE void swap_bits(vector *low, vector *high, int by, uint64_t mask) {
    vector moved = (*low >> by ^ *high) & mask;
    *high ^= moved;
    *low ^= moved << by;
}

static void turn(uint8_t *strips, size_t line_count) {
    for (size_t at = 0; at < line_count * EPCA_LINE_BYTES; at += VECTOR_BYTES) {
        vector rows[8];
        for (size_t i = 0; i < 8; i++) rows[i] = load(strips + i * EPCA_STRIP_BYTES + at);
        for (size_t i = 0; i < 4; i++) swap_bits(&rows[i], &rows[i + 4], 4, 0x0f0f0f0f0f0f0f0f);
        for (size_t i = 0; i < 4; i++)
            swap_bits(&rows[i + (i & 2)], &rows[i + (i & 2) + 2], 2, 0x3333333333333333);
        for (size_t i = 0; i < 4; i++)
            swap_bits(&rows[2 * i], &rows[2 * i + 1], 1, 0x5555555555555555);
        for (size_t i = 0; i < 8; i++) store(strips + i * EPCA_STRIP_BYTES + at, rows[i]);
    }
}

enum { HIGH_BYTE = 8 * EPCA_STRIP_BYTES, BATCH = 64 };

typedef uint16_t eight_lanes __attribute__((vector_size(16)));

static size_t list(const uint8_t *plane, size_t line_count, const uint16_t (*rows)[8],
                   uint16_t *bytes) {
    size_t count = 0;
    eight_lanes column = {0};
    for (size_t at = 0; at < line_count * EPCA_LINE_BYTES; at += 8) {
        uint64_t bits = epca_load_word(plane + at);
        eight_lanes found[8];
        for (size_t i = 0; i < 8; i++) memcpy(&found[i], rows[bits >> 8 * i & 0xff], sizeof *found);
        uint64_t counts = bits - (bits >> 1 & 0x5555555555555555);
        counts = (counts & 0x3333333333333333) + (counts >> 2 & 0x3333333333333333);
        counts = ((counts + (counts >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101;
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, column += 1) {
            found[i] += column;
            memcpy(bytes + count + (counts << 8 >> 8 * i & 0xff), &found[i], sizeof *found);
        }
        count += counts >> 56;
    }
    /* The last batch is filled with a byte that lies past every slice. */
    for (size_t i = 0; i < BATCH; i++) bytes[count + i] = EPCA_SLICE_LINES * EPCA_LINE_BYTES;
    return count;
}

typedef enum { CUT, CUT_RANGE, BUCKET } table_kind;

typedef struct {
    const uint32_t *laws;
    const uint16_t *cuts, *cut_ranges, *ternary;
    const uint8_t *buckets;
    unsigned bucket_digits;
} view;

/* A state, a cut, or two cuts. */
INLINE uint32_t fetch(const view *tables, const epca_lookup_spec *spec, size_t at, unsigned place,
                      table_kind kind, bool is_long) {
    size_t low = spec->words[at], high = is_long ? spec->words[at + HIGH_BYTE] : 0;
    if (kind == BUCKET)
        return tables
            ->buckets[((uint64_t)tables->laws[low | high << 8] << EPCA_PLACE_DIGITS | place) >>
                      (EPCA_PLACE_DIGITS - tables->bucket_digits)];
    if (kind == CUT) return tables->cuts[low | high << 8];
    size_t letters = tables->ternary[low] + (size_t)tables->ternary[spec->unknowns[at]];
    if (is_long)
        letters += 6561 * (tables->ternary[high] +
                           (size_t)tables->ternary[spec->unknowns[at + HIGH_BYTE]]);
    uint32_t both;
    memcpy(&both, tables->cut_ranges + 2 * letters, sizeof both);
    return both;
}

/* EPCA_UNSETTLED where the place's first digits are not enough. */
INLINE uint8_t decide(uint32_t entry, uint16_t place, table_kind kind) {
    uint16_t least = (uint16_t)entry, greatest = (uint16_t)(entry >> 16);
    if (kind == BUCKET) return (uint8_t)entry;
    if (kind == CUT) return (uint8_t)((place > least) | -(place == least));
    return (uint8_t)(((place < greatest) + 2 * (place > least)) |
                     -((place == least) | (place == greatest)));
}

INLINE size_t answer_all(const epca_lookup_spec *given, table_kind kind, bool is_long) {
    const epca_lookup_spec spec = *given; /* copies, which the answers cannot overwrite */
    const epca_lookup *from = spec.tables;
    const view tables = {from->laws,    from->cuts,    from->cut_ranges,
                         from->ternary, from->buckets, from->bucket_digits};
    size_t doubt_count = 0;
    /* Reading several before writing any lets them overlap, where loads wait for earlier stores. */
    for (size_t first = 0; first < spec.count; first += BATCH) {
        const uint16_t *bytes = spec.bytes + first, *places = spec.places + first;
        uint32_t entries[BATCH];
        uint8_t found[BATCH];
#pragma GCC unroll 4
        for (size_t i = 0; i < BATCH; i++) {
            uint32_t entry = fetch(&tables, &spec, bytes[i], places[i], kind, is_long);
            __asm__("" : "+r"(entry)); /* gathering into vectors is slower */
            entries[i] = entry;
        }
        for (size_t i = 0; i < BATCH; i++) found[i] = decide(entries[i], places[i], kind);
        for (size_t i = 0; i < BATCH; i += 8) {
            uint64_t low = epca_load_word((const uint8_t *)(bytes + i)),
                     high = epca_load_word((const uint8_t *)(bytes + i + 4)),
                     eight = epca_load_word(found + i);
#pragma GCC unroll 8
            for (size_t j = 0; j < 8; j++)
                spec.answers[(j < 4 ? low : high) >> 16 * (j % 4) & 0xffff] =
                    (uint8_t)(eight >> 8 * j);
            for (uint64_t open = eight & 0x8080808080808080; open; open &= open - 1)
                spec.doubts[doubt_count++] =
                    (uint16_t)(first + i + (size_t)__builtin_ctzll(open) / 8);
        }
    }
    while (doubt_count > 0 && spec.doubts[doubt_count - 1] >= spec.count) doubt_count--;
    return doubt_count;
}

static size_t look_up(const epca_lookup_spec *spec) {
    bool is_long = spec->tables->inputs.count * spec->tables->digits > 8;
    if (spec->tables->buckets)
        return is_long ? answer_all(spec, BUCKET, true) : answer_all(spec, BUCKET, false);
    if (spec->unknowns)
        return is_long ? answer_all(spec, CUT_RANGE, true) : answer_all(spec, CUT_RANGE, false);
    return is_long ? answer_all(spec, CUT, true) : answer_all(spec, CUT, false);
}

const epca_looker OF_THIS_KERNEL(epca_looker) = {turn, list, look_up};
