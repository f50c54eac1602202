#include "formats/csv_field.h"

#include "support/allocate.h"
#include "support/number.h"

#include <csv.h>
#include <string.h>

static bool looks_like_formula(const char *text) {
    return *text && strchr("=+-@\t\r", *text) && !number_is_decimal(text);
}

/* Some spreadsheets split at semicolons and tabs, and some readers trim spaces. */
static bool needs_quotes(const char *text) {
    return strpbrk(text, ",\"\r\n;\t ") != NULL;
}

char *csv_field_escape(const char *text) {
    char *field = allocate_text("%s%s", looks_like_formula(text) ? "'" : "", text);
    if (!needs_quotes(field)) return field;
    size_t length = strlen(field), quoted_length = csv_write(NULL, 0, field, length);
    char *quoted = allocate(quoted_length + 1, 1);
    csv_write(quoted, quoted_length, field, length);
    free(field);
    return quoted;
}

void csv_field_write(FILE *stream, size_t column, const char *text) {
    char *field = csv_field_escape(text);
    if (column > 0) fputc(',', stream);
    fputs(field, stream);
    free(field);
}
