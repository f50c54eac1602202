/* Tries the criteria, cheapest first, until the PCA and its envelope each have a verdict. */
#include "check/criteria.h"

enum {
    LATTICE = 1 << EPCA_ON_LATTICE,
    TORUS = 1 << EPCA_ON_TORUS,
    BOX = 1 << EPCA_ON_BOX,
    LIST = 1 << EPCA_ON_LIST,
    FINITE = TORUS | BOX | LIST,
    /* A criterion holds for sweeps, or for a lattice with pins, only if it says so. */
    SWEEP = 2 * LIST,
    PINS = 2 * SWEEP,
    ANYHOW = SWEEP | PINS
};

/* When a criterion is worth its work: while these verdicts are open, or for what else it tells. */
enum { PCA = 1, ENVELOPE = 2, EITHER = PCA | ENVELOPE, ALWAYS = 4 };

static epca_status find_sections(epca_inquiry *self) {
    return epca_sections_init(&self->sections, &self->profile, &self->budget);
}

static epca_status check_long_orbits(epca_inquiry *self) {
    return self->profile.is_deterministic ? epca_check_orbits(self) : EPCA_OK;
}

static epca_status test_pairs(epca_inquiry *self) {
    self->problem.bound = EPCA_OF_PAIRS;
    return epca_check_statistical_test(self);
}

static epca_status test_triples(epca_inquiry *self) {
    self->problem.bound = EPCA_OF_TRIPLES;
    return epca_check_statistical_test(self);
}

static const struct step {
    const char *name;
    epca_criterion *check;
    unsigned shapes, need;
    double work;
} STEPS[] = {
    {"shared mass", epca_check_shared_mass, LATTICE | TORUS | BOX | ANYHOW, EITHER, 0},
    {"influences", find_sections, LATTICE | TORUS | BOX | ANYHOW, ALWAYS, 0x1p30},
    {"affine", epca_check_affine, LATTICE, ALWAYS, 0},
    {"percolation", epca_check_percolation, LATTICE, EITHER, 0},
    {"influences", epca_check_influences, LATTICE | ANYHOW, ALWAYS, 0},
    {"measure", epca_check_measure, LATTICE, ALWAYS, 0},
    {"majority", epca_check_majority, LATTICE | TORUS, PCA, 0},
    {"state sets", epca_check_state_sets, LATTICE | TORUS | SWEEP, ENVELOPE, 0x1p28},
    {"invasion", epca_check_invasion, BOX | LIST | SWEEP, EITHER, 0x1p31},
    {"orbits", epca_check_orbits, LATTICE | TORUS, PCA, 0x1p25},
    {"trap", epca_check_trap, BOX | LIST | SWEEP, ENVELOPE, 0x1p29},
    {"classes", epca_check_classes, FINITE | ANYHOW, ALWAYS, 0x1p26},
    {"envelope search", epca_check_envelope_search, FINITE | ANYHOW, ENVELOPE, 0x1p28},
    {"monotonicity", epca_check_monotonicity, LATTICE | TORUS | BOX | ANYHOW, EITHER, 0},
    {"nilpotency", epca_check_nilpotency, LATTICE | TORUS, PCA, 0x1p30},
    {"exact test", epca_check_exact_test, LATTICE, ENVELOPE, 0x1p28},
    {"coalescence", epca_check_coalescence, FINITE | ANYHOW, ENVELOPE, 0x1p31},
    {"orbits", check_long_orbits, LATTICE | TORUS, PCA, 0x1p32},
    {"classes", epca_check_classes, FINITE | ANYHOW, PCA, 0x1p32},
    {"monotonicity", epca_check_monotonicity, LATTICE | TORUS | BOX | ANYHOW, EITHER, 0},
    {"statistical test", epca_check_statistical_test, LATTICE | SWEEP, ENVELOPE, 0x1p33},
    {"statistical test", test_pairs, LATTICE, PCA, 0x1p32},
    {"statistical test", test_triples, LATTICE, PCA, 0x1p32},
    {"monotonicity", epca_check_monotonicity, LATTICE | ANYHOW, ENVELOPE, 0},
};

static bool is_needed(const epca_inquiry *self, const struct step *step) {
    unsigned open = ALWAYS | (self->pca->answer == EPCA_UNKNOWN ? PCA : 0) |
                    (self->envelope->answer == EPCA_UNKNOWN ? ENVELOPE : 0);
    const epca_system *system = &self->problem.system;
    unsigned traits = 1U << system->shape | (epca_turn_count(system) > 1 ? SWEEP : 0) |
                      (system->pins.count > 0 && system->shape != EPCA_ON_LIST ? PINS : 0);
    return !(traits & ~step->shapes) && (step->need & open);
}

static void explain_unknown(epca_inquiry *self) {
    epca_remark(self->pca, "No criterion decides it.");
    if (self->envelope->answer == EPCA_NOT_ERGODIC)
        epca_remark(self->pca, "A PCA can be ergodic where its envelope is not (Examples 4.8 and "
                               "4.9).");
    const epca_system *system = &self->problem.system;
    if (system->shape == EPCA_ON_LATTICE && self->profile.is_deterministic &&
        epca_turn_count(system) == 1 && system->pins.count == 0)
        epca_remark(self->pca, "The search found neither nilpotency nor a periodic witness against "
                               "it, and no search can always succeed (Corollary 3.4).");
    epca_remark(self->envelope, "No criterion decides it.");
}

static epca_status inquire(epca_inquiry *self, const epca_job *job, double effort) {
    epca_job own = {.domain = job->domain,
                    .samples = 1,
                    .seed = job->seed,
                    .threads = job->threads,
                    .method = EPCA_METHOD_ENVELOPE,
                    .progress = job->progress,
                    .context = job->context};
    epca_problem *problem = &self->problem;
    EPCA_TRY(epca_problem_init(problem, self->model, &own, self->error));
    problem->watch.progress.wanted = 0;
    if (problem->system.shape != EPCA_ON_LIST)
        EPCA_TRY(epca_profile_init(&self->profile, &problem->system, self->model, 0, self->error));
    for (const struct step *step = STEPS; step < STEPS + EPCA_LENGTH(STEPS); step++) {
        if (!is_needed(self, step)) continue;
        problem->watch.progress.task = self->criterion = step->name;
        self->basis = EPCA_PROOF;
        self->budget = (epca_budget){effort * step->work, 0, &problem->watch, self->error};
        epca_status status = step->check(self);
        if (status != EPCA_OK && status != EPCA_NO_ANSWER) return status;
        epca_draw_implication(self);
        if (self->contradicted)
            return EPCA_FAIL(self->error, EPCA_SYSTEM_ERROR,
                             "the criteria '%s' and '%s' disagree, so there is no verdict. This is "
                             "a fault in epca or its compiler; please report it.",
                             self->contradicted, step->name);
    }
    explain_unknown(self);
    return EPCA_OK;
}

const char *epca_ergodicity_name(epca_ergodicity answer) {
    return answer == EPCA_ERGODIC       ? "ergodic"
           : answer == EPCA_NOT_ERGODIC ? "not ergodic"
                                        : "unknown";
}

const char *epca_basis_name(epca_basis basis) {
    return basis == EPCA_PROOF ? "proof" : basis == EPCA_STATISTICAL ? "statistical" : NULL;
}

epca_status epca_check(const epca_model *model, const epca_job *job, double effort,
                       epca_diagnosis *diagnosis, epca_error *error) {
    *diagnosis = (epca_diagnosis){0};
    if (!(effort > 0 && effort <= EPCA_MAX_EFFORT))
        return EPCA_REFUSE(error, "the effort must be above 0, and at most %d", EPCA_MAX_EFFORT);
    epca_inquiry self = {.model = model,
                         .boundary = job->domain.boundary,
                         .pca = &diagnosis->pca,
                         .envelope = &diagnosis->envelope,
                         .found = diagnosis,
                         .error = error};
    epca_status status = inquire(&self, job, effort);
    epca_sections_free(&self.sections);
    if (self.profile.state_count > 0) epca_profile_free(&self.profile);
    epca_problem_free(&self.problem);
    return status;
}
