/* The figure that --plot asks for. gnuplot draws it. */
#ifndef CLI_PLOT_H
#define CLI_PLOT_H

#include "formats/json.h"
#include "request.h"

/* Finds, before any long run, whatever would stop the figure. */
epca_status plot_prepare(const request *asked, epca_error *error);

/* Does nothing without --plot, or without a mean to draw. */
epca_status plot_write(const arguments *args, json_t *document, epca_error *error);

#endif
