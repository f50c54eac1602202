/* Lays several laws along one interval, so that a single uniform point draws from all at once.
 *
 * Two states go in order, which is the paper's equation (4) and leaves the least chance of `?` for
 * every set of laws. More states have no such best layout. There the mass that all laws share comes
 * first, and the remainder can be laid in two ways, each far better than the other on some rules.
 */
#ifndef EPCA_COUPLING_LAYOUT_H
#define EPCA_COUPLING_LAYOUT_H

#include "base/array.h"
#include "base/integer.h"

/* A probability, in units of 2^-120. */
typedef epca_uint128 epca_weight;
enum { EPCA_WEIGHT_BITS = 120 };
#define EPCA_CERTAIN ((epca_weight)1 << EPCA_WEIGHT_BITS)

/* At most. More rounds give more subsets a chance to agree, but each adds gates for every law. */
enum { EPCA_ROUNDS_PER_STATE = 2 };

typedef enum {
    /* In rounds, in each of which the laws gather, greedily, on as few states as they can. Subsets
     * of the laws then agree often, however the states are listed. */
    EPCA_GATHERED,
    /* In the order of the states, which keeps whatever monotonicity the rule has. */
    EPCA_ORDERED
} epca_layout;

/* A law gives `state` from the end of its previous segment up to `end`. */
typedef struct {
    epca_weight end;
    uint32_t law, state;
} epca_segment;

typedef EPCA_ARRAY(epca_segment) epca_segments;

/* Uses up `masses`, which holds a row for each law. The segments come sorted by law, then by end.
 * False when memory runs out. */
bool epca_lay_out(epca_layout layout, epca_weight *masses, size_t law_count, size_t state_count,
                  epca_segments *segments);

#endif
