/* The model and the job that the arguments ask for. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "arguments.h"

typedef struct {
    const arguments *args;
    epca_model *model;
    epca_job job;
} request;

/* Free `self` even if this fails. */
epca_status request_read(const arguments *args, uint64_t default_samples, request *self,
                         epca_error *error);

void request_free(request *self);

/* Whether the domain is Z^d and no window is given, so that the window is the origin. */
bool request_sees_only_origin(const request *self);

#endif
