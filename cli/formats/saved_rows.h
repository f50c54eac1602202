/* The rows of a CSV file, whose fields are separated by commas, semicolons or tabs. */
#ifndef CLI_SAVED_ROWS_H
#define CLI_SAVED_ROWS_H

#include <epca.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *first; /* each field follows the null byte of the one before */
    size_t count;      /* without the empty fields at the end, with which spreadsheets pad rows */
    size_t width;      /* with them */
    size_t line;
} saved_row;

static inline const char *saved_next_field(const char *field) {
    return field + strlen(field) + 1;
}

typedef epca_status saved_row_taker(const saved_row *row, void *context);

/* Passes on each row that has any text, until one is refused. */
epca_status saved_read_rows(FILE *file, const char *path, saved_row_taker *take, void *context,
                            epca_error *error);

#endif
