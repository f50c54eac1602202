/* The processes that mpirun has started. All work, but only rank 0 writes and speaks. */
#ifndef CLI_CLUSTER_H
#define CLI_CLUSTER_H

#include <epca.h>

/* Does nothing unless a launcher has started several processes. */
epca_status cluster_join(epca_error *error);

/* Whether mpirun or its like started this process, even alone. */
bool cluster_has_launcher(void);

/* NULL for a process that is alone. */
const epca_cluster *cluster_of_process(void);

/* Whether this is one of the other ranks. */
bool cluster_is_follower(void);

/* Gives every rank the seed of rank 0. */
epca_status cluster_share_seed(uint64_t *seed, epca_error *error);

/* Returns the status to exit with. A follower fails only for a cause that rank 0 did not meet. */
epca_status cluster_leave(epca_status status);

#endif
