/* The observables of a job, each knowing where its cells lie in a sample. */
#ifndef EPCA_ESTIMATE_PANEL_H
#define EPCA_ESTIMATE_PANEL_H

#include "estimate/observable.h"

/* Zeroed, it is empty. */
typedef struct {
    epca_problem *problem;
    epca_observable *observables;
    size_t count;
    bool has_bounds;      /* whether samples begin with the job's whole window */
    epca_interner extras; /* the other cells, which follow it */
} epca_panel;

/* Fills the problem's window with the cells that are needed, each once. Free the panel whatever
 * the status. */
epca_status epca_panel_init(epca_panel *self, const epca_model *model, epca_problem *problem,
                            const char *const *texts, size_t count, epca_error *error);
void epca_panel_free(epca_panel *self);

#endif
