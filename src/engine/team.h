/* Threads that run one task together, again and again. */
#ifndef EPCA_ENGINE_TEAM_H
#define EPCA_ENGINE_TEAM_H

#include "base/error.h"

typedef struct epca_team epca_team;
typedef void epca_task(void *context, unsigned member);

/* Refuses more threads than the limit. */
epca_status epca_check_threads(unsigned wanted, epca_error *error);

/* For 0, as many as there are usable cores. */
unsigned epca_thread_count(unsigned wanted);

epca_status epca_team_new(unsigned size, epca_team **team, epca_error *error);

/* Sets every member going, and returns at once. Wait before starting or freeing again. */
void epca_team_start(epca_team *self, epca_task *task, void *context);
void epca_team_wait(epca_team *self);

void epca_team_free(epca_team *self);

#endif
