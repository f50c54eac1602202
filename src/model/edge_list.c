#include "model/edge_list.h"

#include "model/edge_layout.h"
#include "model/numeral.h"

typedef struct {
    epca_rows rows;
    epca_edge_layout layout;
    epca_draft *draft;
    bool is_weighted; /* as the first edge is */
    epca_text_buffer weight;
    size_t joined_line; /* the first with one name that could be two, such as a|b */
} reader;

/* The entry 'weight' of NetworkX's dictionary, or NULL. */
static epca_status read_attributes(reader *self, const char *text, const char **weight) {
    *weight = NULL;
    for (const char *at = text; *at != '}';) {
        const char *key = at + 1 + strspn(at + 1, " "), *colon = epca_skip_nested(key, ":}");
        at = colon && *colon == ':' ? epca_skip_nested(colon + 1, ",}") : colon;
        if (!at || !*at || (*at == '}' && at[1]))
            return EPCA_ROWS_REFUSE(&self->rows,
                                    "expected attributes such as {'weight': 0.5}, not %.80s", text);
        if (at == colon || !epca_is_among(key, (size_t)(colon - key), "'weight' \"weight\""))
            continue;
        char *copy = epca_line_copy(colon + 1, (size_t)(at - colon - 1), &self->weight);
        if (!copy) return EPCA_NO_MEMORY(self->rows.error);
        *weight = epca_trim(copy);
    }
    return EPCA_OK;
}

static epca_status read_weight(reader *self, const char **weight) {
    const char *text = epca_rows_text(&self->rows, self->layout.weight);
    *weight = *text ? text : NULL;
    if (*text == '{') EPCA_TRY(read_attributes(self, text, weight));
    if (self->draft->edges.count == 0) self->is_weighted = *weight;
    if (self->is_weighted == (*weight != NULL)) return EPCA_OK;
    return EPCA_ROWS_REFUSE(
        &self->rows,
        "this edge has %s, but that on line %u has %s; give a weight on every line or on none",
        *weight ? "a weight" : "no weight", self->draft->edges.items[0].line,
        *weight ? "none" : "one");
}

/* A bare name with a separator of another kind in it is more likely two names. */
static epca_status check_name(const reader *self, size_t column, bool is_alone) {
    const epca_rows *rows = &self->rows;
    const epca_field *field = &rows->fields.items[column];
    const char *marks = rows->separator == ' '             ? ",;"
                        : is_alone && !rows->has_separator ? " \t,;"
                                                           : "\t";
    if (field->is_quoted || *field->text == '(' || !strpbrk(field->text, marks)) return EPCA_OK;
    return EPCA_ROWS_REFUSE(rows,
                            "'%.80s' is not separated as the other lines are; use one separator, "
                            "start a comment with #, or put a name in quotes",
                            field->text);
}

/* In "1 -> 2" and "1: 2 3", the last node would pass for a weight. */
static epca_status check_marks(const epca_rows *rows, const epca_field *a, const epca_field *b) {
    if (!b->is_quoted && (!b->text[strspn(b->text, "-<>=|:")] || !strcmp(b->text, "\xe2\x86\x92")))
        return EPCA_ROWS_REFUSE(rows,
                                "write an edge as two nodes, without '%.80s' between them; if that "
                                "is a node, put it in quotes",
                                b->text);
    if (a->is_quoted || a->text[strlen(a->text) - 1] != ':') return EPCA_OK;
    return EPCA_ROWS_REFUSE(rows,
                            "this looks like an adjacency list; put two nodes on each line, or "
                            "if '%.80s' is a node, put it in quotes",
                            a->text);
}

static epca_status check_ends(const reader *self, const char *from, const char *to) {
    const epca_rows *rows = &self->rows;
    const epca_field *a = &rows->fields.items[self->layout.from],
                     *b = &rows->fields.items[self->layout.to];
    if (a->is_quoted != b->is_quoted && strcmp(a->is_quoted ? to : from, "NA") == 0)
        return EPCA_ROWS_REFUSE(rows, "an end of this edge is missing (NA)");
    if (self->layout.header_line) return EPCA_OK;
    EPCA_TRY(check_marks(rows, a, b));
    const char *third = epca_rows_text(rows, 2);
    if (epca_are_end_headings(from, to) && *third != '{' && !epca_is_numeral(third))
        return EPCA_ROWS_REFUSE(
            rows,
            "this looks like a header, which must come first; start any lines above it with #");
    if (*third || a->is_quoted || b->is_quoted || *from == '(') return EPCA_OK;
    if (strchr(to, '.') && epca_is_numeral(to) && !epca_is_numeral(from))
        return EPCA_ROWS_REFUSE(
            rows,
            "an edge needs two nodes before its weight; if '%.80s' is a node, put it in quotes",
            to);
    if (strchr(from, ' ') && epca_is_numeral(to))
        return EPCA_ROWS_REFUSE(rows,
                                "'%.80s' could be one name or two; use one separator and decimal "
                                "points, or put the name in quotes",
                                from);
    return EPCA_OK;
}

static bool could_be_two_names(const epca_field *field) {
    return !field->is_quoted && *field->text &&
           (strpbrk(field->text + 1, "-|:>") || strstr(field->text, "\xc2\xa0"));
}

static epca_status read_node(reader *self, size_t column, bool is_alone, uint32_t *node) {
    EPCA_TRY(check_name(self, column, is_alone));
    const epca_field *field = &self->rows.fields.items[column];
    if (is_alone && !self->joined_line && could_be_two_names(field))
        self->joined_line = self->rows.lines.place.line;
    return epca_draft_node(self->draft, field->text, &self->rows.lines.place, node);
}

/* Without a header, several tabs only line the columns up. */
static void close_gaps(epca_rows *rows) {
    size_t kept = 0;
    for (size_t column = 0; column < rows->fields.count; column++)
        if (*epca_rows_text(rows, column)) rows->fields.items[kept++] = rows->fields.items[column];
    rows->fields.count = kept;
}

static epca_status read_row(reader *self) {
    epca_rows *rows = &self->rows;
    const epca_edge_layout *layout = &self->layout;
    uint32_t u, v;
    if (!layout->header_line && rows->separator == '\t') close_gaps(rows);
    if (rows->fields.count > layout->column_count)
        return EPCA_ROWS_REFUSE(
            rows, "this line has %zu fields, but %s %zu. %s", rows->fields.count,
            layout->header_line ? "the header has room for" : "an edge with its weight has",
            layout->column_count,
            rows->separator == ','
                ? "Decimals take a point, not a comma, and further columns need a header"
                : "A name with spaces needs quotes, and further columns need a header");
    if (rows->fields.count == 1 && (layout->from == 0 || !rows->has_separator))
        return read_node(self, 0, true, &u);
    const char *from = epca_rows_text(rows, layout->from), *to = epca_rows_text(rows, layout->to),
               *weight;
    if (*from && !*to && !*epca_rows_text(rows, layout->weight))
        return read_node(self, layout->from, true, &u);
    if (!*from || !*to || *to == '{')
        return EPCA_ROWS_REFUSE(rows, "an end of this edge is missing");
    EPCA_TRY(check_ends(self, from, to));
    EPCA_TRY(read_node(self, layout->from, false, &u));
    EPCA_TRY(read_node(self, layout->to, false, &v));
    EPCA_TRY(read_weight(self, &weight));
    return epca_draft_add_edge(self->draft, u, v, weight, &rows->lines.place);
}

static bool are_alike(const epca_rows *a, const epca_rows *b) {
    for (size_t column = 0; column < EPCA_MAX(a->fields.count, b->fields.count); column++)
        if (strcmp(epca_rows_text(a, column), epca_rows_text(b, column)) != 0) return false;
    return true;
}

/* What stands above the header is a title. Files that were joined repeat the header. */
static epca_status read_rows(reader *self) {
    epca_rows header = epca_rows_fork(&self->rows);
    if (self->layout.header_line && epca_rows_next_wide(&header)) self->rows.lines = header.lines;
    epca_status status = header.status;
    while (status == EPCA_OK && epca_rows_next(&self->rows))
        if (!are_alike(&self->rows, &header)) status = read_row(self);
    epca_rows_free(&header);
    return status != EPCA_OK ? status : self->rows.status;
}

/* With a separator that is not known, every edge would pass for a node on its own. */
static epca_status check_has_edges(const reader *self) {
    if (self->draft->edges.count > 0 || !self->joined_line) return EPCA_OK;
    epca_place place = {self->rows.lines.place.source, self->joined_line};
    return EPCA_REFUSE_AT(
        self->rows.error, &place,
        "no line has two nodes; separate them by a plain space, a tab, a comma or "
        "a semicolon, or if this is one name, put it in quotes");
}

epca_status epca_read_edge_list(const epca_file_text *file, epca_draft *draft) {
    reader self = {.draft = draft};
    epca_status status = epca_rows_open(&self.rows, file, draft->error);
    if (status == EPCA_OK) status = epca_edge_layout_find(&self.rows, &self.layout);
    if (status == EPCA_OK) status = read_rows(&self);
    if (status == EPCA_OK) status = check_has_edges(&self);
    epca_rows_free(&self.rows);
    free(self.weight.items);
    return status;
}
