/* Shares independent pieces of work among threads, and heeds the job's watch between rounds. */
#ifndef EPCA_SOLVE_CREW_H
#define EPCA_SOLVE_CREW_H

#include "engine/team.h"
#include "sampler/watch.h"

typedef struct {
    unsigned size;
    epca_watch *watch; /* may be NULL, unless steps are reported */
    epca_team *team;   /* started when there is first enough work */
} epca_crew;

typedef void epca_chore(void *context, size_t piece, unsigned member);

/* Does `count` pieces, each of about `operations` arithmetic operations. */
epca_status epca_crew_share(epca_crew *self, size_t count, size_t operations, epca_chore *chore,
                            void *context, epca_error *error);

/* Reports progress if that is due, and tells whether the job may go on. */
epca_status epca_crew_check(epca_crew *self, epca_error *error);

/* Names what progress reports are about. `steps` is 0 if their number is not known. */
void epca_crew_begin(epca_crew *self, const char *task, uint64_t steps);
epca_status epca_crew_end_step(epca_crew *self, epca_error *error);

static inline void epca_crew_free(epca_crew *self) {
    epca_team_free(self->team);
}

#endif
