/* Configurations read back from a file, as the start of a run. */
#ifndef CLI_SAVED_H
#define CLI_SAVED_H

#include "formats/samples.h"

#include <string.h>

typedef struct {
    const char *path;
    sample_set set;  /* the caller gives the model and the cells; the reader gives the count */
    uint8_t *states; /* the caller frees them, even after a failure */
} saved_set;

#define SAVED_NO_LETTER SIZE_MAX

/* The state that a field of CSV names or, after the last state, the envelope's ?. */
static inline size_t saved_letter(const epca_model *model, const char *text) {
    size_t count = epca_model_state_count(model), state = epca_model_state_position(model, text);
    /* A quote keeps a spreadsheet from running a name. */
    if (state == count && *text == '\'') state = epca_model_state_position(model, text + 1);
    return state < count || strcmp(text, "?") == 0 ? state : SAVED_NO_LETTER;
}

/* Each takes samples, or the last frame of each replica of a run. */
epca_status saved_read_npy(saved_set *self, FILE *file, epca_error *error);
epca_status saved_read_csv(saved_set *self, FILE *file, epca_error *error);

#endif
