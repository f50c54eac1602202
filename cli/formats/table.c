#include "formats/table.h"

#include "formats/columns.h"
#include "support/allocate.h"

#include <stdlib.h>

static char *member_text(json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return value ? json_plain_text(value) : allocate_text("%s", "");
}

/* With no result, the heading. */
static char *cell_text(json_t *axes, const table_column *columns, json_t *result, size_t index) {
    if (index < json_array_size(axes)) {
        const char *name = json_string_value(json_array_get(axes, index));
        return result ? member_text(json_object_get(result, "exact_parameters"), name)
                      : allocate_text("%s", name);
    }
    const table_column *column = &columns[index - json_array_size(axes)];
    if (!result) return allocate_text("%s", column->heading);
    return column->cell ? column->cell(result) : member_text(result, column->heading);
}

void table_print(json_t *document, const table_column *columns, size_t count) {
    json_t *axes = json_object_get(document, "sweep"),
           *results = json_object_get(document, "results");
    size_t axis_count = json_array_size(axes), width = axis_count + count,
           cell_count = width * (json_array_size(results) + 1);
    char **cells = allocate(cell_count, sizeof *cells);
    int *widths = allocate(width, sizeof *widths);
    for (size_t i = 0; i < cell_count; i++) {
        cells[i] = cell_text(axes, columns,
                             i < width ? NULL : json_array_get(results, i / width - 1), i % width);
        widen_to_fit(&widths[i % width], cells[i]);
    }
    for (size_t i = 0, gap = 0; i < cell_count; i++) {
        size_t column = i % width, padding = (size_t)(widths[column] - text_width(cells[i]));
        bool is_number = column >= axis_count && columns[column - axis_count].is_number;
        gap += is_number ? padding : 0;
        if (*cells[i]) printf("%*s%s", (int)gap, "", cells[i]), gap = 0;
        gap += 2 + (is_number ? 0 : padding);
        if (column + 1 == width) putchar('\n'), gap = 0;
        free(cells[i]);
    }
    free(cells);
    free(widths);
}
