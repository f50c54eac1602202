/* Estimates for reading, with only the digits that the samples support. */
#ifndef CLI_ESTIMATES_H
#define CLI_ESTIMATES_H

#include "formats/json.h"

/* A table, above the other facts of `document`, which is what --json would print. */
void estimates_print_text(json_t *document);

#endif
