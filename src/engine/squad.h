/* Shares out the items of a loop that may last only microseconds, and that comes round again.
 *
 * Each member begins with the same items every time, which are then still in its cache, and goes on
 * to those that others have left. Between loops the helpers spin for a while before they sleep. */
#ifndef EPCA_ENGINE_SQUAD_H
#define EPCA_ENGINE_SQUAD_H

#include "base/error.h"

typedef struct epca_squad epca_squad;
typedef void epca_item_task(void *context, unsigned member, size_t item);

/* The size counts the caller, who is member 0. */
epca_status epca_squad_new(unsigned size, epca_squad **squad, epca_error *error);
void epca_squad_free(epca_squad *self);

/* Returns when every item is done, without waiting for helpers that took none. */
void epca_squad_share(epca_squad *self, size_t item_count, epca_item_task *task, void *context);

#endif
