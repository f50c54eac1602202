#include "support/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

epca_status fail(epca_error *error, epca_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    return status;
}

static bool is_silent;

void silence_notes(bool silent) {
    is_silent = silent;
}

void note(const char *format, ...) {
    if (is_silent) return;
    va_list values;
    va_start(values, format);
    fputs("epca: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

void die(const char *cause) {
    is_silent = false;
    note("%s", cause);
    exit(EPCA_SYSTEM_ERROR);
}
