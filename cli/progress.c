#include "progress.h"

#include "support/interrupt.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LONGEST_LINE = 120 };

/* A line that wrapped could not be redrawn in place. */
static int usable_width(void) {
    struct winsize size;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    return (columns < LONGEST_LINE ? columns : LONGEST_LINE) - 1;
}

static bool runs_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw(progress_bar *self, const char *line) {
    self->drawn_width = usable_width();
    fprintf(stderr, "\r%-*.*s\r", self->drawn_width, self->drawn_width, line);
}

static bool update(const epca_progress *now, void *context) {
    progress_bar *self = context;
    char line[LONGEST_LINE];
    if (self->enabled && epca_progress_line(now, line, sizeof line) && !runs_in_background()) {
        if (self->drawn_width == 0) interrupt_defer();
        draw(self, line);
    }
    return !interrupt_pending();
}

void progress_attach(progress_bar *self, epca_job *job) {
    *self = (progress_bar){.enabled = isatty(STDERR_FILENO)};
    job->progress = update;
    job->context = self;
}

void progress_finish(progress_bar *self) {
    if (self->drawn_width > 0) draw(self, "");
    *self = (progress_bar){.enabled = false};
}
