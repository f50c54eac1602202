/* Samples as a NumPy array of positions in the states, in version 1.0 of the .npy format. */
#include "formats/samples.h"
#include "support/allocate.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    FILE *stream;
    size_t cells;
} npy_writer;

static void write_header(const sample_set *set, FILE *stream) {
    enum { PREAMBLE_BYTES = 10, ALIGNMENT = 64 };
    char header[256];
    int length =
        snprintf(header, sizeof header,
                 "{'descr': '|u1', 'fortran_order': False, 'shape': (%" PRIu64, set->count);
    if (set->times > 0)
        length += snprintf(header + length, sizeof header - length, ", %" PRIu64, set->times);
    for (int axis = 0; axis < set->window.dimension; axis++)
        length +=
            snprintf(header + length, sizeof header - length, ", %zu", sample_set_side(set, axis));
    length += snprintf(header + length, sizeof header - length, "), }");

    /* Spaces and a line break pad the header, so that the data are aligned. */
    int padded = (PREAMBLE_BYTES + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - PREAMBLE_BYTES;
    const uint8_t preamble[PREAMBLE_BYTES] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (uint8_t)padded, (uint8_t)(padded >> 8)};
    fwrite(preamble, 1, sizeof preamble, stream);
    fprintf(stream, "%-*s\n", padded - 1, header);
}

static void *begin(const sample_set *set, FILE *stream) {
    write_header(set, stream);
    npy_writer *self = allocate(1, sizeof *self);
    *self = (npy_writer){stream, set->cells};
    return self;
}

static void write_samples(void *writer, const uint8_t *states, size_t count) {
    npy_writer *self = writer;
    fwrite(states, self->cells, count, self->stream);
}

const sample_format npy_samples = {
    .extension = ".npy", .begin = begin, .write = write_samples, .free = free};
