/* The progress bar, which is also how an interruption reaches the library. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <epca.h>

typedef struct {
    bool enabled;
    int drawn_width; /* 0 while nothing is on the screen */
} progress_bar;

/* Makes the job report to the bar. */
void progress_attach(progress_bar *self, epca_job *job);

/* Erases the bar for good. Call this before printing anything else. */
void progress_finish(progress_bar *self);

#endif
