#include "simulate/times.h"

#include "base/integer.h"

#include <inttypes.h>
#include <math.h>

/* Times stay exact in doubles. */
#define MOST_STEPS ((uint64_t)1 << 52)

enum { MOST_PER_DECADE = 1000 };

static bool list_powers(epca_times *self, const epca_scenario *scenario) {
    for (uint64_t time = 0, next, power = 0;; time = next) {
        if (time >= scenario->first_time && !EPCA_PUSH(&self->listed, time)) return false;
        if (time == scenario->steps) return true;
        do next = (uint64_t)llround(pow(10, (double)power++ / scenario->per_decade));
        while (next == time);
        next = EPCA_MIN(next, scenario->steps);
    }
}

epca_status epca_times_init(epca_times *self, const epca_scenario *scenario, epca_error *error) {
    *self = (epca_times){.first = scenario->first_time, .every = EPCA_MAX(scenario->every, 1)};
    if (scenario->steps > MOST_STEPS)
        return EPCA_REFUSE(error, "a run may take 2^52 steps at most");
    if (scenario->first_time > scenario->steps)
        return EPCA_REFUSE(
            error, "the first time to look at is %" PRIu64 ", but the run ends at step %" PRIu64,
            scenario->first_time, scenario->steps);
    self->count = (scenario->steps - self->first) / self->every + 1;
    if (scenario->per_decade == 0) return EPCA_OK;
    if (scenario->every > 0) return EPCA_REFUSE(error, "times cannot be both even and logarithmic");
    if (scenario->per_decade > MOST_PER_DECADE)
        return EPCA_REFUSE(error, "a decade may have %d times at most", MOST_PER_DECADE);
    if (!list_powers(self, scenario)) return EPCA_NO_MEMORY(error);
    self->count = self->listed.count;
    return EPCA_OK;
}

uint64_t epca_times_before(const epca_times *self, uint64_t time) {
    uint64_t low = 0, high = self->count;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (epca_time_at(self, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t epca_usual_steps(epca_recording recording, uint64_t first_time) {
    enum { STEPS = 100, STEPS_UNTIL = 10000, STEPS_PER_BURN_IN = 10 };
    if (recording != EPCA_TIME_AVERAGES)
        return recording == EPCA_STOPPING_TIMES ? STEPS_UNTIL : STEPS;
    return EPCA_MAX(STEPS_PER_BURN_IN * EPCA_MIN(first_time, UINT64_MAX / STEPS_PER_BURN_IN),
                    STEPS);
}
