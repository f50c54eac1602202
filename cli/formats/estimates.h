/* The formats of estimates, besides JSON. */
#ifndef CLI_ESTIMATES_H
#define CLI_ESTIMATES_H

#include "formats/json.h"

#include <epca.h>

typedef struct {
    const char *const *observables;
    epca_interval *intervals;
    size_t count;
    double level;
    uint64_t samples;
    epca_report report;
} estimates;

/* A table for reading, above the facts of `document`, which is what --json would print. */
void estimates_print_text(const estimates *self, json_t *document);

/* A row for each result of `document`. */
void estimates_write_csv(FILE *stream, json_t *document);

#endif
