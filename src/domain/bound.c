#include "domain/bound.h"

#include "circuit/blocks.h"

#include <math.h>

#define MOST_BLOCK_GATES 0x1p18

static bool is_of_blocks(epca_bound bound) {
    return bound > EPCA_OF_CELLS && bound < EPCA_OF_CONFIGURATIONS;
}

static epca_line_rule line_rule_of(const epca_system *system) {
    const epca_kind *kind = &system->kinds.items[EPCA_INNER_KIND];
    return (epca_line_rule){&kind->coupling, kind->sites.items,
                            system->reach.low.at[EPCA_LAST_AXIS],
                            (size_t)epca_bounds_side(&system->reach, EPCA_LAST_AXIS) - 1};
}

double epca_bound_size(const epca_system *system, epca_bound bound) {
    if (!is_of_blocks(bound)) return 0;
    epca_line_rule rule = line_rule_of(system);
    return epca_blocks_size(&rule, bound + 1);
}

epca_status epca_bound_check(const epca_system *system, epca_bound bound, epca_error *error) {
    if (!is_of_blocks(bound)) return EPCA_OK;
    if (system->dimension != 1 || system->shape == EPCA_ON_LIST)
        return EPCA_REFUSE(error,
                           "this method is for one-dimensional rules, on a ring, a box or Z");
    if (epca_turn_count(system) > 1)
        return EPCA_REFUSE(error,
                           "this method is for synchronous rules; a sweep takes envelope or sets");
    if (system->shape == EPCA_ON_TORUS && epca_bounds_volume(&system->cells) < (double)bound)
        return EPCA_REFUSE(error, "this method needs a ring of at least %d cells", (int)bound);
    if (epca_bound_size(system, bound) <= MOST_BLOCK_GATES) return EPCA_OK;
    return EPCA_REFUSE(
        error,
        "this method would take about %.3g gates a cell, past the limit of %.0f; the "
        "rule has too many states, or neighbours too far apart",
        epca_bound_size(system, bound), MOST_BLOCK_GATES);
}

/* The choice of tables is made once, so that a forward run and its envelope share their noise. */
static epca_status prepare_kind(epca_system *system, epca_kind *kind, epca_bound bound,
                                epca_error *error) {
    const epca_coupling *coupling = &kind->coupling;
    if (epca_may_look_up(bound)) {
        if (kind->lookup.laws) return EPCA_OK;
        if (epca_lookup_pays(coupling, !system->is_for_runs)) {
            system->has_lookups = true;
            return epca_lookup_init(&kind->lookup, coupling, error);
        }
    }
    return kind->die.outcome_count > 0
               ? EPCA_OK
               : epca_die_init(&kind->die, coupling->weights.items, coupling->weights.count, error);
}

static epca_status compile_kind(epca_system *system, size_t index, epca_bound bound,
                                epca_error *error) {
    epca_kind *kind = &system->kinds.items[index];
    epca_update_spec spec = {.coupling = &kind->coupling,
                             .die = &kind->die,
                             .format = system->formats[bound],
                             .is_boundary =
                                 system->shape == EPCA_ON_BOX && index == EPCA_BOUNDARY_KIND};
    for (; spec.tracking < EPCA_TRACKING_COUNT; spec.tracking++) {
        epca_program *update = &kind->updates[bound][spec.tracking];
        EPCA_TRY(epca_is_looked_up(kind, bound)
                     ? epca_compile_query(&kind->lookup, &spec, update,
                                          &kind->queries[bound][spec.tracking], error)
                     : epca_compile_update(&spec, update, error));
    }
    return EPCA_OK;
}

static epca_status choose_format(epca_system *system, epca_bound bound, epca_error *error) {
    epca_format *format = &system->formats[bound];
    if (is_of_blocks(bound)) {
        epca_line_rule rule = line_rule_of(system);
        *format = epca_blocks_format(&rule, bound + 1);
        return epca_compile_blocks(&rule, format, &system->block_updates[bound], error);
    }
    *format = (epca_format){system->state_count, .block_length = 1,
                            .is_unbounded = bound >= EPCA_UNBOUNDED};
    for (size_t i = 0; bound == EPCA_OF_CONFIGURATIONS && i < system->kinds.count; i++)
        format->map_count =
            EPCA_MAX(format->map_count, epca_die_plane_count(&system->kinds.items[i].die));
    return EPCA_OK;
}

epca_status epca_bound_compile(epca_system *system, epca_bound bound, epca_error *error) {
    if (system->is_compiled[bound]) return EPCA_OK;
    EPCA_TRY(epca_bound_check(system, bound, error));
    for (size_t i = 0; i < system->kinds.count; i++)
        EPCA_TRY(prepare_kind(system, &system->kinds.items[i], bound, error));
    EPCA_TRY(choose_format(system, bound, error));
    for (size_t i = 0; i < system->kinds.count; i++)
        EPCA_TRY(compile_kind(system, i, bound, error));
    system->is_compiled[bound] = true;
    return bound == EPCA_OF_CONFIGURATIONS ? epca_bound_compile(system, EPCA_OF_MEMBERS, error)
                                           : EPCA_OK;
}

double epca_listed_bits(const epca_system *system) {
    if (system->shape == EPCA_ON_LATTICE) return INFINITY;
    double states = (double)system->state_count;
    return pow(states, epca_bounds_volume(&system->cells)) * states *
           epca_bounds_volume(&system->padded);
}

bool epca_can_list_all(const epca_system *system) {
    return epca_listed_bits(system) * (double)epca_least_lanes(system) <= EPCA_MOST_LISTED_BITS;
}
