#include "arguments.h"

#include "support/allocate.h"
#include "support/number.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns for an operand, and for the first option without a letter. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

typedef struct {
    char letters[2 * OPTION_COUNT + 3];
    struct option names[OPTION_COUNT + 1];
} getopt_tables;

static int code_of(option_id id) {
    return option_table[id].letter ? option_table[id].letter : FIRST_LONG_CODE + (int)id;
}

/* OPTION_COUNT if no option has this code. */
static option_id option_of(int code) {
    option_id id = 0;
    while (id < OPTION_COUNT && code_of(id) != code) id++;
    return id;
}

static getopt_tables make_getopt_tables(void) {
    /* '-' lets options follow the operand even under POSIXLY_CORRECT; ':' silences getopt. */
    getopt_tables tables = {.letters = "-:"};
    char *letter = strchr(tables.letters, '\0');
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_spec *option = &option_table[id];
        int takes = option->value ? required_argument : no_argument;
        tables.names[id] = (struct option){option->name, takes, NULL, code_of(id)};
        if (option->letter) *letter++ = option->letter;
        if (option->letter && option->value) *letter++ = ':';
    }
    return tables;
}

static epca_status explain_getopt_failure(char **argv, epca_error *error) {
    option_id id = option_of(optopt);
    if (id < OPTION_COUNT && option_table[id].value)
        return fail(error, EPCA_BAD_INPUT, "%s needs a value: %s", option_label_of(id).text,
                    option_table[id].value);
    if (id < OPTION_COUNT)
        return fail(error, EPCA_BAD_INPUT, "--%s takes no value", option_table[id].name);
    const char letter[] = {'-', (char)optopt, '\0'};
    return fail(error, EPCA_BAD_INPUT, "unknown option '%s'; see 'epca %s --help'",
                optopt ? letter : argv[optind - 1], argv[0]);
}

static epca_status take_operand(arguments *self, const char *word, epca_error *error) {
    if (self->operand)
        return fail(error, EPCA_BAD_INPUT, "unexpected '%s' after the model '%s'%s", word,
                    self->operand, strchr(word, '=') ? "; each parameter needs its own -p" : "");
    self->operand = word;
    return EPCA_OK;
}

static epca_status take_option(arguments *self, option_id id, epca_error *error) {
    const option_spec *option = &option_table[id];
    text_list *given = &self->given[id];
    if (given->count == 0 || option->repeatable)
        given->items[given->count++] = option->value ? optarg : "";
    else if (option->value)
        return fail(error, EPCA_BAD_INPUT, "%s is given twice", option_label_of(id).text);
    return EPCA_OK;
}

epca_status arguments_parse(int argc, char **argv, option_set options, arguments *self,
                            epca_error *error) {
    *self = (arguments){0};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        self->given[id].items = allocate(argc, sizeof(char *));

    getopt_tables tables = make_getopt_tables();
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        option_id id = option_of(code);
        if (code == OPERAND_CODE)
            TRY(take_operand(self, optarg, error));
        else if (id == OPTION_COUNT)
            return explain_getopt_failure(argv, error);
        else if (options & OPTION_BIT(id))
            TRY(take_option(self, id, error));
        else
            return fail(error, EPCA_BAD_INPUT, "%s is not an option of 'epca %s'",
                        option_label_of(id).text, argv[0]);
    }
    /* Whatever follows "--". */
    for (int i = optind; i < argc; i++) TRY(take_operand(self, argv[i], error));
    return EPCA_OK;
}

void arguments_free(arguments *self) {
    for (option_id id = 0; id < OPTION_COUNT; id++) free(self->given[id].items);
}

const char *arguments_text(const arguments *self, option_id id) {
    return self->given[id].count > 0 ? self->given[id].items[0] : NULL;
}

epca_status arguments_whole(const arguments *self, option_id id, uint64_t least, uint64_t greatest,
                            uint64_t *value, epca_error *error) {
    const char *text = arguments_text(self, id);
    if (!text || (number_read_whole(text, value) && least <= *value && *value <= greatest))
        return EPCA_OK;
    char wanted[80];
    snprintf(wanted, sizeof wanted, "a whole number from %" PRIu64 " to %" PRIu64, least, greatest);
    return arguments_reject(self, id, wanted, error);
}

epca_status arguments_reject(const arguments *self, option_id id, const char *wanted,
                             epca_error *error) {
    return fail(error, EPCA_BAD_INPUT, "%s needs %s, not '%s'", option_label_of(id).text, wanted,
                arguments_text(self, id));
}
