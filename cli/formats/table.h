/* A document's results as aligned text, with a column for each axis of a sweep in front. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "formats/json.h"

typedef struct {
    const char *heading;
    /* The text of a result's cell, to be freed. NULL shows the member that the heading names. */
    char *(*cell)(json_t *result);
    bool is_number; /* and so set to the right */
} table_column;

void table_print(json_t *document, const table_column *columns, size_t count);

#endif
