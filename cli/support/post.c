#include "support/post.h"

#ifdef EPCA_HAS_MPI

#include "support/allocate.h"
#include "support/interrupt.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 50 };

typedef struct letter {
    struct letter *next;
    unsigned rank;
    size_t size;
    char bytes[];
} letter;

static letter *inbox, **inbox_end = &inbox, *opened;

bool post_start(unsigned *rank, unsigned *size) {
    int provided, own, count;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    *rank = (unsigned)own;
    *size = (unsigned)count;
    return true;
}

void post_stop(void) {
    free(opened);
    MPI_Finalize();
}

static void fetch(void) {
    int has_come = 0, size;
    MPI_Status status;
    /* A probe that finds nothing may itself bring a message in. */
    for (int tries = 0; tries < 2 && !has_come; tries++)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    if (!has_come) return;
    MPI_Get_count(&status, MPI_BYTE, &size);
    letter *new = allocate(1, sizeof *new + (size_t)size);
    *new = (letter){NULL, (unsigned)status.MPI_SOURCE, (size_t)size};
    MPI_Recv(new->bytes, size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *inbox_end = new;
    inbox_end = &new->next;
}

/* Two ranks may be sending to each other, so each receives while it waits. */
bool post_send(unsigned rank, const void *bytes, size_t size) {
    if (size > INT_MAX) return false;
    MPI_Request request;
    MPI_Isend(bytes, (int)size, MPI_BYTE, (int)rank, 0, MPI_COMM_WORLD, &request);
    int is_sent;
    while (MPI_Test(&request, &is_sent, MPI_STATUS_IGNORE), !is_sent && !interrupt_pending()) {
        fetch();
        usleep(NAP_MICROSECONDS);
    }
    return is_sent; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): a test completes it too */
}

bool post_receive(unsigned *rank, const void **bytes, size_t *size) {
    if (!inbox) fetch();
    if (!inbox) return false;
    free(opened);
    opened = inbox;
    inbox = opened->next;
    if (!inbox) inbox_end = &inbox;
    *rank = opened->rank, *bytes = opened->bytes, *size = opened->size;
    return true;
}

#else

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool post_start(unsigned *rank, unsigned *size) {
    return false;
}

void post_stop(void) {}

bool post_send(unsigned rank, const void *bytes, size_t size) {
    return false;
}

bool post_receive(unsigned *rank, const void **bytes, size_t *size) {
    return false;
}

#endif
