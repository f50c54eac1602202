/* The parts of one step of a board. */
#ifndef EPCA_ENGINE_UPDATE_H
#define EPCA_ENGINE_UPDATE_H

#include "engine/margins.h"

/* Each writes one slice, in which bits that belong to no row become meaningless. */
typedef void epca_slice_update(const epca_board *board, size_t index, epca_worker *worker);

/* Writes the next planes, and throws the dice for that unless the board keeps its throws. */
epca_slice_update epca_update_slice;

/* For a sweep. The first fills the kept throws, and the second makes current the cells whose turn
 * it is. */
epca_slice_update epca_throw_slice, epca_commit_slice;

/* Once those are the current planes, these follow the same local maps. The first writes the blocks,
 * and the second the members' next planes. */
epca_slice_update epca_update_blocks, epca_update_members;

/* The bytes of a slice that need throws of their own. A group of listed cells may be far shorter
 * than its line. */
static inline size_t epca_thrown_bytes(const epca_board *board, const epca_slice *slice) {
    size_t whole = slice->line_count * EPCA_LINE_BYTES;
    if (!board->places) return whole;
    const epca_row *group = &board->rows.items[slice->group];
    size_t end = epca_round_up((group->cell + group->length) * board->spec.lanes / 8, 8);
    return EPCA_MIN(end - slice->line * EPCA_LINE_BYTES, whole);
}

/* Lines that start this many bits into some planes: in place if that is a whole byte, or else
 * shifted into the strip. */
static inline uint8_t *epca_read_shifted(uint8_t *planes, const epca_slice *slice, ptrdiff_t offset,
                                         const epca_kernel *kernel, uint8_t *strip) {
    uint8_t *start = planes + slice->line * EPCA_LINE_BYTES + (offset >> 3);
    if ((offset & 7) == 0) return start;
    kernel->shift(strip, start, offset & 7, slice->line_count);
    return strip;
}

/* Draws every cell of the board, each on its own, from the one kind of the worker's system. */
void epca_draw_cells(epca_board *board, epca_worker *worker);

/* Draws the boundary of a box, and keeps it aside. */
void epca_draw_boundary(epca_board *board, epca_worker *worker);

#endif
