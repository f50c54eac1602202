/* The inner loops, built from one source for each instruction set. All give the same bits. */
#ifndef EPCA_ENGINE_KERNEL_H
#define EPCA_ENGINE_KERNEL_H

#include "engine/looker.h"
#include "engine/random.h"
#include "engine/reckoner.h"

enum { EPCA_MOST_COUNTED_LINES = 248 };

/* Runs each gate over this many lines of its slots, which need no alignment. */
typedef void epca_gate_runner(const epca_program *program, uint8_t *const *slots,
                              size_t line_count);
epca_gate_runner epca_run_gates_portable, epca_run_gates_avx2, epca_run_gates_avx512;

/* Reads the first and last bytes of the gate's inputs, and rewrites those of its output. */
void epca_show_gate_to_sanitizer(uint8_t *const *slots, const epca_gate *gate, size_t size);

/* Up to 32 lanes of each of some cells. Bits lie together on one side, and on the other in the
 * lanes of the mask. Positions and strides are in bits. */
typedef struct {
    uint8_t *packed, *spread;
    size_t packed_at, packed_stride, spread_at, spread_stride, cell_count;
    uint32_t mask;
} epca_regrouping;

typedef struct {
    const char *name;

    /* Writes random lines, rounding their number up to even. */
    void (*generate)(epca_generator *generator, uint8_t *lines, size_t line_count);

    epca_gate_runner *run;

    /* Copies lines that start `shift` bits, from 1 to 7, into `from`. */
    void (*shift)(uint8_t *to, const uint8_t *from, unsigned shift, size_t line_count);

    /* Gives each tied lane the digits of the pool's next outcome. Stops when the pool has less than
     * a line left, and returns the number of lines done. */
    size_t (*deposit)(epca_planes to, const uint8_t *ties, epca_planes pool, size_t *cursor,
                      unsigned digits);

    /* Adds `weight` to a lane's total for each of its high bits. There are 1 or 8 to 512 lanes, in
     * turn along each line, and at most EPCA_MOST_COUNTED_LINES lines, which lie `stride` apart. */
    void (*count)(epca_planes lines, size_t lanes, uint64_t weight, uint64_t *totals);
    /* Each writes one side from the other, and leaves the other lanes as they are. */
    void (*pack)(const epca_regrouping *lanes), (*spread)(const epca_regrouping *lanes);
    /* A row has a word for each strand. Clears the bits of a line of `live` at which each strand's
     * line equals the word of some row. Stops once all are clear, and returns the rows tried. */
    size_t (*strike)(const uint64_t *lines, size_t strand_count, const uint64_t *rows,
                     size_t row_count, uint64_t *live);
    const epca_reckoner *reckoner;
    const epca_looker *looker;
} epca_kernel;

extern const epca_kernel epca_kernel_portable, epca_kernel_avx2, epca_kernel_avx512;

/* The widest kernel up to the one named, or up to any for NULL; NULL for an unknown name. */
const epca_kernel *epca_kernel_choose(const char *cap);

#endif
