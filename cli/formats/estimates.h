/* Estimates for reading, with only the digits that the samples support. */
#ifndef CLI_ESTIMATES_H
#define CLI_ESTIMATES_H

#include "formats/json.h"

/* Cells for a table of results that have a mean, low, high and standard_error. */
char *mean_cell(json_t *result);
char *interval_cell(json_t *result);

/* A table, above the other facts of `document`, which is what --json would print. */
void estimates_print_text(json_t *document);

#endif
