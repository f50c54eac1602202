/* One field of a CSV file. */
#ifndef CLI_CSV_FIELD_H
#define CLI_CSV_FIELD_H

#include <stdio.h>

/* Quotes the text where needed, and keeps a spreadsheet from running it. Free the result. */
char *csv_field_escape(const char *text);

/* Writes the escaped text, after a comma unless this is column 0. */
void csv_field_write(FILE *stream, size_t column, const char *text);

#endif
