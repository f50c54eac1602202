/* A draw as a sparse map between two tiles, and the arithmetic that applies it. */
#ifndef EPCA_SOLVE_TILE_H
#define EPCA_SOLVE_TILE_H

#include "solve/schedule.h"

/* Each entry of a tile is a line of this many values, from as many independent tiles. */
enum { EPCA_TILE_LANES = 16 };

/* A probability in units of 2^-126. */
typedef epca_uint128 epca_fixed;
#define EPCA_FIXED_ONE ((epca_fixed)1 << 126)

/* The most that one term of a product loses in fixed point. */
#define EPCA_FIXED_TERM_ERROR 0x1p-122

/* Each is also the size of its values. */
typedef enum {
    EPCA_IN_SETS = sizeof(uint8_t), /* 1 for any positive value */
    EPCA_IN_DOUBLES = sizeof(double),
    EPCA_IN_FIXED_POINT = sizeof(epca_fixed)
} epca_arithmetic;

/* Forward, a measure m goes to mP. Backward, a function f goes to Pf. */
typedef enum { EPCA_FORWARD, EPCA_BACKWARD } epca_direction;

typedef struct {
    uint32_t source, chance;
} epca_tile_term;

typedef struct {
    size_t target_count;
    size_t *ends; /* of each target's terms */
    epca_tile_term *terms;
    size_t longest_sum;
} epca_tile_map;

/* The draw at this position of the pass. False when memory runs out; free the map anyway. */
bool epca_tile_map_init(epca_tile_map *self, const epca_schedule *schedule, const epca_pass *pass,
                        size_t position, epca_direction direction);
void epca_tile_map_free(epca_tile_map *self);

/* The chain's chances in this arithmetic, or NULL. */
void *epca_tile_weights(const epca_chain *chain, epca_arithmetic arithmetic);

void epca_tile_map_apply(const epca_tile_map *self, epca_arithmetic arithmetic, const void *weights,
                         const void *source, void *target);

#endif
