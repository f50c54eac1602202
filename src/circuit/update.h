/* The circuit that updates a cell, given a throw of its coupling's die.
 *
 * With two states and distinct inputs, the planes of the states follow exactly Definition 4.3 under
 * equation (4). With more they are the image of the inputs' sets under the local map, except that
 * counts are bounded state by state.
 */
#ifndef EPCA_CIRCUIT_UPDATE_H
#define EPCA_CIRCUIT_UPDATE_H

#include "circuit/die.h"
#include "circuit/format.h"
#include "coupling/coupling.h"

typedef struct {
    const epca_coupling *coupling;
    const epca_die *die;
    epca_format format;
    epca_tracking tracking;
    bool is_boundary;
} epca_update_spec;

/* The program's inputs are labelled as the planes of a throw, then as the planes of each input
 * cell in turn. Its outputs are the cell's new planes, except that a format with blocks leaves
 * those before the maps to a second pass. A boundary cell makes them all. Free the program whatever
 * the status. */
epca_status epca_compile_update(const epca_update_spec *spec, epca_program *program,
                                epca_error *error);

#endif
