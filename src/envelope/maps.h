/* A cell's coupling in exact fractions: the state that each word of its inputs gives to each point
 * of the interval [0, 1). */
#ifndef EPCA_ENVELOPE_MAPS_H
#define EPCA_ENVELOPE_MAPS_H

#include "coupling/coupling.h"

/* A word gives these states from the end of its previous stretch up to `ends[end]`. */
typedef struct {
    uint32_t end;
    epca_state_set states;
} epca_stretch;

/* A range of stretches, none of them empty. */
typedef struct {
    size_t first, count;
} epca_image;

typedef struct {
    EPCA_ARRAY(epca_stretch) stretches;
    EPCA_ARRAY(epca_image) by_word; /* in lexicographic order */
} epca_images;

/* Zeroed, it is empty. */
typedef struct {
    /* V: the neighbours, then the cell itself if only it reads that. */
    EPCA_ARRAY(epca_point) sites;
    EPCA_ARRAY(__mpq_struct) ends;
    size_t decimals; /* the places to which the ends are rounded; 0 if they are exact */
    epca_images images;
} epca_maps;

/* For a listed cell or, with `index` 0, every cell of a lattice. Free the maps whatever the status.
 */
epca_status epca_maps_init(epca_maps *self, const epca_model *model, const epca_graph *graph,
                           uint32_t index, epca_layout layout, epca_error *error);
void epca_maps_free(epca_maps *self);

/* Refuses an envelope over this many sets if a model file cannot hold its table. */
epca_status epca_maps_check_size(const epca_maps *self, size_t set_count, epca_error *error);

static inline void epca_images_free(epca_images *self) {
    free(self->stretches.items);
    free(self->by_word.items);
}

#endif
