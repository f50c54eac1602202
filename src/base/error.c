#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

EPCA_PRINTF(2, 0) static void append(epca_error *self, const char *format, va_list arguments) {
    size_t used = strlen(self->message);
    vsnprintf(self->message + used, sizeof self->message - used, format, arguments);
}

void epca_error_append(epca_error *self, const char *format, ...) {
    if (!self) return;
    va_list arguments;
    va_start(arguments, format);
    append(self, format, arguments);
    va_end(arguments);
}

void epca_error_write(epca_error *self, const epca_place *place, const char *format, ...) {
    if (!self) return;
    self->message[0] = '\0';
    if (place && place->line) epca_error_append(self, "%.400s:%zu: ", place->source, place->line);
    if (place && !place->line) epca_error_append(self, "%.400s: ", place->source);
    va_list arguments;
    va_start(arguments, format);
    append(self, format, arguments);
    va_end(arguments);
}
