/* Rectangles of cells, always on three axes. */
#ifndef EPCA_DOMAIN_REGION_H
#define EPCA_DOMAIN_REGION_H

#include "model/model.h"

enum { EPCA_LAST_AXIS = EPCA_MAX_DIMENSION - 1 };

#define EPCA_MAX_COORDINATE ((int64_t)1 << 40)
#define EPCA_MAX_CELLS 0x1p34

static inline epca_point epca_point_add(epca_point a, epca_point b) {
    return (epca_point){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline int64_t epca_point_dot(epca_point a, epca_point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

/* Both ends are included. */
typedef struct {
    epca_point low, high;
} epca_bounds;

/* Checks a user's region, which messages call `what`, against the model's dimension. */
epca_status epca_bounds_from_region(const epca_region *region, int dimension, const char *what,
                                    epca_bounds *bounds, epca_error *error);
epca_region epca_bounds_to_region(const epca_bounds *self, int dimension);

static inline int64_t epca_bounds_side(const epca_bounds *self, int axis) {
    return self->high.at[axis] - self->low.at[axis] + 1;
}

/* The number of cells, in a type that cannot overflow. */
double epca_bounds_volume(const epca_bounds *self);

bool epca_bounds_contain(const epca_bounds *self, const epca_bounds *inner);
void epca_bounds_include(epca_bounds *self, epca_point point);

/* Moves each end by `times` the same end of `reach`. */
epca_bounds epca_bounds_grow(const epca_bounds *self, const epca_bounds *reach, int64_t times);

/* Rows run along the last axis. */
static inline size_t epca_bounds_row_count(const epca_bounds *self) {
    return (size_t)(epca_bounds_side(self, 0) * epca_bounds_side(self, 1));
}

epca_point epca_bounds_row_start(const epca_bounds *self, size_t row);

/* The position of a cell among all, with the last axis running fastest. */
static inline size_t epca_bounds_index(const epca_bounds *self, epca_point point) {
    int64_t index = 0;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        index = index * epca_bounds_side(self, axis) + point.at[axis] - self->low.at[axis];
    return (size_t)index;
}

/* The cell at that position. */
static inline epca_point epca_bounds_point(const epca_bounds *self, size_t index) {
    size_t length = (size_t)epca_bounds_side(self, EPCA_LAST_AXIS);
    epca_point point = epca_bounds_row_start(self, index / length);
    point.at[EPCA_LAST_AXIS] += (int64_t)(index % length);
    return point;
}

/* The cell of the torus `self` that a point stands for. */
epca_point epca_bounds_wrap(const epca_bounds *self, epca_point point);

/* One period of a torus, from this corner. */
static inline epca_bounds epca_period_from(const epca_bounds *torus, epca_point low) {
    epca_bounds period = {low, low};
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        period.high.at[axis] += epca_bounds_side(torus, axis) - 1;
    return period;
}

/* Consecutive cells along the last axis. On a torus they may wrap. */
typedef struct {
    epca_point start;
    size_t length;
} epca_run;

static inline epca_bounds epca_run_bounds(epca_run run) {
    return (epca_bounds){run.start,
                         epca_point_add(run.start, (epca_point){{0, 0, (int64_t)run.length - 1}})};
}

/* The cells of the torus that the run stands for, as far as it goes before it wraps. */
static inline epca_run epca_run_wrap(const epca_bounds *torus, epca_run run) {
    run.start = epca_bounds_wrap(torus, run.start);
    size_t room = (size_t)(torus->high.at[EPCA_LAST_AXIS] - run.start.at[EPCA_LAST_AXIS] + 1);
    return (epca_run){run.start, EPCA_MIN(run.length, room)};
}

/* The part that lies within `other`; false if there is none. */
bool epca_bounds_clip(epca_bounds *self, const epca_bounds *other);

#endif
