/* The commands. Each is a file of this folder and a row of the table in main.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "arguments.h"

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *details;
    const char *examples;
    unsigned option_groups;
    option_set options_left_out; /* of those groups */
    epca_status (*run)(const arguments *args, epca_error *error);
} command;

static inline option_set command_options(const command *self) {
    return options_in(self->option_groups) & ~self->options_left_out;
}

extern const command sample_command, estimate_command, solve_command, check_command,
    simulate_command, envelope_command, models_command;

#endif
