/* Messages between processes, over MPI. Only the main thread may use them. */
#ifndef CLI_POST_H
#define CLI_POST_H

#include <stdbool.h>
#include <stddef.h>

/* False in a build without MPI. */
bool post_start(unsigned *rank, unsigned *size);
void post_stop(void);

/* Waits until the message is on its way. False if it is too long, or the command is interrupted. */
bool post_send(unsigned rank, const void *bytes, size_t size);

/* Never waits. The bytes last until the next call. */
bool post_receive(unsigned *rank, const void **bytes, size_t *size);

#endif
