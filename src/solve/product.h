/* The product of a vector and a chain's kernel, cell by cell. Each entry is computed by one thread
 * in a fixed order, so the result does not depend on their number. */
#ifndef EPCA_SOLVE_PRODUCT_H
#define EPCA_SOLVE_PRODUCT_H

#include "solve/crew.h"
#include "solve/tile.h"

typedef struct {
    const epca_schedule *schedule;
    epca_crew *crew;
    epca_arithmetic arithmetic;
    epca_direction direction;
    void *weights;
    epca_tile_map maps[EPCA_MAX_DRAWS]; /* by position */
    size_t *places[2];                  /* of a tile's entries in the source and target tables */
    void *tables[2];                    /* between passes */
    char *tiles;                        /* two for each member of the crew */
} epca_product;

/* The memory that a product holds. */
double epca_product_bytes(const epca_schedule *schedule, epca_arithmetic arithmetic,
                          unsigned threads);

/* Free the product whatever the status. */
epca_status epca_product_init(epca_product *self, const epca_schedule *schedule, epca_crew *crew,
                              epca_arithmetic arithmetic, epca_direction direction,
                              epca_error *error);
void epca_product_free(epca_product *self);

/* Both vectors have a value for each configuration, and must not overlap. */
epca_status epca_product_apply(epca_product *self, const void *source, void *target,
                               epca_error *error);

/* In doubles, bounds each entry's error as a share of the same product of absolute values. */
double epca_product_rounding(const epca_product *self);

#endif
