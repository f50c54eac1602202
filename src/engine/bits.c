#include "engine/bits.h"

#include <stdlib.h>
#include <sys/mman.h>

static inline void copy_bytes(uint8_t *to, const uint8_t *from, size_t size, size_t stride,
                              size_t times) {
    for (size_t i = 0; i < times; i++) memcpy(to + i * stride, from + i * stride, size);
}

void epca_copy_strided(uint8_t *bits, size_t at, size_t start, size_t count, size_t stride,
                       size_t times) {
    if ((at | start | count | stride) % 8 == 0) {
        uint8_t *to = bits + at / 8, *from = bits + start / 8;
        switch (count / 8) { /* constant sizes become single moves */
        case 0: break;
        case 1: copy_bytes(to, from, 1, stride / 8, times); break;
        case 2: copy_bytes(to, from, 2, stride / 8, times); break;
        case 4: copy_bytes(to, from, 4, stride / 8, times); break;
        case 8: copy_bytes(to, from, 8, stride / 8, times); break;
        default: copy_bytes(to, from, count / 8, stride / 8, times);
        }
    } else if (count == 1) {
        for (size_t i = 0; i < times; i++)
            epca_put_bit(bits, at + i * stride, epca_bit(bits, start + i * stride));
    } else {
        for (size_t i = 0; count > 0 && i < times; i++)
            epca_copy_bits(bits, at + i * stride, bits, start + i * stride, count);
    }
}

uint8_t *epca_allocate_lines(size_t count) {
    size_t size = (count + 1) * EPCA_LINE_BYTES;
#ifdef MADV_HUGEPAGE
    /* Mapping a large board in small pages takes as long as many of its steps. */
    enum { HUGE_PAGE = 1 << 21, LEAST_HUGE_PAGES = 8 };
    if (size >= (size_t)LEAST_HUGE_PAGES * HUGE_PAGE) {
        size = epca_round_up(size, HUGE_PAGE);
        uint8_t *lines = aligned_alloc(HUGE_PAGE, size);
        if (lines) madvise(lines, size, MADV_HUGEPAGE);
        return lines;
    }
#endif
    return aligned_alloc(EPCA_LINE_BYTES, size);
}

void epca_fill_bits(uint8_t *bits, size_t start, size_t count, bool value) {
    size_t end = start + count;
    for (; start < end && start % 8; start++) epca_put_bit(bits, start, value);
    for (; start < end && end % 8; end--) epca_put_bit(bits, end - 1, value);
    memset(bits + start / 8, -value, (end - start) / 8);
}
