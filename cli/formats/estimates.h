/* Estimates as results, and as text with only the digits that the samples support. */
#ifndef CLI_ESTIMATES_H
#define CLI_ESTIMATES_H

#include "formats/json.h"

#include <epca.h>

/* Gives a result its mean, low, high, standard_error and samples. */
void estimates_put_interval(json_t *result, const epca_interval *interval, uint64_t samples);

/* Cells for a table of such results. */
char *mean_cell(json_t *result);
char *interval_cell(json_t *result);

/* A table, above the other facts of `document`, which is what --json would print. */
void estimates_print_text(json_t *document);

#endif
