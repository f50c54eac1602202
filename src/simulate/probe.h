/* A pattern's total in each lane of a board, counted on the bit planes.
 *
 * The translates are sorted into sheets. Within a sheet the formula is the same, and each of its
 * cells lies the same number of bits from the first. So there is a further sheet for each place
 * where a cell wraps round a torus, and for each form that the coordinates give to the formula. */
#ifndef EPCA_SIMULATE_PROBE_H
#define EPCA_SIMULATE_PROBE_H

#include "engine/engine.h"
#include "simulate/gauge.h"

typedef struct {
    epca_gauge gauge;
    const int64_t *key; /* the gauge's root, then the distance in cells to each reading */
    uint8_t *mask;      /* a plane, high at the first cell of each translate */
    uint64_t translate_count;
} epca_sheet;

/* Consecutive lines of a sheet's mask. */
typedef struct {
    size_t sheet, line, line_count;
} epca_stretch;

typedef struct {
    bool is_usable;    /* false where look-ups, cell by cell, would be quicker */
    epca_bounds frame; /* the board's, when the masks were made */
    epca_interner keys;
    EPCA_ARRAY(epca_sheet) sheets;
    EPCA_ARRAY(epca_stretch) stretches;
    size_t line_count, slot_count, output_count; /* in all, and the most of any gauge */
} epca_probe;

/* The probe serves any board of the same shape. Free it whatever the status. */
epca_status epca_probe_init(epca_probe *self, const epca_total *total, const epca_board *board,
                            epca_error *error);
void epca_probe_free(epca_probe *self);

/* Memory that probes use and reuse. Zeroed, it is empty; free `memory`. */
typedef struct {
    uint8_t *memory;
    size_t line_count;
} epca_scratch;

/* Writes a total for each lane. Large boards are shared among the engine's threads. */
epca_status epca_probe_measure(const epca_probe *self, const epca_board *board, epca_engine *engine,
                               epca_scratch *scratch, int64_t *totals, epca_error *error);

/* Lines that are counted at once, and that a gauge runs on at once. */
enum { EPCA_STRETCH_LINES = 128, EPCA_GAUGE_LINES = 32 };

#endif
