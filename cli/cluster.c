#include "cluster.h"

#include "support/interrupt.h"
#include "support/message.h"
#include "support/output.h"
#include "support/post.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 1000, NAPS_FOR_RANK_0 = 5000 };

static epca_cluster ranks = {.size = 1};
static unsigned farewells; /* empty messages received */

static bool send_message(void *context, unsigned rank, const void *bytes, size_t size) {
    (void)context;
    /* An interrupted run goes on to save, and does not need the message to arrive. */
    return post_send(rank, bytes, size) || interrupt_pending();
}

static bool receive_message(void *context, unsigned *rank, const void **bytes, size_t *size) {
    (void)context;
    bool has_come = post_receive(rank, bytes, size);
    farewells += has_come && *size == 0;
    return has_come;
}

bool cluster_has_launcher(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK");
}

static bool is_launched(void) {
    const char *setting = getenv("EPCA_MPI"), *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (setting && strcmp(setting, "off") == 0) return false;
    if (!size) size = getenv("PMI_SIZE");
    return size ? strcmp(size, "1") != 0 : cluster_has_launcher();
}

epca_status cluster_join(epca_error *error) {
    if (!is_launched()) return EPCA_OK;
    ranks = (epca_cluster){0, 1, send_message, receive_message, NULL};
    if (!post_start(&ranks.rank, &ranks.size))
        return fail(
            error, EPCA_BAD_INPUT,
            "this epca was built without MPI, so its processes cannot share a job. Install "
            "libopenmpi-dev and build it again, or set EPCA_MPI=off to run each on its own.");
    if (cluster_is_follower()) output_discard_all();
    silence_notes(cluster_is_follower());
    return EPCA_OK;
}

const epca_cluster *cluster_of_process(void) {
    return ranks.size > 1 ? &ranks : NULL;
}

bool cluster_is_follower(void) {
    return ranks.rank > 0;
}

/* The size of the next message, or 0 if none comes in this many naps. */
static size_t await_message(const void **bytes, uint64_t naps) {
    unsigned rank;
    size_t size;
    while (!receive_message(NULL, &rank, bytes, &size)) {
        if (naps-- == 0 || interrupt_pending()) return 0;
        usleep(NAP_MICROSECONDS);
    }
    return size;
}

epca_status cluster_share_seed(uint64_t *seed, epca_error *error) {
    for (unsigned rank = 1; !cluster_is_follower() && rank < ranks.size; rank++)
        post_send(rank, seed, sizeof *seed);
    if (!cluster_is_follower()) return EPCA_OK;
    const void *bytes;
    if (await_message(&bytes, UINT64_MAX) != sizeof *seed)
        return fail(error, EPCA_INTERRUPTED, "rank 0 has stopped");
    memcpy(seed, bytes, sizeof *seed);
    return EPCA_OK;
}

/* Rank 0 says farewell to each of the others, which answers. Nothing is then left in transit. */
epca_status cluster_leave(epca_status status) {
    if (!ranks.send || interrupt_pending()) return status;
    const void *bytes;
    if (cluster_is_follower()) {
        while (!farewells &&
               await_message(&bytes, status == EPCA_OK ? UINT64_MAX : NAPS_FOR_RANK_0) > 0)
            continue;
        silence_notes(false);
        if (!farewells) return status;
        post_send(0, "", 0);
        status = EPCA_OK;
    } else {
        for (unsigned rank = 1; rank < ranks.size; rank++) post_send(rank, "", 0);
        while (farewells + 1 < ranks.size && !interrupt_pending())
            await_message(&bytes, UINT64_MAX);
    }
    if (!interrupt_pending()) post_stop();
    return status;
}
