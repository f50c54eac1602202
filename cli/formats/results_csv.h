/* A document's results as tidy CSV. Each row repeats what all share, so that files can be joined.
 */
#ifndef CLI_RESULTS_CSV_H
#define CLI_RESULTS_CSV_H

#include "formats/json.h"

void results_write_csv(FILE *stream, json_t *document);

#endif
