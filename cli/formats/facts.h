/* The lines under a table of results, taken from what --json would print. */
#ifndef CLI_FACTS_H
#define CLI_FACTS_H

#include "formats/json.h"

/* Writes nothing if the document lacks the key. */
void write_fact(FILE *stream, const char *before, json_t *document, const char *key);

void write_model_and_domain(FILE *stream, json_t *document, const char *before_model,
                            const char *before_domain);

static inline void print_fact(const char *before, json_t *document, const char *key) {
    write_fact(stdout, before, document, key);
}

/* Two lines, without a final line break. */
static inline void print_model_and_domain(json_t *document) {
    write_model_and_domain(stdout, document, "model    ", "\ndomain   ");
}

#endif
