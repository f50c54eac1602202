/* Regions as users type them. */
#include "model/scope.h"

#include <stdio.h>

typedef void axis_reader(epca_scope *scope, const char *text, size_t length, int64_t *low,
                         int64_t *high);

static int64_t read_whole(epca_scope *scope, const char *text, size_t length) {
    epca_diagrams *diagrams = &scope->diagrams;
    epca_node leaf = epca_scope_read_constant(scope, text, length);
    int64_t value = 0;
    if (!diagrams->status && !epca_number_to_integer(epca_node_number(diagrams, leaf), &value))
        (void)EPCA_DIAGRAMS_REFUSE(diagrams, &diagrams->subject,
                                   "'%.*s' is not a whole number of at most 18 digits",
                                   (int)EPCA_MIN(length, 80), text);
    return value;
}

static void read_range(epca_scope *scope, const char *text, size_t length, int64_t *low,
                       int64_t *high) {
    size_t first = epca_item_length(text, "..");
    /* Otherwise 0...5 would read as 0 to .5. */
    if (first < length && text[first + 2] == '.')
        (void)EPCA_DIAGRAMS_REFUSE(&scope->diagrams, &scope->diagrams.subject,
                                   "write A..B with two dots");
    *low = read_whole(scope, text, EPCA_MIN(first, length));
    *high = first < length ? read_whole(scope, text + first + 2, length - first - 2) : *low;
}

static void read_side(epca_scope *scope, const char *text, size_t length, int64_t *low,
                      int64_t *high) {
    int64_t side = read_whole(scope, text, length);
    if (side < 1)
        (void)EPCA_DIAGRAMS_REFUSE(&scope->diagrams, &scope->diagrams.subject,
                                   "a side must be at least 1");
    *low = 0;
    *high = side < 1 ? 0 : side - 1;
}

static epca_status read_axes(const epca_model *model, const char *text, const char *separator,
                             axis_reader *read_axis, epca_region *region, epca_error *error) {
    char subject[96];
    snprintf(subject, sizeof subject, "in '%.80s'", text);
    epca_scope scope;
    epca_scope_init(&scope, model, (epca_place){subject, 0}, error);
    *region = (epca_region){0};
    for (const char *item = text; !scope.diagrams.status; item++) {
        if (region->dimension == EPCA_MAX_DIMENSION) {
            (void)EPCA_DIAGRAMS_REFUSE(&scope.diagrams, &scope.diagrams.subject,
                                       "there may be %d axes at most", EPCA_MAX_DIMENSION);
            break;
        }
        size_t length = epca_item_length(item, separator);
        read_axis(&scope, item, length, &region->low[region->dimension],
                  &region->high[region->dimension]);
        region->dimension++;
        item += length;
        if (!*item) break;
    }
    return epca_scope_free(&scope);
}

epca_status epca_region_parse(const epca_model *model, const char *text, epca_region *region,
                              epca_error *error) {
    return read_axes(model, text, ",", read_range, region, error);
}

epca_status epca_region_parse_sides(const epca_model *model, const char *text, epca_region *region,
                                    epca_error *error) {
    /* Among names, an x could belong to one of them. */
    bool is_plain = text[strspn(text, "0123456789x ")] == '\0' && *text != 'x';
    return read_axes(model, text, is_plain ? "x" : ",", read_side, region, error);
}
