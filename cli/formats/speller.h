/* The fast path of the textual formats: samples as words and punctuation made beforehand. */
#ifndef CLI_SPELLER_H
#define CLI_SPELLER_H

#include "formats/samples.h"

/* A row runs along the last axis, and a slice spans the last two. */
typedef struct {
    const char *before_sample, *after_sample, *between_samples;
    const char *between_slices, *between_rows, *between_cells;
} punctuation;

typedef struct speller speller;

speller *speller_new(const sample_set *set, const punctuation *marks, FILE *stream);

/* Every state needs its word before the first sample is written. Frees `word`. */
void speller_take_word(speller *self, size_t state, char *word);

FILE *speller_stream(const speller *self);

/* These two fit sample_format. */
void speller_write(void *writer, const uint8_t *states, size_t count);
void speller_free(void *writer);

#endif
