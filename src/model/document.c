#include "model/document.h"

#include "base/names.h"
#include "model/lines.h"

enum { MOST_NESTING = 32 };

/* libyaml goes through the earlier anchors at each anchor and alias. */
static const uint64_t MOST_ANCHOR_VISITS = UINT64_C(1) << 32;

typedef struct {
    int nesting, flow_nesting;
    uint64_t anchors, anchor_visits;
} token_tally;

/* ---- Loading ---- */

static epca_status refuse_syntax(const epca_document *self, const yaml_parser_t *parser,
                                 const char *text, size_t length) {
    if (parser->error == YAML_MEMORY_ERROR) return EPCA_NO_MEMORY(self->error);
    epca_place place = {self->source, parser->problem_mark.line + 1};
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset && i < length; i++)
            place.line += text[i] == '\n';
        return EPCA_REFUSE_AT(self->error, &place, "%s; save the file as UTF-8 text",
                              parser->problem);
    }
    const char *line = text, *end = text + length;
    for (size_t number = 1; number < place.line && line < end; line++) number += *line == '\n';
    while (line < end && *line == ' ') line++;
    if (line < end && *line == '\t')
        return EPCA_REFUSE_AT(self->error, &place, "YAML forbids a tab here; indent with spaces");
    epca_error_write(self->error, &place, "not valid YAML: %s", parser->problem);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        epca_error_append(self->error, " %s that starts on line %zu", parser->context,
                          parser->context_mark.line + 1);
    epca_error_append(self->error, "; check the indentation and brackets, and if this is a "
                                   "formula, put it in quotes");
    return EPCA_BAD_INPUT;
}

static bool leaves_bracket_open(const char *text) {
    long depth = 0;
    for (; *text; text++) depth += (*text == '(') - (*text == ')');
    return depth > 0;
}

/* Catches the formulas that YAML accepts, but as something else than was meant. */
static epca_status check_token(const epca_document *self, const yaml_token_t *token,
                               token_tally *tally) {
    epca_place place = {self->source, token->start_mark.line + 1};
    switch (token->type) {
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN: tally->flow_nesting++; break;
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN: tally->flow_nesting -= tally->flow_nesting > 0; break;
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN: tally->nesting++; break;
    case YAML_BLOCK_END_TOKEN: tally->nesting--; break;
    case YAML_ANCHOR_TOKEN:
    case YAML_ALIAS_TOKEN:
        tally->anchor_visits += tally->anchors;
        tally->anchors += token->type == YAML_ANCHOR_TOKEN;
        if (tally->anchor_visits <= MOST_ANCHOR_VISITS) break;
        return EPCA_REFUSE_AT(self->error, &place,
                              "too many YAML anchors and aliases; write the parts out");
    case YAML_TAG_TOKEN:
        if (strcmp((const char *)token->data.tag.handle, "!!") == 0) break;
        return EPCA_REFUSE_AT(self->error, &place,
                              "YAML reads '!' as the start of a tag; put the formula in quotes, "
                              "and write 'not' for negation");
    case YAML_SCALAR_TOKEN:
        if (tally->flow_nesting == 0 || token->data.scalar.style != YAML_PLAIN_SCALAR_STYLE ||
            !leaves_bracket_open((const char *)token->data.scalar.value))
            break;
        return EPCA_REFUSE_AT(self->error, &place,
                              "YAML cut the formula short after '%.80s', because a comma ends an "
                              "item inside [...] or {...}; put the formula in quotes",
                              (const char *)token->data.scalar.value);
    default: break;
    }
    if (tally->nesting + tally->flow_nesting <= MOST_NESTING) return EPCA_OK;
    return EPCA_REFUSE_AT(self->error, &place, "YAML may nest %d deep at most", MOST_NESTING);
}

static epca_status check_tokens(epca_document *self, yaml_parser_t *parser) {
    token_tally tally = {0};
    epca_status status = EPCA_OK;
    yaml_token_t token;
    while (status == EPCA_OK && yaml_parser_scan(parser, &token) && token.type != YAML_NO_TOKEN) {
        status = check_token(self, &token, &tally);
        yaml_token_delete(&token);
    }
    return status;
}

static epca_status load_only_document(epca_document *self, yaml_parser_t *parser) {
    yaml_document_t second;
    if (!yaml_parser_load(parser, &self->yaml)) return EPCA_BAD_INPUT;
    epca_status status = EPCA_BAD_INPUT;
    if (yaml_parser_load(parser, &second)) {
        const yaml_node_t *extra = yaml_document_get_root_node(&second);
        status = epca_document_is_blank(extra)
                     ? EPCA_OK
                     : EPCA_DOCUMENT_REFUSE(self, extra, "a file may hold only one model");
        yaml_document_delete(&second);
    }
    if (status != EPCA_OK) yaml_document_delete(&self->yaml);
    return status;
}

static epca_status run_pass(epca_document *self, const char *text, size_t length,
                            epca_status (*pass)(epca_document *, yaml_parser_t *)) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return EPCA_NO_MEMORY(self->error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    epca_status status = pass(self, &parser);
    if (parser.error) status = refuse_syntax(self, &parser, text, length);
    yaml_parser_delete(&parser);
    return status;
}

epca_status epca_document_load(epca_document *self, const char *text, size_t length) {
    EPCA_TRY(run_pass(self, text, length, check_tokens));
    return run_pass(self, text, length, load_only_document);
}

void epca_document_blame_paste(const epca_document *self, const char *text, size_t length) {
    static const struct {
        const char *opening, *advice;
    } MARKS[] = {
        {"```", "this is a Markdown fence; keep only the lines between the fences"},
        {"\xc2\xa0",
         "this line is indented with no-break spaces, as on a web page; use plain ones"},
    };
    epca_lines lines;
    if (epca_lines_open(&lines, &(epca_file_text){text, length, self->source}, NULL)) return;
    for (const char *line; epca_lines_next(&lines, "#", &line, &length);)
        for (size_t i = 0; i < EPCA_LENGTH(MARKS); i++) {
            size_t size = strlen(MARKS[i].opening);
            if (length < size || memcmp(line, MARKS[i].opening, size) != 0) continue;
            epca_error_write(self->error, &lines.place, "%s", MARKS[i].advice);
            return;
        }
}

/* ---- Nodes ---- */

epca_place epca_document_place(const epca_document *self, const yaml_node_t *node) {
    return (epca_place){self->source, node ? node->start_mark.line + 1 : 1};
}

size_t epca_document_length(const yaml_node_t *node) {
    if (epca_document_is_blank(node)) return 0;
    if (node->type == YAML_SEQUENCE_NODE)
        return (size_t)(node->data.sequence.items.top - node->data.sequence.items.start);
    if (node->type == YAML_MAPPING_NODE)
        return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    return 1;
}

static const yaml_node_t *node_at(const epca_document *self, int number) {
    return &self->yaml.nodes.start[number - 1];
}

const yaml_node_t *epca_document_item(const epca_document *self, const yaml_node_t *node,
                                      size_t index) {
    if (node->type == YAML_SCALAR_NODE) return node;
    return node_at(self, node->type == YAML_SEQUENCE_NODE
                             ? node->data.sequence.items.start[index]
                             : node->data.mapping.pairs.start[index].value);
}

const yaml_node_t *epca_document_key(const epca_document *self, const yaml_node_t *mapping,
                                     size_t index) {
    return node_at(self, mapping->data.mapping.pairs.start[index].key);
}

bool epca_document_is_blank(const yaml_node_t *node) {
    return !node || (node->type == YAML_SCALAR_NODE && node->data.scalar.length == 0);
}

epca_status epca_document_text(const epca_document *self, const yaml_node_t *node, const char *what,
                               const char **text) {
    if (node->type != YAML_SCALAR_NODE)
        return EPCA_DOCUMENT_REFUSE(self, node,
                                    "expected %s, but YAML reads this as a %s; if it is meant as "
                                    "text, put it in quotes",
                                    what, node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
    *text = (const char *)node->data.scalar.value;
    if (strlen(*text) == node->data.scalar.length) return EPCA_OK;
    return EPCA_DOCUMENT_REFUSE(self, node, "%s cannot hold a null character", what);
}

epca_status epca_document_name(const epca_document *self, const yaml_node_t *node, const char *what,
                               const char **name) {
    EPCA_TRY(epca_document_text(self, node, what, name));
    if (!**name) return EPCA_DOCUMENT_REFUSE(self, node, "expected %s", what);
    for (const char *c = *name; *c; c++)
        if ((unsigned char)*c < ' ')
            return EPCA_DOCUMENT_REFUSE(self, node, "%s cannot hold a control character", what);
    return EPCA_OK;
}

epca_status epca_document_formula(const epca_document *self, const yaml_node_t *node,
                                  const epca_formula **formula) {
    const char *text;
    EPCA_TRY(epca_document_text(self, node, "a formula", &text));
    if (!*text)
        return EPCA_DOCUMENT_REFUSE(self, node,
                                    "expected a formula; if YAML took it for a comment or an "
                                    "anchor, put it in quotes");
    return epca_formula_parse(text, epca_document_place(self, node), self->arena, formula,
                              self->error);
}

static epca_status find_field(const epca_document *self, const yaml_node_t *key,
                              const char *const *keys, size_t *field) {
    const char *name;
    EPCA_TRY(epca_document_name(self, key, "a key", &name));
    if (strcmp(name, "neighbours") == 0) name = "neighbors";
    epca_suggestion suggestion = {.typed = name};
    for (*field = 0; keys[*field]; ++*field) {
        if (strcmp(name, keys[*field]) == 0) return EPCA_OK;
        epca_suggestion_offer(&suggestion, keys[*field]);
    }
    (void)EPCA_DOCUMENT_REFUSE(self, key, "unknown key '%.80s'", name);
    if (*name >= '0' && *name <= '9')
        epca_error_append(self->error, "; decimals take a point, not a comma");
    epca_suggestion_append(&suggestion, self->error);
    for (size_t i = 0; keys[i] && !suggestion.nearest; i++)
        epca_error_append(self->error, "%s%s", i ? ", " : "; the keys here are ", keys[i]);
    return EPCA_BAD_INPUT;
}

epca_status epca_document_fields(const epca_document *self, const yaml_node_t *mapping,
                                 const char *what, const char *const *keys,
                                 const yaml_node_t **values) {
    for (size_t field = 0; keys[field]; field++) values[field] = NULL;
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return EPCA_DOCUMENT_REFUSE(self, mapping, "expected %s, with keys such as '%s: ...'", what,
                                    keys[0]);
    for (size_t i = 0, field; i < epca_document_length(mapping); i++) {
        const yaml_node_t *key = epca_document_key(self, mapping, i);
        EPCA_TRY(find_field(self, key, keys, &field));
        if (values[field])
            return EPCA_DOCUMENT_REFUSE(self, key, "duplicate key '%s'", keys[field]);
        values[field] = epca_document_item(self, mapping, i);
    }
    return EPCA_OK;
}
