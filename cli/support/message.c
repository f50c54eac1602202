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

void note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("epca: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

void die(const char *cause) {
    note("%s", cause);
    exit(EPCA_SYSTEM_ERROR);
}
