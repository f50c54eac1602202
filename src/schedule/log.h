/* A long output, kept in a nameless file beside the checkpoint that it belongs to. */
#ifndef EPCA_SCHEDULE_LOG_H
#define EPCA_SCHEDULE_LOG_H

#include "base/error.h"

#include <stdio.h>

typedef struct {
    const char *path; /* of the checkpoint */
    FILE *file;       /* made on first need */
    uint64_t size;    /* lower it to drop the end */
} epca_log;

epca_status epca_log_append(epca_log *self, const void *bytes, size_t size, epca_error *error);

epca_status epca_log_read(epca_log *self, uint64_t start, void *bytes, size_t size,
                          epca_error *error);

/* Explains errno. */
epca_status epca_log_fail(const epca_log *self, epca_error *error);

#endif
