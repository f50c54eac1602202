#include "sampler/patience.h"

#include <inttypes.h>
#include <math.h>

#define FORWARD_ADVICE                                                                             \
    " In an ordered or active phase, 'epca simulate --burn-in T' gives time averages, which are "  \
    "not exact."

void epca_patience_note(epca_patience *self, uint64_t steps, const epca_census *census) {
    self->latest = epca_digits_for(steps);
    self->octaves[self->latest].unknown += (double)census->unknown;
    self->octaves[self->latest].total += (double)census->total;
}

/* Two octaves together, since the latest may have only just begun. */
static epca_tally tally_at(const epca_patience *self, unsigned octave) {
    const epca_tally *later = &self->octaves[octave], *earlier = later - 1;
    return (epca_tally){later->unknown + earlier->unknown, later->total + earlier->total};
}

/* Whether the share a/b is more than `factor` times c/d, beyond what chance would give. */
static bool exceeds(double a, double b, double factor, double c, double d) {
    return (a - 3 * sqrt(a)) / b > factor * c / d;
}

/* Over a fourfold depth, a diffusing front doubles the known cells, while at a critical point of
 * directed percolation the unknown ones fall only by a fifth. The factors lie between. A single
 * front wanders, so it is also given a longer view. */
static bool is_advancing(const epca_patience *self) {
    if (self->latest < 5) return true;
    epca_tally now = tally_at(self, self->latest);
    epca_tally recent = tally_at(self, self->latest - 2), old = tally_at(self, self->latest - 4);
    if (recent.total == 0) return true;
    double known = now.total - now.unknown;
    return exceeds(recent.unknown, recent.total, 1.4, now.unknown, now.total) ||
           exceeds(known, now.total, 1.3, recent.total - recent.unknown, recent.total) ||
           (old.total > 0 && exceeds(known, now.total, 2, old.total - old.unknown, old.total));
}

bool epca_patience_is_spent(const epca_patience *self, double work) {
    return work > EPCA_WORK_BUDGET && !is_advancing(self);
}

static epca_status advise(const epca_problem *problem, const char *last_resort, epca_error *error) {
    epca_shape shape = problem->system.shape;
    epca_error_append(error, " The PCA may not be ergodic at these parameters ('epca check' may "
                             "tell), or its bounds may be too coarse to show that it is. Try ");
    if (problem->method != EPCA_METHOD_AUTO) epca_error_append(error, "--method auto, ");
    if (shape == EPCA_ON_LATTICE || shape == EPCA_ON_TORUS)
        epca_error_append(error, "a small --box (its boundary helps), ");
    if (shape == EPCA_ON_BOX) epca_error_append(error, "a smaller box, ");
    epca_error_append(error, "more noise, or %s." FORWARD_ADVICE, last_resort);
    return EPCA_NO_ANSWER;
}

epca_status epca_give_up_stalled(const epca_patience *self, uint64_t depth,
                                 const epca_problem *problem, epca_error *error) {
    epca_tally now = self->octaves[self->latest];
    epca_error_write(error, NULL,
                     "no exact answer: no coalescence after %" PRIu64
                     " steps into the past, where %.3g%% of "
                     "the cells are still unknown and that share has stopped falling.",
                     depth, 100 * now.unknown / now.total);
    return advise(problem, "a longer search with --max-depth or --max-time", error);
}

epca_status epca_give_up_at_max_depth(uint64_t depth, const epca_problem *problem,
                                      epca_error *error) {
    epca_error_write(error, NULL,
                     "no exact answer: a sample did not coalesce within the limit of %" PRIu64
                     " steps into the past.",
                     depth);
    return advise(problem, "a larger --max-depth", error);
}

epca_status epca_give_up_for_memory(uint64_t depth, double bytes, const epca_problem *problem,
                                    epca_error *error) {
    epca_error_write(error, NULL,
                     "no exact answer: no coalescence after %" PRIu64
                     " steps into the past, and a deeper "
                     "search would take %.3g GiB of memory.",
                     depth, bytes / 0x1p30);
    return advise(problem, "a smaller window", error);
}

epca_status epca_give_up_at_once(const epca_problem *problem, epca_error *error) {
    epca_error_write(
        error, NULL,
        "no exact answer: the envelope can never coalesce, because a cell whose neighbours are "
        "all unknown always stays unknown%s.",
        problem->system.state_count == 2 ? " (Proposition 4.6)" : "");
    return advise(problem, "'epca solve' on a small domain", error);
}

epca_status epca_give_up_on_several_measures(epca_error *error) {
    return EPCA_FAIL(
        error, EPCA_NO_ANSWER,
        "no exact answer: there are several invariant measures, and nothing can ever "
        "coalesce, because two different states each stay for ever once every cell "
        "holds them. Try some noise, or a --box with a random boundary." FORWARD_ADVICE);
}
