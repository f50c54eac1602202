#include "sampler/problem.h"

#include "base/bytes.h"
#include "domain/bound.h"
#include "engine/team.h"
#include "model/identity.h"

#include <unistd.h>

/* Counts stay exact in doubles. */
#define MOST_SAMPLES ((uint64_t)1 << 53)
#define MOST_DEPTH ((uint64_t)1 << 60)

#define LISTED_BITS_IN_LARGE_DOMAIN 0x1p24

const char *epca_method_name(epca_method method) {
    static const char *const NAMES[] = {"auto",    "envelope",   "pairs",
                                        "triples", "quadruples", "sets"};
    return (size_t)method < EPCA_LENGTH(NAMES) ? NAMES[method] : NULL;
}

/* A list that cannot hold the whole domain waits for the envelope to shrink it. */
static epca_status check_method(const epca_problem *self, epca_error *error) {
    const epca_system *system = &self->system;
    if (self->bound != EPCA_OF_CONFIGURATIONS || system->shape == EPCA_ON_LATTICE ||
        epca_can_list_all(system) || !epca_system_never_forgets(system))
        return epca_bound_check(system, self->bound, error);
    return EPCA_REFUSE(error,
                       "the domain has %zu^%.0f configurations, past the limit of what this method "
                       "can list (about 2^24)",
                       system->state_count, epca_bounds_volume(&system->cells));
}

epca_status epca_check_job(const epca_job *job, epca_error *error) {
    if (job->samples == 0 || job->samples > MOST_SAMPLES)
        return EPCA_REFUSE(error, "the number of samples must be from 1 to 2^53");
    EPCA_TRY(epca_check_threads(job->threads, error));
    if (!(job->max_seconds >= 0)) return EPCA_REFUSE(error, "the time limit must be positive");
    if (!epca_method_name(job->method)) return EPCA_REFUSE(error, "unknown method");
    return EPCA_OK;
}

static uint64_t salt_of(const epca_system *system) {
    uint64_t salt = epca_hash(system->shape, &system->cells, sizeof system->cells);
    for (size_t i = 0; i < system->kinds.count; i++) {
        const epca_kind *kind = &system->kinds.items[i];
        salt = EPCA_HASH_ARRAY(salt, kind->coupling.weights);
        salt = EPCA_HASH_ARRAY(salt, kind->coupling.pieces);
        salt = EPCA_HASH_ARRAY(salt, kind->coupling.children);
        salt = EPCA_HASH_ARRAY(salt, kind->sites);
    }
    for (size_t i = 0; i < system->pins.count; i++) {
        const epca_pin *pin = &system->pins.items[i];
        salt = epca_hash(salt + pin->state, &pin->cells, sizeof pin->cells);
    }
    if (system->shape != EPCA_ON_LIST) return salt;
    salt = epca_hash(salt, system->list.kind_of,
                     (size_t)epca_bounds_volume(&system->cells) * sizeof *system->list.kind_of);
    return EPCA_HASH_ARRAY(salt, system->list.sources);
}

epca_status epca_problem_init(epca_problem *self, const epca_model *model, const epca_job *job,
                              epca_error *error) {
    *self = (epca_problem){
        .kernel = epca_kernel_choose(getenv("EPCA_ISA")),
        .method = job->method,
        .bound = epca_bound_of(job->method),
        .has_own_window = job->window.dimension != 0,
        .samples = job->samples,
        .seed = job->seed,
        .max_depth = job->max_depth ? EPCA_MIN(job->max_depth, MOST_DEPTH) : MOST_DEPTH,
        .threads = epca_thread_count(job->threads),
        .has_own_limit = job->max_depth > 0 || job->max_seconds > 0,
        .memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
    };
    epca_watch_init(&self->watch, job);
    if (!self->kernel) return EPCA_REFUSE(error, "EPCA_ISA must be portable, avx2 or avx512");
    EPCA_TRY(epca_check_job(job, error));
    EPCA_TRY(epca_system_init(&self->system, model, &job->domain, EPCA_GATHERED, error));
    EPCA_TRY(epca_window_bounds(&self->system, &job->window, &self->bounds, error));
    EPCA_TRY(check_method(self, error));
    self->salt = salt_of(&self->system);
    if (self->system.list.reckoned_count > 0)
        self->salt ^= epca_identify(model, &(epca_job){.domain = job->domain});
    if (self->system.state_count == 2 || self->system.kinds.count == 0) return EPCA_OK;
    return epca_system_init(&self->rival, model, &job->domain, EPCA_ORDERED, error);
}

void epca_problem_free(epca_problem *self) {
    epca_system_free(&self->system);
    epca_system_free(&self->rival);
    epca_window_free(&self->window);
}

epca_status epca_problem_want_bounds(epca_problem *self, epca_error *error) {
    /* A sample is held once here and once by the caller, beside the bit planes. */
    double cell_bytes = 2 + (double)self->system.state_count / 2, row_bytes = 8 * sizeof(epca_run);
    EPCA_TRY(epca_problem_check_memory(self,
                                       cell_bytes * epca_bounds_volume(&self->bounds) +
                                           row_bytes * (double)epca_bounds_row_count(&self->bounds),
                                       error));
    return epca_window_add(&self->window, &self->bounds, error);
}

epca_board_spec epca_problem_board(const epca_problem *self, size_t samples) {
    return (epca_board_spec){.system = &self->system,
                             .lanes = epca_lanes_for(&self->system, samples),
                             .bound = self->bound,
                             .most_listed_bits = LISTED_BITS_IN_LARGE_DOMAIN};
}

epca_status epca_problem_check_memory(const epca_problem *self, double bytes, epca_error *error) {
    if (bytes <= self->memory) return EPCA_OK;
    return EPCA_REFUSE(
        error, "this job needs %.3g GiB of memory, past the limit of the machine's %.3g GiB",
        bytes / 0x1p30, self->memory / 0x1p30);
}
