/* Statuses with messages. */
#ifndef EPCA_BASE_ERROR_H
#define EPCA_BASE_ERROR_H

#include "epca.h"

/* Where a piece of input came from: a file and a line, or with line 0 a phrase that names it. */
typedef struct {
    const char *source;
    size_t line;
} epca_place;

#define EPCA_PRINTF(text, first) __attribute__((format(printf, text, first)))

EPCA_PRINTF(3, 4)
void epca_error_write(epca_error *self, const epca_place *place, const char *format, ...);
EPCA_PRINTF(2, 3) void epca_error_append(epca_error *self, const char *format, ...);

/* These are macros so that readers and analysers alike see which status comes back. */
#define EPCA_FAIL(error, status, ...) (epca_error_write(error, NULL, __VA_ARGS__), (status))
#define EPCA_REFUSE(error, ...) EPCA_FAIL(error, EPCA_BAD_INPUT, __VA_ARGS__)
#define EPCA_REFUSE_AT(error, place, ...)                                                          \
    (epca_error_write(error, place, __VA_ARGS__), EPCA_BAD_INPUT)
#define EPCA_NO_MEMORY(error) EPCA_FAIL(error, EPCA_SYSTEM_ERROR, "out of memory")

/* Returns a failure to the caller; only for functions that own nothing. */
#define EPCA_TRY(call)                                                                             \
    do {                                                                                           \
        epca_status tried = (call);                                                                \
        if (tried != EPCA_OK) return tried;                                                        \
    } while (0)

#endif
