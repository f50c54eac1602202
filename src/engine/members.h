/* Algorithms 1 and 2: a board's bound as the list of all the configurations that it could hold.
 *
 * The members lie side by side in the lanes of a second board, where lane `member * lanes + lane`
 * sees the throws of the host's `lane`. They soon meet, and now and then each lane drops its
 * copies.
 *
 * Where there are too many configurations, the host's envelope runs alone until those that it
 * allows are few enough to list. That depends on all the lanes together, and a list is handed over
 * whole, so such a board holds one sample.
 */
#ifndef EPCA_ENGINE_MEMBERS_H
#define EPCA_ENGINE_MEMBERS_H

#include "engine/board.h"

enum { EPCA_MOST_HOST_LANES = 64 };

/* The members have a plane for each binary digit of a state. A cell has this many words in each,
 * and a word holds one member or more. */
static inline size_t epca_member_width(const epca_board *members) {
    return members->spec.lanes / 64;
}

static inline uint64_t *epca_member_words(const epca_board *members, size_t plane, size_t cell) {
    return (uint64_t *)epca_board_plane(members, plane) + cell * epca_member_width(members);
}

/* Every member in the word gets the bits that any has. */
static inline uint64_t epca_join_members(uint64_t word, size_t lanes) {
    for (size_t by = lanes; by < 64; by *= 2) word |= word << by | word >> (64 - by);
    return word;
}

/* Before a step: lists the members if there are none yet, and they fit. */
epca_status epca_members_list(epca_board *host, epca_error *error);

/* Gives a slice of the members their host's throws, in strips as a worker's die would. */
void epca_members_copy_throws(const epca_board *host, const epca_slice *slice, size_t plane_count,
                              uint8_t *strips);

/* Pins them and wraps their torus, or gives them the host's boundary. */
void epca_members_fill_margins(epca_board *host);

/* Takes from the host's cells the states that no member has there. */
void epca_members_project(epca_board *host);

#endif
