/* Enclosures of a reckoning's curves, by where its pivot lies.
 *
 * The reckoning itself is run on each bin of the reals, so a chart is as sound as the reckoning. It
 * is looser by about a thousandth, and the lanes that it leaves in doubt take the steps after all.
 */
#ifndef EPCA_ENGINE_CHART_H
#define EPCA_ENGINE_CHART_H

#include "engine/reckoner.h"

typedef struct epca_chart epca_chart;

/* Blank, and to be freed; NULL when memory runs out. */
epca_chart *epca_chart_new(const epca_pivot *pivot);

/* Draws a blank chart, which overwrites the intervals and needs the processor to round upward.
 * Returns whether the chart is of use: only curves that move one way are enclosed tightly. */
bool epca_chart_draw(epca_chart *self, const epca_scales *scales, const epca_reckoner *reckoner,
                     epca_intervals *intervals);

/* Gives the curves their intervals from the pivot's, and a bit for each lane that may have a fault.
 */
void epca_chart_read(const epca_chart *self, const epca_pivot *pivot, const epca_reckoner *reckoner,
                     epca_intervals *intervals, uint64_t *suspects);

#endif
