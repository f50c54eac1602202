#include "formats/results_csv.h"

#include "formats/csv_field.h"
#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

/* The member "mean" of the object "depth" becomes the column depth_mean. */
static void flatten(json_t *flat, const char *prefix, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        char *name = allocate_text("%s%s%s", prefix, *prefix ? "_" : "", key);
        if (json_is_object(value))
            flatten(flat, name, value);
        else if (!json_is_array(value))
            json_object_set(flat, name, value);
        free(name);
    }
}

static json_t *flat_row(json_t *document, json_t *result) {
    json_t *flat = json_object();
    flatten(flat, "", result);
    json_t *shared = json_object();
    flatten(shared, "", document);
    json_object_update_missing(flat, shared);
    json_decref(shared);
    return flat;
}

/* A parameter's column has its bare name, unless another column does. */
static const char *heading_of(const char *column, json_t *columns) {
    static const char PREFIX[] = "parameters_";
    const char *bare = column + strlen(PREFIX);
    return strncmp(column, PREFIX, strlen(PREFIX)) == 0 && !json_object_get(columns, bare) ? bare
                                                                                           : column;
}

/* With no row, writes the headings. */
static void write_line(FILE *stream, json_t *columns, json_t *row) {
    const char *column;
    json_t *value;
    size_t index = 0;
    json_object_foreach(columns, column, value) {
        json_t *own = json_object_get(row, column);
        char *text = own ? json_plain_text(own)
                         : allocate_text("%s", row ? "" : heading_of(column, columns));
        csv_field_write(stream, index++, text);
        free(text);
    }
    fputc('\n', stream);
}

void results_write_csv(FILE *stream, json_t *document) {
    json_t *results = json_object_get(document, "results"), *columns = json_object();
    for (size_t i = 0; i < json_array_size(results); i++)
        flatten(columns, "", json_array_get(results, i));
    flatten(columns, "", document);
    write_line(stream, columns, NULL);
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *row = flat_row(document, json_array_get(results, i));
        write_line(stream, columns, row);
        json_decref(row);
    }
    json_decref(columns);
}
