/* Where results go. A file appears whole or not at all: it is written under a temporary name and
 * renamed on success. Only one can be open at a time. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <epca.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *name; /* for messages */
    char *target;     /* the file to replace; NULL when writing straight to a device or a pipe */
} output;

bool path_has_extension(const char *path, const char *extension);

/* Whether this is a device or a pipe, whose name need not tell its format. */
bool path_is_special(const char *path);

/* From now on, standard output and all files go nowhere. */
void output_discard_all(void);

/* A NULL path is standard output. Call output_close even if this fails. */
epca_status output_open(output *self, const char *path, epca_error *error);

/* Fails if anything written so far was lost, or the command was interrupted. */
epca_status output_flush(const output *self, epca_error *error);

epca_status flush_standard_output(epca_error *error);

/* Puts the file in place. */
epca_status output_commit(output *self, epca_error *error);

/* Removes the file unless it was committed. */
void output_close(output *self);

#endif
