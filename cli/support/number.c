#include "support/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool number_is_decimal(const char *text) {
    /* strtod alone would take spaces, hexadecimals, "inf" and "nan" too. */
    if (text[strspn(text, "0123456789+-.eE")] != '\0') return false;
    char *end;
    (void)strtod(text, &end);
    return end != text && *end == '\0';
}

bool number_read_real(const char *text, double *value) {
    *value = strtod(text, NULL);
    return number_is_decimal(text) && isfinite(*value);
}

static bool append_digit(uint64_t *value, unsigned digit) {
    if (*value > (UINT64_MAX - digit) / 10) return false;
    *value = *value * 10 + digit;
    return true;
}

bool number_read_whole(const char *text, uint64_t *value) {
    enum { GREATEST_EXPONENT = 100 };
    if (!number_is_decimal(text) || *text == '-' || *text == '+') return false;
    const char *end = text + strcspn(text, "eE");
    long exponent = *end ? strtol(end + 1, NULL, 10) : 0;
    if (exponent < -GREATEST_EXPONENT || exponent > GREATEST_EXPONENT) return false;

    long whole_digits = (long)strcspn(text, ".eE") + exponent;
    *value = 0;
    for (; text < end; text++) {
        if (*text == '.') continue;
        bool fits = whole_digits-- > 0 ? append_digit(value, *text - '0') : *text == '0';
        if (!fits) return false;
    }
    for (; whole_digits > 0; whole_digits--)
        if (!append_digit(value, 0)) return false;
    return true;
}

numeral number_spell(double value) {
    numeral result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value) break;
    }
    return result;
}
