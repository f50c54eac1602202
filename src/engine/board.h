/* The bit planes of several samples at one time.
 *
 * Each cell has one bit for each of `lanes` samples, and bit `cell * lanes + lane` of a plane is
 * that cell in that sample. So with hundreds of lanes a vector runs across samples, with one it
 * runs across space, and either way a neighbour is a constant number of bits away.
 *
 * A board holds a whole finite domain, or a cone. A cone's frame moves with its lowest corner, so
 * that it shrinks in place as the depth falls.
 */
#ifndef EPCA_ENGINE_BOARD_H
#define EPCA_ENGINE_BOARD_H

#include "domain/cone.h"
#include "engine/worker.h"

enum { EPCA_MAX_LANES = 4096 };

typedef struct {
    epca_point start;
    size_t cell, length;
} epca_row;

typedef struct {
    size_t line, line_count;
    uint32_t kind, group; /* a lattice has one group */
} epca_slice;

/* Consecutive slices, and their lines in all. */
typedef struct {
    size_t first, count, line_count;
    double work;
} epca_stint;

typedef struct {
    const epca_system *system;
    const epca_cone *cone; /* NULL for the whole domain */
    uint64_t depth;        /* of a cone */
    size_t lanes;          /* from epca_lanes_for */
    epca_tracking tracking;
    epca_bound bound;
    bool wants_first_lane_only; /* so that the others may be left meaningless */
    double most_listed_bits;    /* for configurations, where not all can be listed */
} epca_board_spec;

typedef struct epca_board {
    epca_board_spec spec;
    const epca_format *format;
    uint64_t age;      /* the steps that it has taken, or since it forgot */
    epca_bounds frame; /* the cells that have a place on a lattice's board */
    size_t plane_count, plane_bytes;
    uint8_t *memory, *now, *next;
    EPCA_ARRAY(epca_row) rows;     /* the cells that a step makes, or has just made */
    EPCA_ARRAY(epca_slice) slices; /* the lines that cover them */
    epca_stint whole;              /* those slices */
    ptrdiff_t *reads;       /* on a lattice: in bits, from a cell to each input of its program */
    ptrdiff_t *block_reads; /* and to each of the second pass */
    /* Listed cells are stored group by group. Each group's sources are by input, then by member. */
    uint32_t *places, *sources;
    size_t *first_sources;

    /* A sweep writes `next` only as a draft, and copies from it the cells whose turn it is. */
    size_t turn;
    epca_stint *turns; /* NULL for a cone */
    uint8_t *masks;    /* on a lattice, a plane for each turn */
    uint8_t *throws;   /* on a lattice; every turn reads those of the whole step */

    /* The key to the later digits of this step's uniform numbers and, for reckoned nodes if there
     * may be members, the first digits. */
    uint64_t key[2];
    uint32_t *uniforms;
    EPCA_ARRAY(epca_row) boundary;
    size_t boundary_lines;
    uint8_t *boundary_planes;
    struct epca_board *members; /* once its configurations are listed */
} epca_board;

/* The number of lanes that holds this many samples: 1, or a power of two from 8 on. */
size_t epca_lanes_for(const epca_system *system, size_t samples);

/* The memory that a board would take. */
double epca_board_bytes(const epca_board_spec *spec);

/* Every cell starts unknown. Free the board whatever the status. */
epca_status epca_board_init(epca_board *self, const epca_board_spec *spec, epca_error *error);
void epca_board_free(epca_board *self);

/* Gives the board at least this many members, in the same frame. They replace any others, but keep
 * their age.
 */
epca_status epca_board_add_members(epca_board *self, size_t count, epca_error *error);

/* Makes every cell but the pinned ones unknown again. A trajectory goes on. */
void epca_board_forget(epca_board *self);

/* Moves a cone's rows and slices some steps towards the present. */
void epca_board_shrink(epca_board *self, uint64_t steps);

/* A cone, which must already have shrunk by this step, gets the rows of the turn. */
void epca_board_begin_turn(epca_board *self, size_t turn);

/* The cells of a lattice that move in this turn of a sweep. */
static inline uint8_t *epca_board_mask(const epca_board *self, size_t turn) {
    return self->masks + turn * self->plane_bytes;
}

/* The slices that have cells whose turn it is. */
static inline const epca_stint *epca_board_stint(const epca_board *self) {
    return self->turns ? &self->turns[self->turn] : &self->whole;
}

static inline const epca_program *epca_board_update(const epca_board *self, size_t kind) {
    return &self->spec.system->kinds.items[kind].updates[self->spec.bound][self->spec.tracking];
}

static inline size_t epca_board_die_number(const epca_board *self, size_t kind) {
    return epca_die_number(self->spec.system, kind, self->spec.bound);
}

static inline const epca_die *epca_board_die(const epca_board *self, size_t kind) {
    return epca_die_at(self->spec.system, epca_board_die_number(self, kind));
}

/* Without gates unless the bound is of blocks. */
static inline const epca_program *epca_board_block_update(const epca_board *self) {
    return &self->spec.system->block_updates[self->spec.bound];
}

static inline uint8_t *epca_board_plane(const epca_board *self, size_t plane) {
    return self->now + plane * self->plane_bytes;
}

/* Takes from the front of a run the cells that lie together on the board. */
epca_row epca_board_take(const epca_board *self, epca_run *run);

#endif
