/* The pair envelope, and its kin for longer blocks, on a line.
 *
 * Each block of adjacent cells has the set of words that it could hold. Its new set is the image,
 * under its cells' local maps, of all the longer words that agree with every old block in them. */
#ifndef EPCA_CIRCUIT_BLOCKS_H
#define EPCA_CIRCUIT_BLOCKS_H

#include "circuit/format.h"
#include "circuit/logic.h"
#include "coupling/coupling.h"

/* A rule that reads only cells from 0 to `span` places after some first one. */
typedef struct {
    const epca_coupling *coupling;
    const epca_point *sites; /* of its inputs */
    int64_t first;
    size_t span;
} epca_line_rule;

/* About the number of gates. Ask before making a format or a program. */
double epca_blocks_size(const epca_line_rule *rule, size_t block_length);

epca_format epca_blocks_format(const epca_line_rule *rule, size_t block_length);

/* Inputs are labelled `place * planes + plane`, where a cell has the planes before the trajectory.
 * Words are old ones, at places counted from the rule's first cell. Maps are those of this step, at
 * places within the block. The outputs are the planes before the maps. Free the program in any
 * case.
 */
epca_status epca_compile_blocks(const epca_line_rule *rule, const epca_format *format,
                                epca_program *program, epca_error *error);

#endif
