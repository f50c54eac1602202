#include "epca.h"

#include <string.h>

bool epca_store_frame(const epca_frame *frame, void *store) {
    epca_frame_store *self = store;
    if (self->times && frame->replica == 0) self->times[self->frame_count] = frame->time;
    memcpy(self->states + self->frame_count++ * self->cell_count, frame->states, self->cell_count);
    return true;
}
