/* What --help prints. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "commands/command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void help_print_overview(FILE *stream, const command *const *commands);

void help_print_command(const command *self);

#endif
