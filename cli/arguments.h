/* The words after the command's name, sorted by option. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "options.h"

#include <epca.h>

typedef struct {
    const char **items;
    size_t count;
} text_list;

typedef struct {
    const char *operand;           /* NULL if there is none */
    text_list given[OPTION_COUNT]; /* a flag's value is "" */
} arguments;

/* argv[0] is the command's name. Free `self` even if this fails. */
epca_status arguments_parse(int argc, char **argv, option_set options, arguments *self,
                            epca_error *error);

void arguments_free(arguments *self);

/* NULL if the option was not given. */
const char *arguments_text(const arguments *self, option_id id);

/* Leaves `value` as it is if the option was not given. */
epca_status arguments_whole(const arguments *self, option_id id, uint64_t least, uint64_t greatest,
                            uint64_t *value, epca_error *error);

/* Fails with "OPTION needs `wanted`, not 'VALUE'". */
epca_status arguments_reject(const arguments *self, option_id id, const char *wanted,
                             epca_error *error);

#endif
