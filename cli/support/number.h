/* Numbers as text, in both directions. */
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Whether all of `text` is one number such as -1, .5 or 2.5e6. */
bool number_is_decimal(const char *text);

/* Reads a finite decimal number. */
bool number_read_real(const char *text, double *value);

/* Reads a decimal number without rounding, if it is whole, unsigned and below 2^64. */
bool number_read_whole(const char *text, uint64_t *value);

typedef struct {
    char text[32];
} numeral;

/* No more digits than it takes to read back the same double: 0.45, not 0.45000000000000001. */
numeral number_spell(double value);

#endif
