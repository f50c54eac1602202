/* What forward runs have measured, as rows of results and as text. */
#ifndef CLI_HISTORY_H
#define CLI_HISTORY_H

#include "formats/json.h"

#include <epca.h>

void history_add_rows(const epca_history *self, const epca_scenario *scenario, json_t *rows);

/* A table, above the other facts of `document`, which is what --json would print. */
void history_print_text(json_t *document);

/* The facts alone, for a long table that goes to a file. */
void history_print_facts(json_t *document);

#endif
