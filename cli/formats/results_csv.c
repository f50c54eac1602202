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
        char *joined = *prefix ? allocate_text("%s_%s", prefix, key) : NULL;
        if (json_is_object(value))
            flatten(flat, joined ? joined : key, value);
        else if (!json_is_array(value))
            json_object_set(flat, joined ? joined : key, value);
        free(joined);
    }
}

/* A parameter's column has its bare name, unless another column does. */
static const char *heading_of(const char *column, json_t *columns) {
    static const char PREFIX[] = "parameters_";
    const char *bare = column + strlen(PREFIX);
    return strncmp(column, PREFIX, strlen(PREFIX)) == 0 && !json_object_get(columns, bare) ? bare
                                                                                           : column;
}

static char *field_of(json_t *value) {
    char *text = value ? json_plain_text(value) : NULL, *field = csv_field_escape(text ? text : "");
    free(text);
    return field;
}

/* A column's latest field. Most columns repeat it, and a time series may have a million rows. */
typedef struct {
    json_t *value;
    char *text;
} field;

static void write_row(FILE *stream, json_t *columns, json_t *row, json_t *shared, field *latest) {
    const char *column;
    json_t *value;
    size_t index = 0;
    json_object_foreach(columns, column, value) {
        json_t *own = json_object_get(row, column);
        if (!own) own = json_object_get(shared, column);
        if (!json_equal(own, latest[index].value)) {
            free(latest[index].text);
            latest[index] = (field){own, field_of(own)};
        }
        if (index > 0) fputc(',', stream);
        fputs(latest[index++].text, stream);
    }
    fputc('\n', stream);
}

void results_write_csv(FILE *stream, json_t *document) {
    json_t *results = json_object_get(document, "results"), *columns = json_object(),
           *shared = json_object(), *row = json_object(), *value;
    for (size_t i = 0; i < json_array_size(results); i++)
        flatten(columns, "", json_array_get(results, i));
    flatten(shared, "", document);
    json_object_update(columns, shared);
    const char *column;
    size_t count = 0;
    json_object_foreach(columns, column, value) {
        csv_field_write(stream, count++, heading_of(column, columns));
    }
    fputc('\n', stream);
    field *latest = allocate(count, sizeof *latest);
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_object_clear(row);
        flatten(row, "", json_array_get(results, i));
        write_row(stream, columns, row, shared, latest);
    }
    for (size_t i = 0; i < count; i++) free(latest[i].text);
    free(latest);
    json_decref(row);
    json_decref(shared);
    json_decref(columns);
}
