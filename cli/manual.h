/* The man page, from the same texts as --help. */
#ifndef CLI_MANUAL_H
#define CLI_MANUAL_H

#include "commands/command.h"

void manual_print(const command *const *commands);

#endif
