#include "engine/bits.h"

#include <stdlib.h>

uint8_t *epca_allocate_lines(size_t count) {
    return aligned_alloc(EPCA_LINE_BYTES, (count + 1) * EPCA_LINE_BYTES);
}
