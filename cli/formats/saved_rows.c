#include "formats/saved_rows.h"

#include "support/message.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { BLOCK_BYTES = 1 << 16, LONGEST_FIELD = 1 << 12 };

typedef struct {
    saved_row_taker *take;
    void *context;
    saved_row row;
    char *text; /* of the row's fields */
    size_t length, capacity;
    int last_ending;
    epca_status status;
} splitter;

/* ---- The separator ---- */

/* Spreadsheets in many countries write semicolons, and their cells are pasted with tabs. A tab
 * beside another separator, or at the line's end, only pads a field. */
static char separator_of(const char *line) {
    bool is_quoted = false, has_semicolon = false;
    char before = ',';
    for (const char *at = line; !strchr("\r\n", *at); at++) {
        is_quoted ^= *at == '"';
        if (is_quoted) continue;
        if (*at == '\t' && !strchr(",;", before) && !strchr(",;\r\n", at[strspn(at, " \t")]))
            return '\t';
        has_semicolon |= *at == ';';
        if (*at != ' ' && *at != '\t') before = *at;
    }
    return has_semicolon ? ';' : ',';
}

/* The first lines may be titles, and the block's last may be cut off. */
static const char *typical_line(const char *block) {
    const char *line = block;
    for (const char *at = block; *at && at - block < BLOCK_BYTES / 2; at += strcspn(at, "\r\n")) {
        at += strspn(at, " \t\r\n");
        if (*at) line = at;
    }
    return line;
}

/* Skips a byte-order mark and Excel's hint, a line such as "sep=;". */
static const char *begin(struct csv_parser *parser, const char *block) {
    const size_t hint_length = strlen("sep=;");
    if (strncmp(block, "\xef\xbb\xbf", 3) == 0) block += 3;
    bool has_hint = strcspn(block, "\r\n") == hint_length && strncasecmp(block, "sep=", 4) == 0;
    csv_set_delim(parser, has_hint ? block[hint_length - 1] : separator_of(typical_line(block)));
    return has_hint ? block + hint_length : block;
}

/* ---- Rows ---- */

static void on_field(void *text, size_t length, void *context) {
    splitter *self = context;
    if (self->length + length >= self->capacity) {
        self->capacity = 2 * (self->length + length + 1);
        self->text = realloc(self->text, self->capacity);
        if (!self->text) die("out of memory");
    }
    memcpy(self->text + self->length, text, length);
    self->length += length;
    self->text[self->length++] = '\0';
    self->row.width++;
    if (length > 0) self->row.count = self->row.width;
}

static void on_row(int ending, void *context) {
    splitter *self = context;
    self->row.first = self->text;
    if (self->status == EPCA_OK && self->row.count > 0)
        self->status = self->take(&self->row, self->context);
    bool is_half_an_ending = ending == '\n' && self->last_ending == '\r' && self->row.width == 0;
    self->row = (saved_row){.line = self->row.line + !is_half_an_ending};
    self->last_ending = ending;
    self->length = 0;
}

static epca_status split(splitter *self, struct csv_parser *parser, FILE *file, const char *path,
                         epca_error *error) {
    char block[BLOCK_BYTES + 1];
    for (size_t size, blocks = 0; (size = fread(block, 1, BLOCK_BYTES, file)) > 0; blocks++) {
        if (memchr(block, '\0', size))
            return fail(error, EPCA_BAD_INPUT, "%s is not UTF-8 text; save it as CSV in UTF-8",
                        path);
        block[size] = '\0';
        const char *text = blocks == 0 ? begin(parser, block) : block;
        size -= (size_t)(text - block);
        if (csv_parse(parser, text, size, on_field, on_row, self) < size) die("out of memory");
        TRY(self->status);
        if (csv_get_buffer_size(parser) > LONGEST_FIELD)
            return fail(
                error, EPCA_BAD_INPUT,
                "%s:%zu: a field is past the limit of %d bytes; separate the states by commas",
                path, self->row.line, LONGEST_FIELD);
    }
    if (ferror(file))
        return fail(error, EPCA_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    csv_fini(parser, on_field, on_row, self);
    return self->status;
}

epca_status saved_read_rows(FILE *file, const char *path, saved_row_taker *take, void *context,
                            epca_error *error) {
    struct csv_parser parser;
    splitter self = {take, context, .row.line = 1};
    csv_init(&parser, CSV_REPALL_NL);
    epca_status status = split(&self, &parser, file, path, error);
    csv_free(&parser);
    free(self.text);
    return status;
}
