/* Puts off Ctrl-C and its kin until the command has cleaned up. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* Call this before making anything that must not be left behind. */
void interrupt_defer(void);

bool interrupt_pending(void);

/* Dies of the pending signal, if there is one, so that a shell's loop stops too. */
void interrupt_deliver(void);

#endif
