/* A document's results, sorted into the curves of a figure. */
#ifndef CLI_CURVES_H
#define CLI_CURVES_H

#include "formats/json.h"

typedef struct {
    const char *x_name;     /* NULL if nothing varies: the observables then stand side by side */
    const char *y_name;     /* empty if the legends name several observables */
    const char *statistic;  /* the document's, if its results are not plain means; or else empty */
    json_t *curves;         /* from each legend to its points, as [x, mean, low, high] */
    json_t *ticks;          /* without `x_name`, the observables */
    bool is_logarithmic[2]; /* across, then up */
    bool is_positive[2];
    double span[2]; /* the greatest value over the least positive one */
} curve_set;

/* Puts `x_name` across, or if that is NULL the time, the distance or the sweep's longest axis. */
curve_set curves_of(json_t *document, const char *x_name);

static inline void curves_free(curve_set *self) {
    json_decref(self->curves);
    json_decref(self->ticks);
}

#endif
