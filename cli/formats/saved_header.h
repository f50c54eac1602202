/* Whether a row of a saved start is its header, and what the columns under that hold. */
#ifndef CLI_SAVED_HEADER_H
#define CLI_SAVED_HEADER_H

#include "formats/saved.h"
#include "formats/saved_rows.h"

/* A column holds a cell, which is given by its position in the start, or one of these. */
#define REPLICA_COLUMN (SIZE_MAX - 2)
#define TIME_COLUMN (SIZE_MAX - 1)
#define OTHER_COLUMN SIZE_MAX

typedef struct {
    size_t *columns; /* the caller frees them; NULL if the row is no header */
    size_t count;
    bool has_labels; /* a replica or a time */
} saved_header;

/* Refuses a header that does not name each cell once. `holds_states` tells whether the row could
 * also be a configuration. */
epca_status saved_header_read(const saved_set *saved, const saved_row *row, bool holds_states,
                              saved_header *header, epca_error *error);

#endif
