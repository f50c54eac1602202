/* Lists of distinct names, and the nearest name to a misspelt one. */
#ifndef EPCA_BASE_NAMES_H
#define EPCA_BASE_NAMES_H

#include "base/error.h"
#include "base/interner.h"

#include <string.h>

typedef epca_interner epca_names;

static inline size_t epca_names_count(const epca_names *self) {
    return self->keys.count;
}

static inline const char *epca_names_at(const epca_names *self, size_t index) {
    return self->keys.items[index].bytes;
}

static inline uint32_t epca_names_find(const epca_names *self, const char *name) {
    return epca_interner_find(self, name, strlen(name));
}

/* Set `typed`, offer it the names that exist, then append it to a message. */
typedef struct {
    const char *typed, *nearest;
    size_t distance;
} epca_suggestion;

void epca_suggestion_offer(epca_suggestion *self, const char *name);
void epca_suggestion_offer_all(epca_suggestion *self, const epca_names *names);
void epca_suggestion_append(const epca_suggestion *self, epca_error *error);

/* Refuses `typed` as an unknown `noun`, naming the nearest of `names` or else listing them. */
void epca_names_explain_unknown(const epca_names *self, const char *noun, const char *typed,
                                const epca_place *place, epca_error *error);

#endif
