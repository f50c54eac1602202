/* The lines under a table of results, taken from what --json would print. */
#ifndef CLI_FACTS_H
#define CLI_FACTS_H

#include "formats/json.h"

/* Prints nothing if the document lacks the key. */
void print_fact(const char *before, json_t *document, const char *key);

/* Two lines, without a final line break. */
void print_model_and_domain(json_t *document);

#endif
