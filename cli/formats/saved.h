/* Configurations read back from a file, as the start of a run. */
#ifndef CLI_SAVED_H
#define CLI_SAVED_H

#include "formats/samples.h"

typedef struct {
    const char *path;
    sample_set set;  /* the caller gives the model and the cells; the reader gives the count */
    uint8_t *states; /* the caller frees them, even after a failure */
} saved_set;

/* Each takes samples, or the last frame of each replica of a run. */
epca_status saved_read_npy(saved_set *self, FILE *file, epca_error *error);
epca_status saved_read_csv(saved_set *self, FILE *file, epca_error *error);

#endif
