/* The circuit that updates a cell, given a throw of its coupling's die.
 *
 * A cell has a plane for each state, high if the envelope allows that state. With two states and
 * distinct inputs this is exactly Definition 4.3 under equation (4). With more it is the image of
 * the inputs' sets under the local map, except that counts are bounded state by state. An update
 * may also carry one true trajectory, in further planes that hold the state's binary digits.
 */
#ifndef EPCA_CIRCUIT_UPDATE_H
#define EPCA_CIRCUIT_UPDATE_H

#include "circuit/die.h"
#include "coupling/coupling.h"

typedef enum { EPCA_ENVELOPE_ALONE, EPCA_WITH_TRAJECTORY, EPCA_TRACKING_COUNT } epca_tracking;

static inline size_t epca_plane_count(size_t state_count, epca_tracking tracking) {
    return state_count + (tracking == EPCA_WITH_TRAJECTORY ? epca_digits_for(state_count) : 0);
}

/* The program's inputs are labelled as the planes of a throw, then as the planes of each input
 * cell in turn. Its outputs are the cell's new planes. Free it whatever the status. */
epca_status epca_compile_update(const epca_coupling *coupling, const epca_die *die,
                                epca_tracking tracking, epca_program *program, epca_error *error);

#endif
