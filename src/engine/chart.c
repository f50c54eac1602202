#include "engine/chart.h"

#include <math.h>

/* More than the width of a bin adds to a smooth rule's intervals. */
#define LOOSENESS 0x1p-7F

typedef struct {
    float ends[2][EPCA_BINS];
    bool falls;
} curve;

struct epca_chart {
    bool is_drawn, is_tight, has_suspects;
    float suspicion[EPCA_BINS]; /* 1 where there may be a fault */
    curve curves[];
};

epca_chart *epca_chart_new(const epca_pivot *pivot) {
    return calloc(1, sizeof(epca_chart) + pivot->curve_count * sizeof(curve));
}

/* Between this bin and the one before. */
static float edge_of(size_t bin) {
    if (bin < EPCA_BINS / 2) return -edge_of(EPCA_BINS - bin);
    if (bin == EPCA_BINS / 2 || bin == EPCA_BINS) return bin == EPCA_BINS / 2 ? 0 : INFINITY;
    uint32_t bits =
        EPCA_LEAST_BINNED_BITS + ((uint32_t)(bin - EPCA_BINS / 2) << EPCA_UNBINNED_BITS);
    float edge;
    memcpy(&edge, &bits, sizeof edge);
    return edge;
}

/* ---- Drawing ---- */

typedef struct {
    epca_chart *chart;
    const epca_scales *scales;
    const epca_reckoner *reckoner;
    epca_intervals *intervals;
} drawer;

/* On a block of bins or, for a `width` of 0, on their lower edges. */
static void reckon_bins(const drawer *self, size_t first, size_t width) {
    const epca_scales *scales = self->scales;
    for (size_t lane = 0; lane < EPCA_RECKONED_LANES; lane++)
        epca_intervals_fill(
            &self->intervals[scales->pivot.step], lane, 1,
            (epca_span){-edge_of(first + lane), edge_of(EPCA_MAX(first + lane + width, 1))});
    self->reckoner->run(scales->reckoning.steps.items,
                        (epca_extent){scales->pivot.step + 1, scales->reckoning.steps.count},
                        (epca_extent){0, EPCA_RECKONED_LANES}, self->intervals);
}

/* A fault is continuous, so a bin is clear if it has none at its edges, and no large one inside. */
static void find_suspects(const drawer *self, size_t first, size_t width) {
    const epca_reckoning *reckoning = &self->scales->reckoning;
    epca_chart *chart = self->chart;
    for (size_t i = 0; i < reckoning->cases.count; i++) {
        const float *ends = epca_end_of(self->intervals, reckoning->cases.items[i].fault, width);
        for (size_t lane = 0, bin = first; lane < EPCA_RECKONED_LANES; lane++, bin++) {
            if (width > 0 ? ends[lane] <= LOOSENESS : ends[lane] >= 0) continue;
            chart->has_suspects = true;
            chart->suspicion[bin] = 1;
            if (width == 0 && bin > 0) chart->suspicion[bin - 1] = 1;
        }
    }
}

/* Makes each end bound all the bins on one side too, so that it serves for an interval. Returns
 * whether that costs little. */
static bool sweep(float *ends, bool is_backward) {
    bool is_tight = true;
    float most = -INFINITY;
    for (size_t i = 0; i < EPCA_BINS; i++) {
        float *end = &ends[is_backward ? EPCA_BINS - 1 - i : i];
        is_tight &= most <= *end + LOOSENESS;
        *end = most = EPCA_MAX(most, *end);
    }
    return is_tight;
}

bool epca_chart_draw(epca_chart *self, const epca_scales *scales, const epca_reckoner *reckoner,
                     epca_intervals *intervals) {
    const epca_pivot *pivot = &scales->pivot;
    if (self->is_drawn) return self->is_tight;
    const drawer own = {self, scales, reckoner, intervals};
    for (size_t first = 0; first < EPCA_BINS; first += EPCA_RECKONED_LANES) {
        for (size_t width = 0; width < 2; width++) {
            reckon_bins(&own, first, width);
            find_suspects(&own, first, width);
        }
        for (size_t i = 0; i < pivot->curve_count; i++)
            for (size_t end = 0; end < 2; end++)
                memcpy(self->curves[i].ends[end] + first, intervals[pivot->curves[i]].ends[end],
                       sizeof *intervals->ends);
    }
    self->is_drawn = self->is_tight = true;
    for (curve *line = self->curves; line < self->curves + pivot->curve_count; line++) {
        line->falls = line->ends[1][0] > line->ends[1][EPCA_BINS - 1];
        self->is_tight &= sweep(line->ends[0], !line->falls);
        self->is_tight &= sweep(line->ends[1], line->falls);
    }
    return self->is_tight;
}

/* ---- Reading ---- */

void epca_chart_read(const epca_chart *self, const epca_pivot *pivot, const epca_reckoner *reckoner,
                     epca_intervals *intervals, uint64_t *suspects) {
    const epca_intervals *at = &intervals[pivot->step];
    for (size_t i = 0; i < pivot->curve_count; i++) {
        const curve *line = &self->curves[i];
        for (size_t end = 0; end < 2; end++)
            reckoner->pick_bins(line->ends[end], at, end ^ line->falls,
                                intervals[pivot->curves[i]].ends[end]);
    }
    memset(suspects, 0, EPCA_RECKONED_WORDS * sizeof *suspects);
    if (!self->has_suspects) return;
    float suspicion[EPCA_RECKONED_LANES];
    reckoner->pick_bins(self->suspicion, at, false, suspicion);
    reckoner->test(suspicion, 1, suspects);
}
