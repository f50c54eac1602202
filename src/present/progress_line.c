/* Progress in words. */
#include "epca.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { BAR_WIDTH = 20, LONGEST_LINE = 160 };

/* Quick jobs should finish without a flicker. */
#define QUIET_SECONDS 0.3

typedef struct {
    char text[32];
} numeral;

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
        length += snprintf(line + length, LONGEST_LINE - length,
                           now->wanted ? "step %" PRIu64 " of %" PRIu64 ", " : "step %" PRIu64 ", ",
                           now->finished, now->wanted);
    snprintf(line + length, LONGEST_LINE - length, "%s so far", spell_duration(now->seconds).text);
}

bool epca_progress_line(const epca_progress *progress, char *line, size_t size) {
    if (progress->seconds < QUIET_SECONDS) return false;
    char points[LONGEST_LINE] = "", rest[LONGEST_LINE];
    if (progress->points > 1)
        snprintf(points, sizeof points, "%zu/%zu points, ", progress->finished_points,
                 progress->points);
    if (progress->task)
        describe_task(progress, rest);
    else
        (progress->sampling_seconds > 0 ? describe_sampling : describe_pilot)(progress, rest);
    snprintf(line, size, "%s%s", points, rest);
    return true;
}
