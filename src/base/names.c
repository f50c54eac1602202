#include "base/names.h"

#include "base/integer.h"

enum { LONGEST_COMPARED = 48, MOST_LISTED = 16 };

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z');
}

/* Insertions, deletions, changes and swaps of adjacent letters, whatever their case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = EPCA_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                int change = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
                best = EPCA_MIN(best, change);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = EPCA_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

void epca_suggestion_offer(epca_suggestion *self, const char *name) {
    size_t distance = edit_distance(self->typed, name);
    size_t longer = EPCA_MAX(strlen(self->typed), strlen(name));
    if (2 * distance > longer || (self->nearest && distance >= self->distance)) return;
    self->nearest = name;
    self->distance = distance;
}

void epca_suggestion_offer_all(epca_suggestion *self, const epca_names *names) {
    for (size_t i = 0; i < epca_names_count(names); i++)
        epca_suggestion_offer(self, epca_names_at(names, i));
}

void epca_suggestion_append(const epca_suggestion *self, epca_error *error) {
    if (self->nearest) epca_error_append(error, "; did you mean '%.80s'?", self->nearest);
}

void epca_names_explain_unknown(const epca_names *self, const char *noun, const char *typed,
                                const epca_place *place, epca_error *error) {
    epca_suggestion suggestion = {.typed = typed};
    epca_suggestion_offer_all(&suggestion, self);
    epca_error_write(error, place, "unknown %s '%.80s'", noun, typed);
    epca_suggestion_append(&suggestion, error);
    size_t count = epca_names_count(self);
    if (suggestion.nearest || count > MOST_LISTED) return;
    if (count == 0) epca_error_append(error, "; the model has none");
    for (size_t i = 0; i < count; i++)
        epca_error_append(error, "%s%.40s", i ? ", " : "; the model has ", epca_names_at(self, i));
}
