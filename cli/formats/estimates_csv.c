/* Estimates as CSV. Each row repeats what all share, so that files can be concatenated. */
#include "formats/csv_field.h"
#include "formats/estimates.h"
#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *stream;
    bool is_header;
    size_t column;
} csv_line;

static void write_field(csv_line *line, const char *prefix, const char *key, json_t *value) {
    char *text = line->is_header ? allocate_text("%s%s%s", prefix, *prefix ? "_" : "", key)
                                 : json_plain_text(value);
    csv_field_write(line->stream, line->column++, text);
    free(text);
}

/* The member "mean" of the object "depth" becomes the column depth_mean. */
static void write_fields(csv_line *line, const char *prefix, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (json_is_object(value))
            write_fields(line, strcmp(key, "parameters") == 0 ? "" : key, value);
        else if (!json_is_array(value))
            write_field(line, prefix, key, value);
    }
}

static void write_line(csv_line line, json_t *document, json_t *result) {
    write_fields(&line, "", result);
    write_fields(&line, "", document);
    fputc('\n', line.stream);
}

void estimates_write_csv(FILE *stream, json_t *document) {
    json_t *results = json_object_get(document, "results");
    write_line((csv_line){.stream = stream, .is_header = true}, document,
               json_array_get(results, 0));
    for (size_t i = 0; i < json_array_size(results); i++)
        write_line((csv_line){.stream = stream}, document, json_array_get(results, i));
}
