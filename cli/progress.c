#include "progress.h"

#include "support/interrupt.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, LONGEST_LINE = 120 };

/* Quick jobs should finish without a flicker. */
static const double QUIET_SECONDS = 0.3;

static numeral spell_amount(double amount) {
    static const char *const units[] = {"", "k", "M", "G"};
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++) amount /= 1000;
    numeral result;
    snprintf(result.text, sizeof result.text, "%.3g%s", amount, units[unit]);
    return result;
}

static numeral spell_duration(double seconds) {
    numeral result;
    if (seconds < 100)
        snprintf(result.text, sizeof result.text, "%.0f s", seconds);
    else if (seconds < 100 * 60)
        snprintf(result.text, sizeof result.text, "%.0f min", seconds / 60);
    else
        snprintf(result.text, sizeof result.text, "%.3g h", seconds / 3600);
    return result;
}

static void describe_pilot(const epca_progress *now, char line[LONGEST_LINE]) {
    snprintf(line, LONGEST_LINE, "pilot run: depth %" PRIu64 ", %.3g%% of cells unknown, %s so far",
             now->pilot_depth, 100 * now->pilot_unknown, spell_duration(now->seconds).text);
}

static void describe_sampling(const epca_progress *now, char line[LONGEST_LINE]) {
    double finished = (double)now->finished, wanted = (double)now->wanted;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = (i + 1) * wanted <= BAR_WIDTH * finished ? '#' : '.';
    int length = snprintf(line, LONGEST_LINE, "[%s] %s of %s samples, ", bar,
                          spell_amount(finished).text, spell_amount(wanted).text);
    double rate = fmax(finished - (double)now->resumed, 0) / now->sampling_seconds;
    if (rate > 0)
        snprintf(line + length, LONGEST_LINE - length, "%s/s, %s left", spell_amount(rate).text,
                 spell_duration(ceil((wanted - finished) / rate)).text);
    else
        snprintf(line + length, LONGEST_LINE - length, "%s so far",
                 spell_duration(now->seconds).text);
}

static void describe_task(const epca_progress *now, char line[LONGEST_LINE]) {
    int length = snprintf(line, LONGEST_LINE, "%s: ", now->task);
    if (now->finished > 0)
        length += snprintf(line + length, LONGEST_LINE - length, "step %" PRIu64 "%s%s, ",
                           now->finished, now->wanted ? " of " : "",
                           now->wanted ? number_spell((double)now->wanted).text : "");
    snprintf(line + length, LONGEST_LINE - length, "%s so far", spell_duration(now->seconds).text);
}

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
    if (self->enabled && now->seconds >= QUIET_SECONDS && !runs_in_background()) {
        char line[2 * LONGEST_LINE], *rest = line;
        if (now->points > 1)
            rest +=
                snprintf(line, LONGEST_LINE, "%zu/%zu points, ", now->finished_points, now->points);
        if (now->task)
            describe_task(now, rest);
        else
            (now->sampling_seconds > 0 ? describe_sampling : describe_pilot)(now, rest);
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
