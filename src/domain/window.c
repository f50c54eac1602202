#include "domain/window.h"

bool epca_window_fits(const epca_system *system, const epca_bounds *bounds) {
    if (system->shape != EPCA_ON_TORUS)
        return system->shape == EPCA_ON_LATTICE || epca_bounds_contain(&system->padded, bounds);
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        if (epca_bounds_side(bounds, axis) > epca_bounds_side(&system->cells, axis)) return false;
    return true;
}

epca_status epca_window_bounds(const epca_system *system, const epca_region *region,
                               epca_bounds *bounds, epca_error *error) {
    *bounds = system->cells;
    if (region->dimension == 0) return EPCA_OK;
    EPCA_TRY(epca_bounds_from_region(region, system->dimension, "window", bounds, error));
    if (epca_window_fits(system, bounds)) return EPCA_OK;
    return EPCA_REFUSE(error, system->shape == EPCA_ON_TORUS
                                  ? "the window is larger than the domain"
                                  : "the window reaches outside the domain");
}

epca_status epca_window_add(epca_window *self, const epca_bounds *bounds, epca_error *error) {
    size_t rows = epca_bounds_row_count(bounds),
           length = (size_t)epca_bounds_side(bounds, EPCA_LAST_AXIS);
    if (!EPCA_RESERVE(&self->runs, self->runs.count + rows)) return EPCA_NO_MEMORY(error);
    for (size_t row = 0; row < rows; row++)
        self->runs.items[self->runs.count++] =
            (epca_run){epca_bounds_row_start(bounds, row), length};
    if (self->cell_count == 0) self->hull = *bounds;
    epca_bounds_include(&self->hull, bounds->low);
    epca_bounds_include(&self->hull, bounds->high);
    self->cell_count += rows * length;
    return EPCA_OK;
}
