/* Allocation that ends the command when memory runs out, and so never returns NULL. */
#ifndef CLI_ALLOCATE_H
#define CLI_ALLOCATE_H

#include "support/message.h"

/* Filled with zeros. */
void *allocate(size_t count, size_t size);

PRINTF_LIKE(1) char *allocate_text(const char *format, ...);

/* Adds "NAME = VALUE" to an allocated list, or the value alone if the name is empty. */
void extend_list(char **list, const char *separator, const char *name, const char *value);

#endif
